// The moves that were played, and the result, stay as they were. Whatever is tried is a variation.

import assert from "node:assert/strict";
import { test } from "node:test";
import { openBoard, PHONE } from "./visitor.js";

test("analysis after a resignation is a variation, also in the saved file", async () => {
  const player = await openBoard("", PHONE);
  await player.click("a1");
  await player.sees(/^a1 \w+$/);
  const moves = await player.points();
  await player.press("Resign", "Analyse", "Stop");
  assert(await player.button("Delete").isDisabled());
  await player.click("o15", "o14");
  await player.reads("Black to move");
  await player.press("Delete", /Back to main line/);
  await player.reads("White wins: resignation");
  await player.press("Play");
  await player.reload();
  await player.reads("White wins: resignation");
  const game = await player.savedGame();
  assert.deepEqual([game.moves, game.result], [moves, "white"]);

  const reader = await openBoard();
  await reader.open("game.sgf", await player.save("SGF"));
  await reader.reads("White wins: resignation");
  await reader.sees("o15", "variation");
});

test("a five that is made in Analyse wins no game", async () => {
  const player = await openBoard();
  await player.press("Analyse", "Stop");
  await player.click(..."h8 a1 i8 a3 j8 a5 k8 a7 l8".split(" "));
  await player.reads("Black wins");
  await player.press("Play");
  await player.reads("Your move, as Black");
  await player.sees("");
  await player.press("h8 a1 i8 a3 …", "End");
  await player.reads("This line is not the game");
  assert.doesNotMatch(String(await player.save("SGF")), /RE\[/);
});

test("defences leave an opened game alone, and a new main line goes into a copy", async () => {
  const student = await openBoard();
  await student.open("final.sgf", "(;PB[Ann]PW[Bob]RE[W+R];B[hh];W[ao];B[ih];W[al];B[jh];W[ai])");
  await student.sees("h8 a1 i8 a4 j8 a7");
  await student.press("Prove", "Is there a forced win?", "Try to defend");
  await student.reads(/Try any defence/);
  await student.click("o15");
  await student.reads("The proof holds. Black wins");
  const game = await student.savedGame();
  assert.deepEqual([game.moves.length, game.result], [6, "white"]);
  await student.press("Analyse", "Make main");
  await student.lists(/^Analysis.* 9 moves/, /^Ann v Bob · final.sgf.* 6 moves · White won/);
});

test("a move that is taken back after the end leaves the finished game whole", async () => {
  const player = await openBoard("#black=c3d3e3f3&white=a15c15e15&turn=black");
  await player.press("Play", "Play from this position");
  await player.submit("Start");
  await player.click("g3");
  await player.reads("You win! Black wins");
  await player.press("Undo");
  await player.click("o1");
  await player.sees(/o1 \w+$/);
  await player.lists(/2 moves · (?!Black)/, /1 move · Black won/, /^Linked position/);
});

test("Resign ends the game where Undo has left it, and Undo brings all back", async () => {
  const player = await openBoard();
  await player.click("h8");
  await player.sees(/^h8 \w+$/);
  await player.press("Undo", "Resign");
  await player.reads("White wins: resignation");
  assert.deepEqual((await player.savedGame()).moves, []);
  await player.reload();
  await player.press("Undo", "Redo");
  await player.sees(/^h8 \w+$/);
  await player.reads("Your move, as Black");
});

test("after a swap, the one who resigns loses, and Redo leads to the person's turn", async () => {
  const player = await openBoard();
  await player.newGame({ colour: "White", opening: "swap" });
  await player.press("Swap");
  await player.reads("Your move, as Black");
  await player.press("Undo");
  await player.reads(/^Stay/);
  await player.press("Resign");
  await player.reads("Black wins: resignation");
  assert.equal((await player.savedGame()).players.white, "You");
  await player.press("Undo", "Redo");
  await player.reads("Your move, as Black");
  await player.press("Resign", "Start");
  await player.reads("You", "#white-name");
  const { players, result } = await player.savedGame();
  assert.deepEqual([players.black, result], ["You", "white"]);
});
