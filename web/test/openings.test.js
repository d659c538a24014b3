// Games under opening rules.

import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "./support.js";
import { openBoard } from "./visitor.js";

/** @import { Visitor } from "./visitor.js" */

const RULES = ["pro", "long-pro", "swap", "swap2", "rif", "yamaguchi", "soosyrv", "taraguchi"];
const ASKS = /^(Place|Stay|How many|Offer|Keep|Your move)/;

/**
 * Takes the first button or an allowed point at each choice, until the opening is over.
 * @param {Visitor} player
 */
async function playOpening(player) {
  const choices = player.page.locator("#opening-choices button");
  const sight = async () => `${await player.page.textContent("#status")} ${await player.points()}`;
  for (;;) {
    await player.reads(ASKS);
    const before = await sight();
    if (before.startsWith("Your move")) return;
    if (await choices.first().isVisible()) await player.hit(choices.first());
    else await player.click(await allowedPoint(player));
    await until(async () => (await sight()) === before, false);
  }
}

/**
 * A dot, an offer to keep, or else the next of some points that are no mirror images, outside the central 7x7.
 * @param {Visitor} player
 */
async function allowedPoint(player) {
  const [dots, offers, stones] = await Promise.all(
    ["allowed", "offer", "stone"].map((kind) => player.points(kind)),
  );
  if ((await player.page.textContent("#status"))?.startsWith("Keep")) return offers[0];
  const far = "d2 e2 f2 g2 d3 e3 f3 g3 d4 e4 f4 g4 c2 b1 c1 d1 e1 f1".split(" ");
  return dots[0] ?? far.find((point) => ![...offers, ...stones].includes(point));
}

for (const colour of ["Black", "White"]) {
  test(`every opening rule leads to a game, for one who starts as ${colour}`, async () => {
    const player = await openBoard();
    for (const opening of RULES) {
      await player.newGame({ colour, rule: "renju", opening });
      await playOpening(player);
      const status = (await player.page.textContent("#status")) ?? "";
      await player.reads("You", status.endsWith("Black") ? "#black-name" : "#white-name");
      assert.equal((await player.points()).length % 2, status.endsWith("Black") ? 0 : 1, opening);
    }
  });
}

test("what the rule forbids is explained, and a swap survives a reload and can be undone", async () => {
  const player = await openBoard();
  await player.newGame({ size: "7", opening: "rif" });
  await player.reads(/needs a board of at least 9x9/, "#new-dialog .problem");
  await player.type("Escape");
  await player.newGame({ opening: "rif" });
  await player.sees("h8", "allowed");
  await player.click("a1");
  await player.reads("a1 is not allowed here: you must place a black stone at the centre.", "#notice-text");

  await player.newGame({ colour: "White", opening: "swap2" });
  await player.press("Swap");
  await player.reads("Your move, as Black");
  await player.reload();
  await player.reads("Your move, as Black");
  await player.reads("You", "#black-name");
  assert.match(String(await player.save("SGF")), /C\[Opening \(swap2\): (\w+ ){3}swap\]/);
  await player.press("Undo");
  await player.reads("You", "#white-name");
  await player.press("Redo");
  await player.reads("You", "#black-name");
  await player.press("Undo");
  await player.press("Add two");
  await player.reads("Place a white stone anywhere");
  await player.press("Hint");
  await player.reads(/^Hint: \w\d+ \w\d+$/, "#play-note");
});

test("a hint ranks the choices, and a click takes one", async () => {
  const player = await openBoard();
  await player.newGame({ colour: "White", rule: "renju", opening: "soosyrv" });
  await player.press("Stay");
  await player.reads("Place a white stone anywhere");
  await player.press("Hint");
  await player.reads(/^Hint: \w\d+ \d$/, "#play-note");
  const rows = await player.page.locator("#ranked-rows tr").allTextContents();
  const chances = rows.map((row) => Number(/^\w\d+ n=\d(\d+)%(swap|stay) \?/.exec(row)?.[1]));
  assert.deepEqual(
    chances,
    chances.toSorted((a, b) => b - a).filter((chance) => chance <= 50),
  );
  assert.equal((await player.points("candidate")).length, 8);
  await player.hit(player.page.locator("#ranked-rows button").first());
  await player.sees(new RegExp(rows[0].split(" ")[0]));
  assert.equal(await player.page.isVisible("#ranked-choices"), false);
});
