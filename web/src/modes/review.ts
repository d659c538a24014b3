// Scores each move of a line, and shows where the game turned.

import { capital, element, make, percent } from "../../../assets/page/dom.js";
import { Graph } from "../../../assets/page/graph.js";
import { lineThrough, pathTo, pointOf, type Step } from "../../../assets/page/tree.js";
import { enable, field, onClick, reveal, say } from "../controls.ts";
import { review as search, type Verdict } from "../engine/searches.ts";
import { COLOURS, type Game, lastKept, upTo } from "../game.ts";
import { LineButton } from "../lines.ts";
import { complain } from "../notice.ts";
import { type Mode, table } from "../table.ts";

interface Findings {
  game: Game;
  rule?: string;
  /** The root, and then each move. There are fewer verdicts if the moves go on after the game is over. */
  steps: Step[];
  verdicts: Verdict[];
  /** The colour that lost, if no saving move was found for it. */
  unsaved?: string;
}

const PLURALS = {
  inaccuracy: "inaccuracies",
  mistake: "mistakes",
  "missed win": "missed wins",
  "losing move": "losing moves",
};

const graph = new Graph((move) => table.go(current()?.steps[move] ?? table.state.step));
const better = new LineButton(element("better-line"));
let findings: Findings | undefined;
let progress = 0;
/** A review goes on while the person walks through the game. */
let running: AbortController | undefined;

/** The root, and each move of the line through `step`. */
function movesThrough(step: Step): Step[] {
  return lineThrough(step).filter((each) => !each.parent || pointOf(each));
}

/** The findings, unless they are about another game or rule, or about moves that have been deleted. */
function current(): Findings | undefined {
  const [{ game }, last] = [table.state, findings?.steps.at(-1)];
  const fits =
    findings?.game === game && findings.rule === game.header.rule && last && lastKept(last) === last;
  return fits ? findings : undefined;
}

function isReviewed(steps: Step[]): boolean {
  return current()?.steps.at(-1) === steps.at(-1);
}

export function marks(): (step: Step) => Verdict["mark"] {
  const found = current();
  return (step) => found?.verdicts[found.steps.indexOf(step)]?.mark;
}

function stop() {
  running?.abort();
  running = undefined;
}

function start(steps: Step[]) {
  const [{ game }, own] = [table.state, new AbortController()];
  const { rule } = game.header;
  if (steps.length === 1) return;
  [running, progress] = [own, 0];
  const onProgress = (share: number) => {
    progress = share;
    table.draw();
  };
  search(upTo(game, steps[steps.length - 1]), Number(field("review-time").value), own.signal, onProgress)
    .then(({ verdicts, unsaved }) => {
      findings = { game, rule, steps, verdicts, unsaved };
      tally(findings);
      table.go(steps[verdicts.findIndex(({ mark }) => mark === "losing move")] ?? table.state.step);
    })
    .catch((error) => own.signal.aborted || complain("The review failed")(error))
    .finally(() => {
      if (running === own) running = undefined;
      table.draw();
    });
}

function tally({ steps, verdicts, unsaved }: Findings) {
  const rows = COLOURS.map((colour) => {
    const own = verdicts.filter((_, move) => steps[move].content.move?.[0] === colour);
    const counts = Object.entries(PLURALS).flatMap(([name, plural]) => {
      const count = own.filter(({ mark }) => mark === name).length;
      return count === 0 ? [] : `${count} ${count === 1 ? name : plural}`;
    });
    const dot = Object.assign(make("span", `dot ${colour}`), { role: "img", ariaLabel: capital(colour) });
    return make("p", "", dot, counts.join(", ") || "no faults");
  });
  if (unsaved) rows.push(make("p", "", `No saving move was found for ${capital(unsaved)}.`));
  element("tally").replaceChildren(...rows);
}

/** The last reviewed move on the way to the position on show, or -1. */
function moveOnShow(found: Findings | undefined): number {
  const path = pathTo(table.state.step);
  return found?.verdicts.findLastIndex((_, move) => path.includes(found.steps[move])) ?? -1;
}

function faultsAround(): Record<"previous" | "next", Step | undefined> {
  const found = current();
  const now = moveOnShow(found);
  const isFault = (move: number) => found?.verdicts[move]?.mark;
  return {
    previous: found?.steps.findLast((_, move) => move < now && isFault(move)),
    next: found?.steps.find((_, move) => move > now && isFault(move)),
  };
}

export const review: Mode = {
  enter() {
    const { game, step } = table.state;
    const played = movesThrough(game.root);
    const steps = played.length > 1 ? played : movesThrough(step);
    if (!isReviewed(steps)) start(steps);
  },

  view() {
    const [{ step }, found] = [table.state, current()];
    const line = movesThrough(step);
    const [hasMoves, isCovered] = [line.length > 1, isReviewed(line)];
    const move = moveOnShow(found);
    const verdict = found?.steps[move] === step ? found.verdicts[move] : undefined;
    for (const [way, fault] of Object.entries(faultsAround())) enable(`${way}-fault`, fault);
    reveal("findings", move >= 0);
    reveal("review-progress", running);
    reveal("tally", isCovered);
    reveal("unreviewed", !isCovered);
    (element("review-progress") as HTMLProgressElement).value = progress;
    say("review-toggle", running ? "Stop" : isCovered ? "Again" : "Review");
    enable("review-toggle", hasMoves);
    better.show(step.parent ?? step, verdict?.better ?? [], verdict?.mark ? "is better" : "");
    if (found && move >= 0) {
      graph.drawChances(found.verdicts, move);
      say("reading", `Black's winning chances after move ${move}: ${percent(found.verdicts[move].chances)}`);
    }
    const fault =
      verdict?.mark &&
      `${capital(verdict.mark)} by ${capital(step.content.move?.[0] ?? "")}: ${pointOf(step)}`;
    const scene = verdict?.mark ? { labels: [{ point: verdict.better[0], text: "★", kind: "better" }] } : {};
    const status = hasMoves ? fault || table.standing : "There are no moves to review yet";
    return { status: running ? "Reviewing" : status, hand: table.mover, scene };
  },

  pick(point) {
    if (table.allows(point)) table.explore([point]);
  },
};

// This comes before the mode's own `enter`, which may start again.
table.on("enter", stop);
element("findings").prepend(graph.svg);
onClick("review-toggle", () => {
  if (running) stop();
  else start(movesThrough(table.state.step));
  table.draw();
});
for (const way of ["previous", "next"] as const) {
  onClick(`${way}-fault`, () => table.go(faultsAround()[way] ?? table.state.step));
}
