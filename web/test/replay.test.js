// The replay pages that the native program writes.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { BLUNDER, fivefold, folder, HOSTILE } from "./support.js";
import { visit } from "./visitor.js";

/**
 * Runs `command` on `game`, and opens the file that its last option writes.
 * @param {string} game
 * @param {string[]} command
 */
function open(game, command, name = "page.html") {
  writeFileSync(join(folder, "input"), game);
  fivefold(...command, name, "input");
  return visit(pathToFileURL(join(folder, name)).href);
}

test("buttons and keys replay a game, and stop at its ends", async () => {
  const viewer = await open("h8a1i8a3j8a5k8a7l8", ["show", "--html"]);
  await viewer.sees("h8 i8 j8 k8 l8", "winning");
  for (const [key, count] of Object.entries({ ArrowRight: 9, ArrowLeft: 8, Home: 0, End: 9 })) {
    await viewer.type(key);
    assert.equal((await viewer.points()).length, count, key);
  }
  for (const [name, count] of Object.entries({ Back: 8, Start: 0, Forward: 1, End: 9 })) {
    await viewer.press(name);
    assert.equal((await viewer.points()).length, count, name);
  }
  await viewer.press("2. a1");
  await viewer.reads("Move 2 of 9: a1", ".counter");
  await viewer.sees("", "winning");
  assert.equal(await viewer.page.isVisible(".graph"), false);
});

test("each game has its own board and set-up", async () => {
  const viewer = await open("(;B[hh])(;SZ[20:8]AB[aa][bb]AW[cc];W[th];AE[aa])", ["show", "--html"]);
  await viewer.page.selectOption("#games", { index: 1 });
  await viewer.reads("Move 1 of 1", ".counter");
  await viewer.sees("b7 c6 t1");
  await viewer.page.focus("#games");
  await viewer.type("[");
  await viewer.sees("h8");
});

test("variations within variations can be walked", async () => {
  const viewer = await open("(;B[hh](;W[ig];B[ji])(;W[hg](;B[aa])(;B[bb]C[deep];W[cc])))", [
    "show",
    "--html",
  ]);
  await viewer.type("ArrowLeft", "ArrowDown");
  await viewer.sees("a15 b14", "variation");
  await viewer.click("b14");
  await viewer.reads("deep", "#comment");
  await viewer.type("Home", "End");
  await viewer.sees("h8 h9 b14 c13");
  await viewer.press("2. h9");
  await viewer.press("i9 j7");
  await viewer.sees("h8 i9");
});

test("a proof opens at its start, and each defence ends in a five", async () => {
  fivefold("solve", "h8a1i8a4j9a7j10a10", "--threads", "1", "--proof", "win.proof");
  fivefold("show", "win.proof", "--html", "proof.html");
  const viewer = await visit(pathToFileURL(join(folder, "proof.html")).href);
  await viewer.reads(/^Move 8 of/, ".counter");
  await viewer.type("ArrowRight");
  const defences = await viewer.page.locator("#variations button").count();
  assert(defences > 1);
  for (let index = 0; index < defences; index++) {
    await viewer.page.locator("#variations button").nth(index).click();
    await viewer.type("End");
    assert.equal((await viewer.points("winning")).length, 5);
    await viewer.press(/^9\. /);
  }
});

test("names and comments stay text", async () => {
  const game = `(;PB[${HOSTILE}]RE[B+]TE[${HOSTILE}];B[hh]C[${HOSTILE}])`;
  const viewer = await open(game, ["show", "--html"]);
  await viewer.reads(`${HOSTILE} (Black) v ? (White)`, "#players");
  await viewer.reads(HOSTILE, "#comment");
  const { page } = await open(game, ["show", "--svg"], "picture.svg");
  assert.equal(
    await page.locator("text").last().textContent(),
    `1 move, freestyle assumed. Black won: ${HOSTILE}`,
  );
  assert.equal(await page.locator("img, parsererror").count(), 0);
});

test("engines' scores make a graph", async () => {
  const viewer = await open("(;B[hh]C[score +30];W[ig]C[score -25];B[ji]C[score +M9])", ["show", "--html"]);
  assert.equal(await viewer.page.locator(".graph .black circle").count(), 2);
});

test("a review opens on the losing move, whose better line can be walked", async () => {
  const viewer = await open(BLUNDER, ["review", "--nodes", "3000", "--html"]);
  await viewer.reads("Move 8 of 9: m15", ".counter");
  await viewer.reads(/losing move/, "#comment");
  await viewer.reads("Black's winning chances: 100%", "#reading");
  await viewer.type("ArrowDown");
  await viewer.sees(/ d1 e1$/);
  await viewer.reads(/after move 7/, "#reading");
  await viewer.page.locator(".graph .losing-move").click();
  await viewer.reads("Move 8 of 9: m15", ".counter");
});
