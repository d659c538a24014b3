// Analysis, set-ups, proofs, puzzles and reviews, with the real engine.

import assert from "node:assert/strict";
import { test } from "node:test";
import { BLUNDER, until } from "./support.js";
import { openBoard, PHONE } from "./visitor.js";

const QUIET = "#moves=b2d3c5e2";
const WIN = "#moves=h8a1i8a4j9a7j10a10";

test("the best moves are labelled as the search deepens, and a line shows its stones", async () => {
  const student = await openBoard(QUIET);
  await student.reads(/Black's chances · depth ([7-9]|\d\d)/, "#effort");
  await student.press("Stop");
  const [best] = await student.points("best");
  assert.equal((await student.points("candidate")).length, 3);
  const line = student.page.locator("#lines .line").first();
  assert.equal(
    `${await student.page.textContent(".board .best")}%`,
    await line.locator(".figure").textContent(),
  );
  await line.hover();
  await student.sees(`${best} ${await line.locator(".rest").textContent()}`, "preview");
  await student.hit(line);
  await student.sees(`b2 d3 c5 e2 ${best}`);
});

test("a search of minutes gives way to the next position", async () => {
  const student = await openBoard(QUIET, PHONE);
  await student.reads(/depth/, "#effort");
  await student.paste("h8a1i8a3j8a5k8a7");
  await student.reads("W1", ".board .best");
  await student.page.tap("#lines .line");
  await student.sees(/^[gl]8$/, "preview");
  await student.page.tap("#lines .line");
  await student.reads("Black wins");
});

test("variations and comments are kept, promoted and deleted", async () => {
  const student = await openBoard("#moves=h8i9j7");
  await student.press("Stop");
  await student.type("ArrowLeft", "ArrowLeft");
  await student.click("h9", "h10");
  await student.page.fill("#comment-field", "direct");
  await student.reload();
  assert.match(String(await student.save("SGF")), /\(;W\[ig\];B\[ji\]\)\s*\(;W\[hg\];B\[hf\]C\[direct\]\)/);
  await student.press("Make main");
  await student.type("ArrowLeft", "ArrowDown");
  await student.sees("h8 i9");
  await student.press("Delete");
  assert.match(String(await student.save("SGF")), /;B\[hh\];W\[hg\];B\[hf\]C\[direct\]\)/);
});

test("a position is set up freely, and its link gives it back", async () => {
  const student = await openBoard("#moves=h8i9");
  await student.press("Set up");
  await student.click("c3", "d3", "e3", "f3", "h8");
  await student.page.getByText("Erase").click();
  await student.click("i9");
  await student.press("Done");
  await student.reads("W1", ".board .best");
  await until(async () => student.page.url(), /#size=15&black=c3d3e3f3&turn=black&game=/);
  const friend = await openBoard(new URL(student.page.url()).hash);
  await friend.sees("c3 d3 e3 f3");
});

test("a proof answers any defence, also after a reload", async () => {
  const student = await openBoard(WIN);
  await student.press("Prove");
  await student.press("Is there a forced win?");
  await student.reads("Black wins by force");
  await student.reads(/need not be the shortest/, "#prove-note");
  await student.press("Try to defend");
  await student.reads(/Try any defence/);
  await student.click("o15");
  await until(async () => (await student.points()).length, 11);
  await student.press("Take back");
  await student.reload();
  for (const point of ["k8", "j7", "j11", "g8", "o1", "o3", "o5", "o7"]) {
    await student.reads(/Try any defence|The proof holds/);
    await student.click(point);
  }
  await student.reads("The proof holds. Black wins");
  await student.paste("h8");
  await student.reads(/^Move 1 of 1/, ".counter");
  await student.press("Prove");
  await student.press("Is there a forced win?");
  await student.reads("White has no win by threats");
});

test("quiet moves are offered once threats have failed", async () => {
  const student = await openBoard("#moves=h8e5i7d7");
  await student.press("Prove", "Is there a forced win?");
  await student.reads("Black has no win by threats");
  await student.press("Try quiet moves too");
  await student.reads("Black wins by force");
  await student.press("Try to defend");
  await student.reads(/Try any defence/);
  await student.click("o15");
  await until(async () => (await student.points()).length, 7);
});

test("a puzzle is shared, spoilt, taken back and solved", async () => {
  const setter = await openBoard("#moves=h8a1i8a4j8a7");
  await setter.press("Prove");
  await setter.press("Set as puzzle");
  await setter.press("Share");
  const solver = await openBoard(new URL(await setter.page.inputValue("#share-link")).hash);
  await solver.reads("Black to play and win");
  await solver.click("o15");
  await solver.reads("Black has no win by threats");
  await solver.press("Take back");
  while (!(await solver.page.textContent("#status"))?.startsWith("Solved")) {
    await solver.press("Hint");
    await solver.click(...(await solver.points("label")));
    await solver.reads(/Still winning|Solved/);
  }
  assert.equal((await solver.points("winning")).length, 5);
});

test("a review opens on the losing move, with its graph and a better line", async () => {
  const student = await openBoard(`#moves=${BLUNDER}`);
  await student.press("Review");
  await student.reads("Losing move by White: m15");
  await student.reads("8. m15??", ".moves .losing-move");
  await student.reads(/1 losing move/, "#tally");
  await student.type("End");
  await student.hit(student.page.locator(".graph .losing-move"));
  await student.reads("Black's winning chances after move 8: 100%", "#reading");
  await student.sees("e1", "better");
  await student.hit(student.page.locator("#better-line .line"));
  await student.sees(/ d1 e1$/);
  await student.press("Next fault");
  await student.reads("Losing move by White: m15");
});
