// The page's main jobs in an ordinary Firefox. Puppeteer drives it, since Playwright needs a build of its own.

import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { launch } from "puppeteer-core";
import { onPath, site } from "../tools/browser.js";
import { serve } from "../tools/server.js";
import { address, fivefold, folder, until } from "./support.js";

const browser = await launch({
  browser: "firefox",
  executablePath: process.env.FIREFOX ?? onPath("firefox-esr", "firefox"),
  defaultViewport: { width: 1366, height: 625 },
  extraPrefsFirefox: { "browser.download.folderList": 2, "browser.download.dir": folder },
});
after(() => browser.close());
const page = await browser.newPage();

const settle = () => page.waitForSelector('body:not([inert]) main:not([aria-busy="true"])');
const stones = () =>
  page.$$eval(".stone", (all) => all.map((each) => each.getAttribute("data-point")).join(" "));
const textOf =
  (selector = "#status") =>
  () =>
    page.$eval(selector, (each) => each.textContent);

/** @param {string[]} ids */
async function press(...ids) {
  for (const id of ids) {
    await page.locator(`#${id}`).click();
    await settle();
  }
}

async function playCentre() {
  await settle();
  await page.click(".board");
  await until(stones, /^h8 \w+$/);
}

/** @param {string} extension */
async function save(extension) {
  const path = join(folder, `game.${extension}`);
  await press("share", `save-${extension}`);
  await until(async () => existsSync(path) && readFileSync(path).length > 0, true);
  return readFileSync(path);
}

test("in Firefox, a game is played, kept across a reload, and saved", async () => {
  await page.goto(address);
  await playCentre();
  const moves = await stones();
  await press("resign");
  await page.reload();
  await until(textOf(), "White wins: resignation");
  await save("sgf");
  const game = JSON.parse(fivefold("show", "game.sgf", "--json"));
  assert.deepEqual([game.moves.join(" "), game.result], [moves, "white"]);
  assert.equal((await save("png")).subarray(1, 4).toString(), "PNG");
});

test("in Firefox, analysis is stopped, and a file is opened and proved", async () => {
  await page.goto(`${address}?#moves=b2d3c5e2`);
  await until(textOf("#effort"), /depth/);
  await press("analyse-toggle");
  await until(textOf("#analyse-toggle"), "Analyse");
  writeFileSync(join(folder, "three.sgf"), "(;B[hh];W[ao];B[ih];W[al];B[jh];W[ai])");
  await (await page.$("input#open-file"))?.uploadFile(join(folder, "three.sgf"));
  await until(stones, "h8 a1 i8 a4 j8 a7");
  await press("prove-tab", "solve");
  // The analysis would go on for longer than a test waits, so this shows that it has stopped.
  await until(textOf(), "Black wins by force");
});

test("in Firefox, the page plays with its server gone", async () => {
  const own = await serve(site);
  try {
    await page.goto(own.address);
    await until(textOf("#offline"), "Ready for use offline");
  } finally {
    own.server.close();
    own.server.closeAllConnections();
  }
  await page.reload();
  await playCentre();
});
