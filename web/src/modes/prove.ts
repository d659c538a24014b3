// Looks for a forced win, and plays it out: against the person's defence, or as a puzzle for the person to attack.

import { capital, element } from "../../../assets/page/dom.js";
import { pathTo, turnAt } from "../../../assets/page/tree.js";
import { enable, onClick, reveal, say } from "../controls.ts";
import { bestMove, proofMove, type Question, type Solution, solve } from "../engine/searches.ts";
import { LineButton } from "../lines.ts";
import { type Drill, type Mode, table } from "../table.ts";

const SOLVE_MS = 60_000;
/** For the look that tells whether a puzzle can still be won. */
const CHECK_MS = 5000;
const DEFENCE_MS = 600;

const mainLine = new LineButton(element("proof-line"));
/** For the position on show. */
let solution: Solution | undefined;
let showsHint = false;

function attackerOf({ start }: Drill) {
  return turnAt(start);
}

function isPersonsTurn(drill: Drill): boolean {
  return (table.turn === attackerOf(drill)) === drill.isPuzzle;
}

/** The engine has lost the proof after a reload, and has none for a line that the proof did not play. */
async function attack(question: Question): Promise<string | undefined> {
  const known = await proofMove(question);
  if (!known) solution = await solve(question, SOLVE_MS);
  return known ?? solution?.moves[0];
}

/** Plays the engine's part, or else sees whether the person still has a win. */
function carryOn(drill: Drill) {
  table.start(async (question) => {
    if (!table.mover) return;
    if (!isPersonsTurn(drill)) {
      const move = await (drill.isPuzzle ? bestMove(question, DEFENCE_MS) : attack(question));
      if (move) table.play([move]);
    } else if (drill.isPuzzle) {
      solution = await solve(question, question.step === drill.start ? SOLVE_MS : CHECK_MS);
    }
  });
}

function lastTurn(drill: Drill) {
  const path = pathTo(table.state.step);
  const steps = path.slice(path.indexOf(drill.start), -1);
  return steps.findLast((step) => (turnAt(step) === attackerOf(drill)) === drill.isPuzzle);
}

function drillStatus(drill: Drill): string {
  const [attacker, { outcome }] = [capital(attackerOf(drill)), table.ruling];
  const isAtStart = table.state.step === drill.start;
  if (outcome === attackerOf(drill))
    return `${drill.isPuzzle ? "Solved!" : "The proof holds."} ${table.standing}`;
  if (outcome) return table.standing;
  if (!isPersonsTurn(drill)) return table.isBusy ? "Fivefold is thinking" : table.standing;
  if (!drill.isPuzzle) return `Try any defence, as ${capital(table.turn)}`;
  if (solution?.answer === "no-win") return isAtStart ? answerOf(solution) : "The win has slipped away";
  if (isAtStart) return `${attacker} to play and win`;
  return solution?.answer === "win" ? "Still winning. Go on" : "Your move";
}

function answerOf({ answer }: Solution): string {
  const side = capital(table.turn);
  if (answer === "win") return `${side} wins by force`;
  return answer === "no-win" ? `${side} has no win by threats` : "No answer within the limits";
}

export const prove: Mode = {
  arrive() {
    const { drill, step } = table.state;
    [solution, showsHint] = [undefined, false];
    if (!drill) return;
    if (!pathTo(step).includes(drill.start)) table.state.drill = undefined;
    // Someone who walks back through the moves is not answered.
    else if (isPersonsTurn(drill) || step.children.length === 0) carryOn(drill);
  },

  view() {
    const { drill, step } = table.state;
    const isWin = solution?.answer === "win";
    reveal("prove-ask", !drill);
    reveal("prove-win", !drill && isWin);
    reveal("drill", drill);
    mainLine.show(step, solution?.moves ?? [], `Wins in ${Math.ceil((solution?.moves.length ?? 0) / 2)}`);
    say("solve", table.isBusy ? "Stop" : "Is there a forced win?");
    enable("solve", table.mover);
    enable("puzzle", table.mover);
    if (!drill) {
      const waiting = table.isBusy ? `Looking for a win for ${capital(table.turn)}` : table.standing;
      return { status: solution ? answerOf(solution) : waiting, hand: table.mover };
    }
    reveal("drill-hint", drill.isPuzzle);
    enable("drill-hint", isWin);
    enable("drill-back", lastTurn(drill));
    const labels = showsHint && solution ? [{ point: solution.moves[0], text: "★", kind: "best" }] : [];
    // The moves that follow, and the letters on variations, would give a puzzle away.
    return {
      status: drillStatus(drill),
      hand: isPersonsTurn(drill) ? table.mover : undefined,
      scene: { labels },
      hidesRecord: drill.isPuzzle,
    };
  },

  pick(point) {
    if (!table.allows(point)) return;
    table.play([point]);
    const { drill, step } = table.state;
    if (drill && step.children.length > 0) carryOn(drill);
  },
};

function begin(isPuzzle: boolean) {
  const drill = { isPuzzle, start: table.state.step };
  table.enter({ drill });
  if (!table.isBusy) carryOn(drill);
}

onClick("solve", () => {
  if (table.isBusy) return table.stop();
  solution = undefined;
  table.start(async (question) => {
    solution = await solve(question, SOLVE_MS);
  });
});
onClick("defend", () => begin(false));
onClick("puzzle", () => begin(true));
onClick("drill-back", () => {
  const { drill, step } = table.state;
  table.go((drill && lastTurn(drill)) ?? step);
});
onClick("drill-hint", () => {
  showsHint = true;
  table.draw();
});
onClick("drill-end", () =>
  table.enter({ step: table.state.drill?.start ?? table.state.step, drill: undefined }),
);
