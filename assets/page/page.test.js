// Drives pages that the real program wrote, in headless Chromium.
// FIVEFOLD names the program, and CHROMIUM the browser if it is not `chromium` on the PATH.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const program =
  process.env.FIVEFOLD ?? fileURLToPath(new URL("../../target/debug/fivefold", import.meta.url));
const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath.find(existsSync) });
const folder = mkdtempSync(join(tmpdir(), "fivefold-page-"));

/** Script errors, dialogs and requests for anything but the page itself. @type {string[]} */
const surprises = [];

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/**
 * Runs `command` on `game`, and opens the file that its last option writes.
 * @param {string} game
 * @param {string[]} command
 */
async function open(game, command, name = "page.html") {
  const [input, output] = [join(folder, "game.sgf"), join(folder, name)];
  writeFileSync(input, game);
  execFileSync(program, [...command, output, input]);
  const page = await browser.newPage();
  const address = pathToFileURL(output).href;
  page.on("pageerror", (error) => surprises.push(error.message));
  page.on("dialog", (dialog) => surprises.push(dialog.message()));
  page.on("request", (request) => request.url() === address || surprises.push(request.url()));
  await page.goto(address);
  return page;
}

/** @param {import("playwright-core").Page} page */
function stones(page) {
  assert.deepEqual(surprises, []);
  return page.locator(".stone").count();
}

test("buttons and keys replay a game, and stop at its ends", async () => {
  const page = await open("h8a1i8a3j8a5k8a7l8", ["show", "--html"]);
  assert.equal(await stones(page), 9);
  assert.equal(await page.locator('use[href="#winning"]').count(), 5);
  const keys = { ArrowRight: 9, ArrowLeft: 8, Home: 0, End: 9 };
  for (const [key, count] of Object.entries(keys)) {
    await page.keyboard.press(key);
    assert.equal(await stones(page), count, key);
  }
  for (const [id, count] of Object.entries({ first: 0, back: 0, forward: 1, last: 9 })) {
    await page.click(`#${id}`);
    assert.equal(await stones(page), count, id);
  }
  await page.getByRole("button", { name: "2. a1" }).click();
  assert.equal(await page.textContent("#counter"), "Move 2 of 9: a1");
  assert.equal(await page.isVisible("#graph"), false);
});

test("each game has its own board and set-up", async () => {
  const page = await open("(;B[hh])(;SZ[20:8]AB[aa][bb]AW[cc];W[th];AE[aa])", ["show", "--html"]);
  await page.selectOption("#games", { index: 1 });
  assert.equal(await page.textContent("#counter"), "Move 1 of 1: t1");
  assert.equal(await stones(page), 3);
  await page.keyboard.press("[");
  assert.equal(await stones(page), 1);
});

test("names and comments stay text", async () => {
  const text = `</script><!--<img src=x onerror="alert(1)"> &amp; 棋`;
  const game = `(;PB[${text}]RE[B+]TE[${text}];B[hh]C[${text}])`;
  const page = await open(game, ["show", "--html"]);
  assert.equal(await page.textContent("#players"), `${text} (Black) v ? (White)`);
  assert.equal(await page.textContent("#comment"), text);
  assert.equal(await stones(page), 1);
  const picture = await open(game, ["show", "--svg"], "picture.svg");
  assert.equal(
    await picture.locator("text").last().textContent(),
    `1 move, freestyle assumed. Black won: ${text}`,
  );
  assert.equal(await picture.locator("img, parsererror").count(), 0);
});

test("the graph jumps to the losing move, whose better line can be shown", async () => {
  const page = await open("h8h9i8i9j8a1k8g8l8", ["review", "--nodes", "3000", "--html"]);
  await page.locator("#graph circle").last().click();
  assert.equal(await page.textContent("#counter"), "Move 6 of 9: a1");
  assert.match((await page.textContent("#comment")) ?? "", /losing move/);
  assert.equal(await page.textContent("#reading"), "Black's winning chances: 100%");
  const better = page.locator("#lines button");
  const length = ((await better.textContent()) ?? "").split(" ").length - 1;
  await better.click();
  assert.equal(await stones(page), 5 + length);
});
