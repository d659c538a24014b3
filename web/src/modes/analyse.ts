// The engine's best moves wherever the person goes, and the editing of the game's tree.

import type { Label } from "../../../assets/page/board.js";
import { capital, element, percent } from "../../../assets/page/dom.js";
import { isOnMainLine, lineThrough } from "../../../assets/page/tree.js";
import { enable, field, onClick, say } from "../controls.ts";
import { type Line, analyse as search } from "../engine/searches.ts";
import { cut, DEFAULT_RULE, endAt, type Game, lastKept } from "../game.ts";
import { isLineHeld, LineButton } from "../lines.ts";
import { inform } from "../notice.ts";
import { isPlayed } from "../state.ts";
import { continueInCopy } from "../storage/autosave.ts";
import { type Mode, table } from "../table.ts";

/** A page that is left open must not drain a battery. */
const SEARCH_MS = 120_000;
const MOST_LINES = 8;

const rows = Array.from({ length: MOST_LINES }, () => new LineButton(element("lines"), 1));
const compact = new Intl.NumberFormat("en", { notation: "compact" });
let lines: Line[] = [];
let isStopped = false;
/** What undoes each deletion in the game on the table, the latest last. */
let deletions: { game: Game; undo: (() => void)[] } = { game: table.state.game, undo: [] };

function lineCount(): number {
  return Number(field("line-count").value);
}

function start() {
  table.start(async (question) => {
    if (!table.mover) return;
    await search(question, SEARCH_MS, lineCount(), (line) => {
      // A move that has changed its rank would otherwise stand twice until the rest of the report is in.
      const later = lines.slice(line.rank).filter(({ moves }) => moves[0] !== line.moves[0]);
      lines = [...lines.slice(0, line.rank - 1), line, ...later];
      table.draw();
    });
  });
}

function figureOf({ chances, mate }: Line): string {
  return mate === undefined ? percent(chances) : `${mate > 0 ? "Wins" : "Loses"} in ${Math.abs(mate)}`;
}

function labelOf({ moves, chances, mate }: Line, index: number): Label {
  const text =
    mate === undefined ? String(Math.round(100 * chances)) : `${mate > 0 ? "W" : "L"}${Math.abs(mate)}`;
  return { point: moves[0], text, kind: index === 0 ? "candidate best" : "candidate" };
}

/** Black's winning chances, if they are known. */
function balance(): number | undefined {
  const [{ outcome }, [best]] = [table.ruling, lines];
  if (outcome) return { black: 1, draw: 0.5, white: 0 }[outcome];
  return best && (table.turn === "black" ? best.chances : 1 - best.chances);
}

/** A game that was played stays as it is. Whoever changes its moves or its rule gets a copy with no players or result. */
function leavePlayedGame() {
  if (!isPlayed(table.state)) return;
  const { game } = table.state;
  continueInCopy("Analysis");
  table.state.match = undefined;
  game.header = { size: game.header.size, rule: game.header.rule };
  inform("This is a copy. The game as it was played is under Open.");
}

export const analyse: Mode = {
  enter() {
    isStopped = false;
    if (deletions.game !== table.state.game) deletions = { game: table.state.game, undo: [] };
  },

  arrive() {
    lines = [];
    field("comment-field").value = table.state.step.content.comment ?? "";
    field("analyse-rule").value = table.state.game.header.rule ?? DEFAULT_RULE;
    if (!isStopped) start();
  },

  view() {
    const [{ step }, [best]] = [table.state, lines];
    for (const [index, row] of rows.entries()) {
      row.element.hidden = index >= lineCount();
      if (!isLineHeld()) row.show(step, lines[index]?.moves ?? [], lines[index] && figureOf(lines[index]));
    }
    const share = balance();
    element("balance").classList.toggle("known", share !== undefined);
    element("balance").style.setProperty("--black", percent(share ?? 0));
    const effort = best && `depth ${best.depth} · ${compact.format(best.nodes)} nodes`;
    say("effort", effort ? `${capital(table.turn)}'s chances · ${effort}` : "");
    say("analyse-toggle", table.isBusy ? "Stop" : "Analyse");
    enable("analyse-toggle", table.mover);
    enable("promote", !isOnMainLine(step));
    enable("delete", step.parent && !(isPlayed(table.state) && isOnMainLine(step)));
    enable("undelete", deletions.undo.length);
    const labels = lines.map(labelOf);
    return { status: table.standing, hand: table.mover, scene: { labels } };
  },

  pick(point) {
    if (table.allows(point)) table.explore([point]);
  },
};

onClick("analyse-toggle", () => {
  isStopped = table.isBusy;
  if (isStopped) table.stop();
  else start();
});
onClick("promote", () => {
  const { step } = table.state;
  leavePlayedGame();
  table.edit((game) => endAt(game, lineThrough(step).at(-1) ?? step));
  table.go(step);
});
onClick("delete", () => {
  const { step, drill } = table.state;
  const { parent } = step;
  if (!parent) return;
  const putBack = table.edit((game) => cut(game, step, parent));
  if (drill && lastKept(drill.start) !== drill.start) table.state.drill = undefined;
  deletions.undo.push(() => {
    table.edit(putBack);
    table.go(step);
  });
  table.go(parent);
});
onClick("undelete", () => deletions.undo.pop()?.());
field("line-count").addEventListener("change", () => table.go(table.state.step));
field("analyse-rule").addEventListener("change", () => {
  if (table.state.game.header.rule) leavePlayedGame();
  table.edit((game) => Object.assign(game.header, { rule: field("analyse-rule").value }));
  table.go(table.state.step);
});
field("comment-field").addEventListener("input", () =>
  table.edit(() =>
    Object.assign(table.state.step.content, { comment: field("comment-field").value || undefined }),
  ),
);
