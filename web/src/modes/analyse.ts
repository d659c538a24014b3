// The engine's best moves wherever the person goes, and the editing of the game's tree.

import { type Label, sceneAt } from "../../../assets/page/board.js";
import { capital, element, percent } from "../../../assets/page/dom.js";
import { isOnMainLine } from "../../../assets/page/tree.js";
import { enable, field, onClick, say } from "../controls.ts";
import { DEFAULT_RULE } from "../engine/rules.ts";
import { type Line, analyse as search } from "../engine/searches.ts";
import { promote } from "../game.ts";
import { LineButton } from "../lines.ts";
import { setAside } from "../storage.ts";
import { type Mode, table } from "../table.ts";

/** A page that is left open must not drain a battery. */
const SEARCH_MS = 120_000;
const MOST_LINES = 8;

const rows = Array.from({ length: MOST_LINES }, () => new LineButton(element("lines"), 1));
const compact = new Intl.NumberFormat("en", { notation: "compact" });
let lines: Line[] = [];
let isStopped = false;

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

export const analyse: Mode = {
  enter() {
    isStopped = false;
  },

  arrive() {
    lines = [];
    field("comment-field").value = table.state.step.content.comment ?? "";
    field("analyse-rule").value = table.state.game.header.rule ?? DEFAULT_RULE;
    if (!isStopped) start();
  },

  view() {
    const [{ game, step }, [best]] = [table.state, lines];
    for (const [index, row] of rows.entries()) {
      row.element.hidden = index >= lineCount() || !table.mover;
      row.show(step, lines[index]?.moves ?? [], lines[index] && figureOf(lines[index]));
    }
    const share = table.turn === "black" ? best?.chances : best && 1 - best.chances;
    element("balance").style.setProperty("--black", percent(share ?? 0.5));
    const effort = best && `depth ${best.depth} · ${compact.format(best.nodes)} nodes`;
    say("effort", effort ? `${capital(table.turn)}'s chances · ${effort}` : "");
    say("analyse-toggle", table.isBusy ? "Stop" : "Analyse");
    enable("analyse-toggle", table.mover);
    enable("promote", !isOnMainLine(step));
    enable("delete", step.parent);
    const labels = [...(sceneAt(game.header.size, step).labels ?? []), ...lines.map(labelOf)];
    return { status: table.standing, hand: table.mover, scene: { labels } };
  },

  pick(point) {
    if (table.allows(point)) table.play([point]);
  },
};

onClick("analyse-toggle", () => {
  isStopped = table.isBusy;
  if (isStopped) table.stop();
  else start();
});
onClick("promote", () => {
  table.edit(() => promote(table.state.step));
  table.draw();
});
onClick("delete", () => {
  const { step } = table.state;
  const { parent } = step;
  if (!parent) return;
  if (step.children.length > 0 || step.content.comment) setAside();
  table.edit(() => parent.children.splice(parent.children.indexOf(step), 1));
  table.go(parent);
});
field("line-count").addEventListener("change", () => table.go(table.state.step));
field("analyse-rule").addEventListener("change", () => {
  table.edit((game) => Object.assign(game.header, { rule: field("analyse-rule").value }));
  table.go(table.state.step);
});
field("comment-field").addEventListener("input", () =>
  table.edit(() =>
    Object.assign(table.state.step.content, { comment: field("comment-field").value || undefined }),
  ),
);
