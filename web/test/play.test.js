// Games against the real engine.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fivefold } from "./support.js";
import { openBoard, PHONE } from "./visitor.js";

test("a whole game is played, marked and saved", async () => {
  const player = await openBoard();
  await player.newGame({ colour: "White", rule: "standard", size: "9", level: 10 });
  // White dawdles in the corners and along the edges.
  for (const point of "a1 i9 a9 i1 a3 i7 c9 g1 a5 i5 e9 e1".split(" ")) {
    await player.reads(/Your move|wins/);
    if (await player.page.isVisible("#play-after")) break;
    await player.click(point);
  }
  await player.reads("Black wins");
  assert.equal((await player.points("winning")).length, 5);
  assert.deepEqual(await player.points("newest"), (await player.points()).slice(-1));
  await player.save("SGF");
  const game = JSON.parse(fivefold("show", "game.sgf", "--json"));
  assert.deepEqual(game.moves, await player.points());
  assert.deepEqual([game.rule, game.width, game.result, game.outcome], ["standard", 9, "black", "black"]);
  assert.deepEqual(game.players, { black: "Fivefold level 10", white: "You" });
});

test("undo, redo, hint and resign, and a reload between them", async () => {
  const player = await openBoard();
  await player.click("h8");
  await player.sees(/^h8 \w+$/);
  const opening = (await player.points()).join(" ");
  await player.press("Undo");
  await player.sees("");
  await player.reload();
  await player.press("Redo");
  await player.sees(opening);
  await player.press("Hint");
  await player.reads(/Hint: \w\d+/, "#play-note");
  await player.click(...(await player.points("label")));
  await player.sees(/^(\w+ ){3}\w+$/);
  await player.press("Resign");
  await player.reload();
  await player.reads("White wins: resignation");
  await player.click("a1");
  await player.press("Undo", "Undo");
  await player.click("a1");
  await player.sees(new RegExp(`^${opening} a1 \\w+$`));
  await player.reads(/Your move/);
  assert.doesNotMatch(String(await player.save("SGF")), /RE\[/);
});

test("forbidden points are marked and refused, and the person can win", async () => {
  const player = await openBoard("#rule=renju&black=g8i8h7h9c3d3e3f3&white=a15c15e15g15b3&turn=black");
  await player.press("Play");
  await player.press("Play from this position");
  await player.submit("Start");
  await player.reads("Your move, as Black");
  await player.sees("h8", "forbidden");
  await player.click("h8");
  await player.reads("h8 is forbidden: double three.", "#notice-text");
  await player.click("g3");
  await player.reads("You win! Black wins");
});

test("a size that cannot be is refused, and any other is played on", async () => {
  const player = await openBoard();
  await player.newGame({ size: "40" });
  await player.reads(/cannot start: .*40/, "#new-dialog .problem");
  await player.type("Escape");
  await player.newGame({ size: "22x5", rule: "caro" });
  await player.reads("caro · 22×5", "#terms");
  await player.click("v5");
  await player.sees(/^v5 \w+$/);
});

test("on a phone a stone takes two taps, and nothing is wider than the screen", async () => {
  const player = await openBoard("", PHONE);
  await player.tap("g8");
  await player.tap("h8");
  await player.sees("h8", "ghost");
  await player.sees("");
  await player.tap("h8");
  await player.sees(/^h8 \w+$/);
  await player.reads(/Your move/);
  await player.tap("a1");
  await player.press("Place a1");
  await player.sees(/^h8 \w+ a1/);
  for (const tab of ["Analyse", "Prove", "Review", "Play"]) {
    await player.press(tab);
    assert.equal(await player.page.evaluate(() => document.documentElement.scrollWidth), 360, tab);
  }
});

test("the keyboard alone starts a game, moves and takes back", async () => {
  const player = await openBoard();
  await player.type("n", "Enter");
  await player.page.waitForSelector("#new-dialog", { state: "hidden" });
  await player.type("b", "ArrowUp", "ArrowLeft");
  await player.reads("g9, empty", "#cursor");
  await player.type("Enter");
  await player.sees(/^g9 \w+$/);
  await player.type("u");
  await player.sees("");
  await player.type("Escape", "ArrowRight");
  await player.sees("g9");
});
