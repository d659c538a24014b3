// No game is lost.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { address, until } from "./support.js";
import { openBoard } from "./visitor.js";

/** @param {string} name */
const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8");

test("a large library and a long collection push nothing out, and a collection keeps its comments", async () => {
  const reader = await openBoard("#moves=h8i9");
  // It is more than localStorage holds.
  await reader.open("library.sgf", `(;B[aa]C[${"note ".repeat(1_100_000)}];W[bb])`);
  await reader.sees("a15 b14");
  const letters = [..."abcdefghijklmno"];
  const games = letters.flatMap((x) => [`(;B[${x}a])`, `(;B[${x}b])`]);
  await reader.open("club.sgf", games.join(""));
  await reader.sees("a15");
  await reader.press("Stop");
  await reader.page.fill("#comment-field", "a bold start");
  /** @param {number} place */
  const turnTo = async (place) => {
    await reader.page.fill("#game-number", String(place));
    await reader.type("Enter");
    await reader.sees(`${letters[(place - 1) >> 1]}${place % 2 ? 15 : 14}`);
  };
  for (let place = 2; place <= 22; place++) await turnTo(place);
  await reader.reload();
  await reader.sees("k14");
  await turnTo(1);
  assert.equal(await reader.page.inputValue("#comment-field"), "a bold start");
  await reader.lists(/^club.sgf30 games/, /^library.sgf/, /^Linked position/);
  await reader.press(/^library.sgf/);
  await reader.sees("a15 b14");
});

test("two tabs that change one game each keep their own", async () => {
  const first = await openBoard("#moves=h8");
  await first.press("Stop");
  const second = await first.newTab();
  await second.press("Stop");
  await first.click("a1");
  await second.click("o15");
  await second.reads(/^Another tab has changed this game/, "#notice-text");
  await first.reload();
  await first.sees("h8 a1");
  await second.reload();
  await second.sees("h8 o15");
});

test("a slow reload straight after a move opens on that move", async () => {
  const student = await openBoard("#moves=h8", { serviceWorkers: "block" });
  await student.press("Stop");
  // The address bar catches up with the move while the page is on its way.
  await student.page.route(address, (route) => pause(1000).then(() => route.continue()));
  await student.click("a1");
  await student.reload();
  await student.sees("h8 a1");
});

test("a set-up in progress outlasts a tab and a reload", async () => {
  const student = await openBoard("#moves=h8");
  await student.press("Set up");
  await student.click("c3");
  await student.press("Prove");
  await student.sees("h8");
  await student.reload();
  await student.press("Analyse");
  await student.sees("h8 c3");
  await student.press("Cancel");
  await student.sees("h8");
});

test("a bookmark returns to its game, and gives a friend the position", async () => {
  const player = await openBoard();
  await until(async () => player.page.url(), /&game=\w+$/);
  const bookmark = player.page.url();
  await player.click("h8");
  await player.sees(/^h8 \w+$/);
  await until(async () => player.page.url(), /moves=h8\w+&game=/);
  const later = new URL(player.page.url()).hash;
  await player.paste("https://example.org/five/#size=9&moves=e5");
  await player.sees("e5");
  await player.press("Stop");
  const tab = await player.newTab(bookmark);
  await tab.sees(/^h8 \w+$/);
  await tab.reads("Your move, as Black");
  await tab.page.goto(address + later.replace(/moves=\w+/, "moves=a1"));
  await tab.sees("a1");
  await tab.page.goBack();
  await tab.reads("Your move, as Black");
  const friend = await openBoard(later);
  await friend.sees(/^h8 \w+$/);
  await friend.reads("Black to move");
});

test("a game is listed once, and removed only after a question", async () => {
  const reader = await openBoard();
  for (const [name, point] of [
    ["a.pos", "a1"],
    ["b.pos", "b2"],
    ["a.pos", "a1"],
  ]) {
    await reader.open(name, point);
    await reader.sees(point);
  }
  await reader.lists(/^a.pos/, /^b.pos/);
  await reader.hit(reader.button("Remove").last());
  await reader.press("Keep");
  await reader.hit(reader.button("Remove").first());
  await reader.press("Remove for good");
  await reader.reads(/^Removed/, "#game-list");
  await reader.reload();
  await reader.sees("");
  await reader.lists(/^b.pos/);
});

test("a game that cannot be stored is not replaced without a question", async () => {
  const student = await openBoard("#moves=h8");
  await student.press("Stop");
  await student.page.evaluate(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await student.click("a1");
  await student.reads(/will not store this game/, "#notice-text");
  const asked = student.page.waitForEvent("dialog");
  await student.open("other.pos", "b2");
  await (await asked).dismiss();
  await student.sees("h8 a1");
});

test("the games of storage format 1 open whole, and move only once", async () => {
  const localStorage = [
    { name: "fivefold.current", value: fixture("saved-1.json") },
    { name: "fivefold.earlier", value: fixture("earlier-1.json") },
  ];
  const storageState = { cookies: [], origins: [{ origin: new URL(address).origin, localStorage }] };
  const player = await openBoard(JSON.parse(fixture("saved-1.json")).address, { storageState });
  await player.reads("indirect", "#comment");
  await player.press("Redo");
  await player.sees("h8 i9 j7 g9");
  await player.reload();
  await player.sees("h8 i9 j7 g9");
  assert.equal(await player.page.inputValue("#play-level"), "2");
  await player.lists(/^You v Fivefold level 2/, /White won · Jan 1, 2027, 9:30 AM$/, /^Game.* 6 moves/);
  await player.press(/White won/);
  await player.reads("White wins: resignation");
  await player.press("Undo", "Undo");
  await player.reads(/^Stay white/i);
  await player.press("Open", /6 moves/);
  await player.reads("Black to play and win");
});

test("a tab's own game of storage format 1 comes before the one that all tabs shared", async () => {
  const player = await openBoard();
  const [own] = JSON.parse(fixture("earlier-1.json"));
  await player.page.evaluate(
    ([own, shared]) => {
      sessionStorage["fivefold.current"] = JSON.stringify(own);
      localStorage["fivefold.current"] = shared;
      history.replaceState(null, "", own.address);
      history.replaceState = () => {};
    },
    [own, fixture("saved-1.json")],
  );
  await player.reload();
  await player.reads("White wins: resignation");
  await player.lists(/White won/, /^You v Fivefold level 2/);
});
