// Drives pages in headless Chromium as a person would.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { launch } from "../tools/browser.js";
import { address, fivefold, folder, until } from "./support.js";

/** @import { BrowserContextOptions, Locator, Page } from "playwright-core" */

export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
export const LAPTOP = { viewport: { width: 1366, height: 625 } };
const NO_DIALOG = "body:not(:has(dialog[open]))";
/** A little more than the page takes for a double click. */
const DOUBLE_CLICK = { ms: 450, pixels: 30 };

const browser = await launch();

/** Script errors, dialogs, and requests for anything but the page's own files. @type {string[]} */
const surprises = [];

afterEach(async () => {
  for (const context of browser.contexts()) await context.close();
  assert.deepEqual(surprises.splice(0), []);
});

after(() => browser.close());

/**
 * A new visitor at `start`, who must request nothing outside `home`.
 * @param {string} start
 * @param {BrowserContextOptions} options
 */
export async function visit(start, options = {}, home = start) {
  const context = await browser.newContext(options);
  context.on("weberror", (failure) => surprises.push(failure.error().message));
  context.on("dialog", (dialog) => {
    // The engine may move just as a test leaves the page.
    if (dialog.type() === "beforeunload") dialog.accept();
    else if (!dialog.message().startsWith("The browser will not store")) surprises.push(dialog.message());
  });
  context.on("request", (request) => {
    if (!request.url().startsWith(home) && !request.url().startsWith("blob:")) surprises.push(request.url());
  });
  const page = await context.newPage();
  await page.goto(start);
  return new Visitor(page, options.hasTouch);
}

/**
 * A new visitor to the browser board.
 * @param {BrowserContextOptions} options
 */
export async function openBoard(hash = "", options = {}) {
  const visitor = await visit(address + hash, options, address);
  await visitor.settle();
  return visitor;
}

export class Visitor {
  #lastPress = { x: 0, y: 0, time: 0 };

  /** @param {Page} page */
  constructor(page, hasTouch = false) {
    this.page = page;
    this.hasTouch = hasTouch;
  }

  /** The same person at `start`, in another tab. */
  async newTab(start = address) {
    await this.settle();
    const other = new Visitor(await this.page.context().newPage(), this.hasTouch);
    await other.page.goto(start);
    await other.settle();
    return other;
  }

  /**
   * A person looks before clicking again on the same spot.
   * @param {[number, number]} place
   */
  async #lookAt([x, y]) {
    const last = this.#lastPress;
    const isNear = Math.hypot(x - last.x, y - last.y) < DOUBLE_CLICK.pixels;
    if (isNear) await pause(Math.max(last.time + DOUBLE_CLICK.ms - Date.now(), 0));
  }

  /**
   * @param {Locator} target
   * @returns {Promise<[number, number]>}
   */
  async centreOf(target) {
    await target.waitFor();
    return target.evaluate((element) => {
      element.scrollIntoView({ block: "nearest" });
      const { x, y, width, height } = element.getBoundingClientRect();
      return [x + width / 2, y + height / 2];
    });
  }

  /** @param {Locator} target */
  async hit(target) {
    const [x, y] = await this.centreOf(target);
    await this.#lookAt([x, y]);
    await (this.hasTouch ? target.tap() : target.click());
    this.#lastPress = { x, y, time: Date.now() };
  }

  /**
   * Two clicks or taps on one spot. They carry their own times, so a slow machine does not pull them apart.
   * @param {Locator} target
   */
  async hitTwice(target) {
    const [x, y] = await this.centreOf(target);
    await this.#lookAt([x, y]);
    const [input, start] = [await this.page.context().newCDPSession(this.page), Date.now() / 1000];
    for (const count of [1, 2]) {
      const timestamp = start + count / 10;
      if (this.hasTouch) {
        await input.send("Input.dispatchTouchEvent", {
          type: "touchStart",
          touchPoints: [{ x, y }],
          timestamp,
        });
        await input.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [], timestamp });
      } else {
        await this.page.mouse.move(x, y);
        await this.page.mouse.down({ clickCount: count });
        await this.page.mouse.up({ clickCount: count });
      }
      // The second must land on whatever has taken the target's place.
      if (count === 1) await until(() => target.isVisible(), false);
      await this.settle();
    }
    this.#lastPress = { x, y, time: Date.now() + DOUBLE_CLICK.ms };
  }

  async settle() {
    await this.page.waitForSelector('body:not([inert]) main:not([aria-busy="true"])');
  }

  async reload() {
    await this.settle();
    await this.page.reload();
    await this.settle();
  }

  /** @param {string | RegExp} name */
  button(name) {
    return this.page.locator(`dialog[open], ${NO_DIALOG}`).getByRole("button", { name, exact: true });
  }

  /** @param {(string | RegExp)[]} names */
  async press(...names) {
    for (const name of names) await this.hit(this.button(name));
  }

  /**
   * Opens the list of stored games, and waits until their titles and summaries match.
   * @param {RegExp[]} games
   */
  async lists(...games) {
    await this.press("Open");
    const rows = () => this.page.locator("#game-list:visible .game").allTextContents();
    await until(
      async () => (await rows()).map((row, index) => (games[index]?.test(row) ? games[index] : row)),
      games,
    );
  }

  /** The game as the native program reads its SGF. */
  async savedGame() {
    await this.save("SGF");
    return JSON.parse(fivefold("show", "game.sgf", "--json"));
  }

  /**
   * Sends a dialog's form, and waits until it is taken or refused.
   * @param {string} name
   */
  async submit(name) {
    await this.press(name);
    await this.page.waitForSelector(`dialog[open] .problem:not(:empty), ${NO_DIALOG}`);
    await this.settle();
  }

  /** @param {string[]} keys */
  async type(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /**
   * The points of the board's shapes of a class.
   * @param {string} kind
   */
  points(kind = "stone") {
    const shapes = this.page.locator(`.board .${kind}`);
    return shapes.evaluateAll((all) => all.map((each) => each.getAttribute("data-point") ?? ""));
  }

  /**
   * @param {string | RegExp} points With spaces between.
   * @param {string} kind
   */
  sees(points, kind = "stone") {
    return until(async () => (await this.points(kind)).join(" "), points);
  }

  /**
   * @param {string | RegExp} text
   * @param {string} selector
   */
  reads(text, selector = "#status") {
    return until(() => this.page.textContent(selector), text);
  }

  /**
   * Where a point is on the screen, going by the letters and numbers at the board's edges.
   * @param {string} point
   * @returns {Promise<[number, number]>}
   */
  async place(point) {
    await this.page.locator(".board").scrollIntoViewIfNeeded();
    const edge = (/** @type {string} */ text) =>
      this.page.locator(".board .grid").getByText(text, { exact: true }).boundingBox();
    const [column, row] = await Promise.all([edge(point[0]), edge(point.slice(1))]);
    assert(column && row);
    return [column.x + column.width / 2, row.y + row.height / 2];
  }

  /** @param {string[]} points */
  async click(...points) {
    for (const point of points) {
      const place = await this.place(point);
      await this.#lookAt(place);
      if (this.hasTouch) for (const _ of ["aim", "place"]) await this.page.touchscreen.tap(...place);
      else await this.page.mouse.click(...place);
      await this.settle();
    }
  }

  /** @param {string} point */
  async tap(point) {
    const place = await this.place(point);
    await this.#lookAt(place);
    await this.page.touchscreen.tap(...place);
  }

  /** @param {string} text */
  async paste(text) {
    await this.press("Open");
    await this.page.fill("#open-text", text);
    await this.submit("Open");
  }

  /**
   * @param {string} name
   * @param {string | Buffer} content
   */
  open(name, content) {
    return this.page.setInputFiles("#open-file", {
      name,
      mimeType: "text/plain",
      buffer: Buffer.from(content),
    });
  }

  /**
   * Saves a file into `folder`, and gives its bytes.
   * @param {string} format
   */
  async save(format) {
    await this.press("Share");
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(`Save ${format}`)]);
    const path = join(folder, download.suggestedFilename());
    await download.saveAs(path);
    return readFileSync(path);
  }

  /** @param {{colour?: string, rule?: string, size?: string, opening?: string, level?: number}} terms */
  async newGame({ colour = "Black", rule = "freestyle", size = "15", opening = "none", level = 1 }) {
    await this.press("New");
    await this.hit(this.page.locator("#new-dialog").getByText(colour, { exact: true }));
    await this.page.selectOption("#new-opening", opening);
    await this.page.selectOption("#new-rule", rule);
    await this.page.fill("#new-size", size);
    await this.page.fill("#new-level", String(level));
    await this.page.selectOption("#new-seconds", "0.2");
    await this.submit("Start");
  }
}
