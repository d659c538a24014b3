// Drives pages in headless Chromium as a person would.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { launch, program, site } from "../tools/browser.js";
import { serve } from "../tools/server.js";

/** @import { BrowserContextOptions, Page } from "playwright-core" */

export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
/** It would run if it ever became markup. */
export const HOSTILE = `</script><!--<img src=x onerror="alert(1)"> &amp; 棋`;
const NO_DIALOG = "body:not(:has(dialog[open]))";
const PATIENCE_MS = 30_000;

export const folder = mkdtempSync(join(tmpdir(), "fivefold-web-"));
export const { server, address } = await serve(site, 0, "/some/folder/");
const browser = await launch();

/** Script errors, dialogs, and requests for anything but the page's own files. @type {string[]} */
const surprises = [];

afterEach(async () => {
  for (const context of browser.contexts()) await context.close();
  assert.deepEqual(surprises.splice(0), []);
});

after(async () => {
  await browser.close();
  server.close();
  rmSync(folder, { recursive: true });
});

/**
 * Runs the native program in `folder`.
 * @param {string[]} command
 */
export function fivefold(...command) {
  return execFileSync(program("debug"), command, { cwd: folder, encoding: "utf8" });
}

/**
 * Waits until `look` gives `wanted`, or text that matches it.
 * @param {() => Promise<unknown>} look
 * @param {unknown} wanted
 */
export async function until(look, wanted) {
  const deadline = Date.now() + PATIENCE_MS;
  for (let seen = await look(); ; seen = await look()) {
    if (wanted instanceof RegExp ? wanted.test(String(seen)) : isDeepStrictEqual(seen, wanted)) return;
    if (Date.now() > deadline) assert.deepEqual(seen, wanted);
    await pause(20);
  }
}

/**
 * A new visitor at `start`, who must request nothing outside `home`.
 * @param {string} start
 * @param {BrowserContextOptions} options
 */
export async function visit(start, options = {}, home = start) {
  const context = await browser.newContext(options);
  context.on("weberror", (failure) => surprises.push(failure.error().message));
  context.on("dialog", (dialog) => surprises.push(dialog.message()));
  context.on("request", (request) => {
    if (!request.url().startsWith(home) && !request.url().startsWith("blob:")) surprises.push(request.url());
  });
  const page = await context.newPage();
  await page.goto(start);
  return new Visitor(page);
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
  /** @param {Page} page */
  constructor(page) {
    this.page = page;
  }

  async settle() {
    await this.page.waitForSelector('body:not([inert]) main:not([aria-busy="true"])');
  }

  async reload() {
    await this.page.reload();
    await this.settle();
  }

  /** @param {string | RegExp} name */
  press(name) {
    return this.page.locator(`dialog[open], ${NO_DIALOG}`).getByRole("button", { name, exact: true }).click();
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
      await this.page.mouse.click(...(await this.place(point)));
      await this.settle();
    }
  }

  /** @param {string} point */
  async tap(point) {
    await this.page.touchscreen.tap(...(await this.place(point)));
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
    await this.page.locator("#new-dialog").getByText(colour, { exact: true }).click();
    await this.page.selectOption("#new-opening", opening);
    await this.page.selectOption("#new-rule", rule);
    await this.page.fill("#new-size", size);
    await this.page.fill("#new-level", String(level));
    await this.page.selectOption("#new-seconds", "0.2");
    await this.submit("Start");
  }
}
