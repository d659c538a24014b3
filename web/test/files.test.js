// Files and links, and the site itself.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { askEngine, compressedBytes, site } from "../tools/browser.js";
import { serve } from "../tools/server.js";
import { address, fivefold, folder, HOSTILE, until } from "./support.js";
import { openBoard, visit } from "./visitor.js";

const RECORDS = fileURLToPath(new URL("../../tests/fixtures/records", import.meta.url));
const MOST_SITE_BYTES = 2_500_000;

test("every format opens as the native program reads it", async () => {
  const reader = await openBoard("#moves=a1");
  await reader.press("Stop");
  for (const name of readdirSync(RECORDS).filter((name) => !name.startsWith("."))) {
    await reader.open("blank.pos", "a1");
    await reader.sees("a1");
    await reader.open(name, readFileSync(join(RECORDS, name)));
    await reader.sees(/ /);
    const { black, white } = JSON.parse(
      fivefold("show", join(RECORDS, name), "--game", "1", "--json"),
    ).stones;
    assert.deepEqual((await reader.points()).sort(), [...black, ...white].sort(), name);
  }
  fivefold("solve", "h8a1i8a4j9a7j10a10", "--proof", "win.proof");
  await reader.open("win.proof", readFileSync(join(folder, "win.proof")));
  await reader.reads(/^Move 8 of/, ".counter");
});

test("a collection gives each of its games, and warns of a damaged one", async () => {
  const reader = await openBoard();
  await reader.open("club.sgf.gz", gzipSync("(;B[aa])(;B[bb];W[bb])"));
  await reader.sees("a15");
  await reader.page.fill("#game-number", "2");
  await reader.type("Enter");
  await reader.sees("b14");
  await reader.reads(/club.sgf.gz: .*b14 is occupied/, "#notice-text");
});

test("passes, moves out of turn and late set-ups reach the engine and the link", async () => {
  const reader = await openBoard();
  const games = {
    "(;B[hh];W[];B[ih];W[aa])": "black=h8&turn=black&moves=i8a15",
    "(;B[hh];B[ih])": "black=h8&turn=black&moves=i8",
    "(;B[hh];W[aa];AE[hh]AW[bb];B[cc])": "white=a15b14&turn=black&moves=c13",
  };
  for (const [game, link] of Object.entries(games)) {
    await reader.paste(game);
    await until(async () => new URL(reader.page.url()).hash.replace(/&game=\w+$/, ""), `#size=15&${link}`);
    await reader.reads(/depth/, "#effort");
  }
});

test("a bad file or link gets a message, and leaves the game alone", async () => {
  const reader = await openBoard("#moves=h8i9");
  await reader.press("Stop");
  await reader.open("photo.jpg", Buffer.from([0xff, 0xd8, 0xff, 0xe0, 0, 16]));
  await reader.reads(
    "photo.jpg cannot be opened: it is not a game in any format that Fivefold reads.",
    "#notice-text",
  );
  await reader.open("empty.sgf\nquit", "");
  await reader.reads(/the file is empty/, "#notice-text");
  const links = {
    "moves=h8h8": "move 2: h8 is occupied",
    "moves=z99": "move 1: .*z99",
    "moves=h8%0Aquit": "should be points",
    "size=99": "99",
    "size=%01%ff": "its size makes no sense",
    "rule=chess": "chess",
    "black=h8&white=h8": "both a black and a white",
    "turn=red": "black or white",
    "mvoes=h8": "'mvoes' is out of place",
  };
  for (const [link, message] of Object.entries(links)) {
    await reader.page.goto(`${address}#${link}`);
    await reader.reads(new RegExp(`^The link cannot be opened: .*${message}`), "#notice-text");
    await reader.sees("h8 i9");
  }
  await until(async () => reader.page.url(), /moves=h8i9&game=/);
  const tab = await reader.page.context().newPage();
  await tab.goto(`${address}#moves=h8h8`);
  await until(() => tab.locator(".stone").count(), 2);
});

test("names and comments stay text, on the page and in what it saves", async () => {
  const reader = await openBoard();
  await reader.open(HOSTILE, `(;PB[${HOSTILE}]PW[b]RE[B+]TE[${HOSTILE}];B[hh]C[${HOSTILE}])`);
  await reader.reads(HOSTILE, "#black-name");
  await reader.press("Prove");
  await reader.reads(HOSTILE, "#comment");
  await reader.reads(`Black wins: ${HOSTILE}`);
  assert(String(await reader.save("SGF")).includes(`C[${HOSTILE}]`));
  const picture = String(await reader.save("SVG"));
  fivefold("show", "game.sgf", "--svg", "native.svg");
  assert.equal(picture, readFileSync(join(folder, "native.svg"), "utf8"));
  assert.equal((await reader.save("PNG")).subarray(1, 4).toString(), "PNG");
});

test("once it says that it is ready, it plays with its server gone", async () => {
  const own = await serve(site);
  own.server.unref();
  const player = await visit(own.address);
  await player.reads("Ready for use offline", "#offline");
  own.server.close();
  own.server.closeAllConnections();
  await player.reload();
  await player.click("h8");
  await player.sees(/^h8 \w+$/);
});

test("the module gives the native signature, and the site is small", async () => {
  const { page } = await openBoard();
  const { nodes } = JSON.parse(fivefold("bench", "--depth", "9", "--json").trim().split("\n").at(-1) ?? "");
  assert.match((await askEngine(page, "uci\nbench 9")).at(-1) ?? "", new RegExp(`^bench nodes ${nodes} `));
  assert(compressedBytes() < MOST_SITE_BYTES, `${compressedBytes()} bytes`);
});
