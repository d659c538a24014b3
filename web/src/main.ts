// Joins the table to the page, and opens what the address or the last visit left.

import { Board, sceneAt } from "../../assets/page/board.js";
import { element, isTaken } from "../../assets/page/dom.js";
import { branchPoint, isOnMainLine } from "../../assets/page/tree.js";
import { Walker } from "../../assets/page/walker.js";
import { openAddressBar } from "./address-bar.ts";
import { Aim } from "./aim.ts";
import { dialogOf, offer, onClick, reveal, say } from "./controls.ts";
import { startMatch } from "./dialogs/new-game.ts";
import "./dialogs/open.ts";
import "./dialogs/share.ts";
import "./double-click.ts";
import { thinker } from "./engine/connection.ts";
import { choicesOf } from "./engine/rules.ts";
import { termsOf } from "./game.ts";
import { pointedScene } from "./lines.ts";
import { analyse } from "./modes/analyse.ts";
import { play } from "./modes/play.ts";
import { prove } from "./modes/prove.ts";
import { marks, review } from "./modes/review.ts";
import { setup } from "./modes/setup.ts";
import { reasonOf } from "./notice.ts";
import { MODE_NAMES, type ModeName } from "./state.ts";
import { isSaving } from "./storage/autosave.ts";
import { type Mode, table } from "./table.ts";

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
  const { status, hand, scene: own, hidesRecord = false, names } = mode().view();
  reveal("record", !hidesRecord);
  element("controls").classList.toggle("idle", hidesRecord);
  element("table").classList.toggle("in-variation", !hidesRecord && !isOnMainLine(step));
  const { row, forbidden } = table.ruling;
  const { labels: letters = [], ...position } = sceneAt(game.header.size, step);
  const labels = [...(own?.labels ?? []), ...(hidesRecord || table.state.mode === "play" ? [] : letters)];
  const scene = { ...position, row, forbidden, ...own, labels };
  board.draw(pointedScene() ?? scene);
  aim.update(scene, hand);
  const [black = "Black", white = "White"] = names ?? [game.header.black, game.header.white];
  say("black-name", black);
  say("white-name", white);
  // The ruling comes within a frame, and may well change the status.
  if (!table.isJudging) say("status", status);
  element("status").classList.toggle("busy", table.isBusy);
  showIfBusy();
}

function showIfBusy() {
  element("table").ariaBusy = String(table.isJudging || isSaving());
}

/** A search redraws the board often, and must not replace a button of the record under a finger. */
function drawRecord() {
  const { game, step, mode } = table.state;
  if (mode === "play" && isOnMainLine(step)) walker.forgetVariation();
  walker.show(step, marks());
  say("terms", termsOf(game.header));
  say("comment", mode === "analyse" ? "" : (step.content.comment ?? ""));
  reveal("comment-field", mode === "analyse");
}

function showPanel() {
  const { mode } = table.state;
  for (const name of MODE_NAMES) reveal(`${name}-panel`, name === mode);
  for (const name of TABS)
    element(`${name}-tab`).ariaCurrent = String(name === (mode === "setup" ? "analyse" : mode));
}

async function prepareOffline() {
  say("offline", "Preparing for use offline");
  try {
    const { installing, active } = await navigator.serviceWorker.register("offline.js");
    const failed = new Promise((_, reject) =>
      installing?.addEventListener("statechange", () => installing.state === "redundant" && reject()),
    );
    if (!active) await Promise.race([navigator.serviceWorker.ready, failed]);
    say("offline", "Ready for use offline");
  } catch {
    say("offline", "Not available offline");
  }
}

async function start() {
  const rules = await choicesOf("Rule");
  for (const id of ["new-rule", "analyse-rule"]) offer(id, rules);
  offer("new-opening", await choicesOf("OpeningRule"));
  table.on("enter", () => {
    showPanel();
    walker.forgetVariation();
    mode().enter?.();
  });
  table.on("arrive", () => {
    aim.forgetTap();
    mode().arrive?.();
    drawRecord();
  });
  table.on("edit", showIfBusy);
  table.on("draw", draw);
  if (!(await openAddressBar())) startMatch(table.state.game);
  document.body.inert = false;
  await thinker.ask([]);
  await prepareOffline();
}

for (const name of TABS) {
  onClick(`${name}-tab`, () =>
    table.enter({ mode: name === "analyse" && table.state.draft ? "setup" : name }),
  );
}
onClick("main-line", () => {
  walker.forgetVariation();
  table.go(branchPoint(table.state.step));
});
dialogOf("help");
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
start().catch((error) => say("status", `The engine cannot start: ${reasonOf(error)}.`));
