// Joins the table to the page, and opens what the address or the last visit left.

import { Board, sceneAt } from "../../assets/page/board.js";
import { element, isTaken } from "../../assets/page/dom.js";
import { Walker } from "../../assets/page/walker.js";
import { Aim } from "./aim.ts";
import { offer, onClick, reveal, say } from "./controls.ts";
import { startMatch } from "./dialogs/new-game.ts";
import "./dialogs/open.ts";
import "./dialogs/share.ts";
import { thinker } from "./engine/connection.ts";
import { choicesOf, DEFAULT_RULE } from "./engine/rules.ts";
import { pointedScene } from "./lines.ts";
import { readAddress } from "./link.ts";
import { analyse } from "./modes/analyse.ts";
import { play } from "./modes/play.ts";
import { prove } from "./modes/prove.ts";
import { marks, review } from "./modes/review.ts";
import { setup } from "./modes/setup.ts";
import { complain } from "./notice.ts";
import { lastSaved, restore, saveSoon, setAside } from "./storage.ts";
import { MODE_NAMES, type Mode, type ModeName, table } from "./table.ts";

const MODES: Record<ModeName, Mode> = { play, analyse, prove, review, setup };
const TABS = MODE_NAMES.filter((name) => name !== "setup");

const mode = () => MODES[table.state.mode];
const board = new Board();
const aim = new Aim(board, async (point) => {
  await table.judged;
  if (!table.isJudging && mode().view().hand) mode().pick(point);
});
const walker = new Walker(
  { controls: element("controls"), variations: element("variations"), moves: element("moves") },
  (step) => table.go(step),
);

function draw() {
  const { game, step } = table.state;
  const { status, hand, scene: own, hidesRecord = false } = mode().view();
  reveal("record", !hidesRecord);
  element("controls").classList.toggle("idle", hidesRecord);
  const { row, forbidden } = table.ruling;
  const scene = { ...sceneAt(game.header.size, step), row, forbidden, ...own };
  board.draw(pointedScene() ?? scene);
  aim.update(scene, hand);
  say("black-name", game.header.black ?? "Black");
  say("white-name", game.header.white ?? "White");
  // The ruling comes within a frame, and may well change the status.
  if (!table.isJudging) say("status", status);
  element("status").classList.toggle("busy", table.isBusy);
  element("table").ariaBusy = String(table.isJudging);
}

/** A search redraws the board often, and must not replace a button of the record under a finger. */
function drawRecord() {
  const { game, step, mode } = table.state;
  const { size, rule } = game.header;
  walker.show(step, marks());
  say(
    "terms",
    `${rule ?? `${DEFAULT_RULE} assumed`} · ${size.includes("x") ? size.replace("x", "×") : `${size}×${size}`}`,
  );
  say("comment", mode === "analyse" ? "" : (step.content.comment ?? ""));
  reveal("comment-field", mode === "analyse");
}

function showPanel() {
  const { mode } = table.state;
  for (const name of MODE_NAMES) reveal(`${name}-panel`, name === mode);
  for (const name of TABS)
    element(`${name}-tab`).ariaCurrent = String(name === (mode === "setup" ? "analyse" : mode));
}

/** A link comes first, then the game of the last visit, and then a new game. Whatever gives way is set aside. */
async function resume() {
  const [saved, address] = [lastSaved(), location.hash];
  const isLink = address !== "" && address !== saved?.address;
  const linked = isLink ? await readAddress(address).catch(complain("The link cannot be opened")) : undefined;
  const restored =
    saved && !linked ? await restore(saved).catch(complain("The last game cannot be opened")) : undefined;
  if (saved && !restored) setAside(saved);
  const state = linked ?? restored;
  if (state) table.enter(state);
  else startMatch(table.state.game);
}

async function start() {
  const rules = await choicesOf("Rule");
  for (const id of ["new-rule", "analyse-rule"]) offer(id, rules);
  offer("new-opening", await choicesOf("OpeningRule"));
  table.on("enter", () => {
    showPanel();
    mode().enter?.();
  });
  table.on("arrive", () => {
    aim.forgetTap();
    mode().arrive?.();
    drawRecord();
    saveSoon();
  });
  table.on("edit", saveSoon);
  table.on("draw", draw);
  await resume();
  document.body.inert = false;
  await thinker.ask([]);
  await navigator.serviceWorker?.register("offline.js").catch(complain("The page will not work offline"));
}

for (const name of TABS) onClick(`${name}-tab`, () => table.enter({ mode: name }));
document.addEventListener("keydown", (event) => {
  const shortcut = /^\w$/.test(event.key) && !isTaken(event) && event.key.toLowerCase();
  const targets = shortcut ? document.querySelectorAll<HTMLElement>(`[aria-keyshortcuts="${shortcut}"]`) : [];
  const target = [...targets].find((each) => !each.closest("[hidden]"));
  if (!target || event.target instanceof HTMLSelectElement) return;
  event.preventDefault();
  if (target instanceof HTMLButtonElement) target.click();
  else target.focus();
});
element("board").append(board.svg);
board.draw(sceneAt(table.state.game.header.size, table.state.step));
start().catch((error) => {
  say("status", "The engine cannot start");
  complain("This page needs a browser with WebAssembly SIMD, and a web server")(error);
});
