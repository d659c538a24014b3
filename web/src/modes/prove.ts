// Looks for a forced win, and plays it out: against the person's defence, or as a puzzle for the person to attack.

import { capital, element } from "../../../assets/page/dom.js";
import { pathTo, turnAt } from "../../../assets/page/tree.js";
import { enable, helpOn, onClick, reveal, say } from "../controls.ts";
import { bestMove, type Method, proofMove, type Question, type Solution, solve } from "../engine/searches.ts";
import { DEFAULT_RULE } from "../game.ts";
import { LineButton } from "../lines.ts";
import type { Drill } from "../state.ts";
import { type Mode, table } from "../table.ts";

const SOLVE_MS = 60_000;
/** For the look that tells whether a puzzle can still be won. */
const CHECK_MS = 5000;
const DEFENCE_MS = 600;

const mainLine = new LineButton(element("proof-line"));
/** For the position on show. */
let solution: Solution | undefined;
let showsHint = false;
/** The position was reached by a move or by a return to this tab, and not by a walk through the game. */
let isLive = false;

function attackerOf({ start }: Drill) {
  return turnAt(start);
}

function isPersonsTurn(drill: Drill): boolean {
  return (table.turn === attackerOf(drill)) === drill.isPuzzle;
}

/** The engine has lost the proof after a reload, and has none for a line that the proof did not play. */
async function attack(question: Question): Promise<string | undefined> {
  const known = await proofMove(question);
  if (!known) solution = await solve(question, SOLVE_MS, "full");
  return known ?? solution?.moves[0];
}

/** Plays the engine's part, or else sees whether the person still has a win. */
function carryOn(drill: Drill) {
  table.start(async (question) => {
    if (!table.mover) return;
    if (!isPersonsTurn(drill)) {
      const point = await (drill.isPuzzle ? bestMove(question, DEFENCE_MS) : attack(question));
      if (point) move(point);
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
  if (!isPersonsTurn(drill) && table.isBusy) return "Fivefold is thinking";
  if (!isPersonsTurn(drill)) return solution ? answerOf(solution) : table.standing;
  if (!drill.isPuzzle) return `Try any defence, as ${capital(table.turn)}`;
  if (!solution) return isAtStart ? `Looking for a win for ${attacker}` : `Your move, as ${attacker}`;
  if (solution.answer !== "win") return answerOf(solution);
  return isAtStart ? `${attacker} to play and win` : "Still winning. Go on";
}

/** A puzzle hides the record, and with it the rule. */
function noteOn(drill: Drill | undefined): string {
  const { rule = DEFAULT_RULE } = table.state.game.header;
  if (solution?.answer === "no-win") return "A win by quieter moves may still exist.";
  if (solution?.answer === "unknown" && solution.method === "full")
    return "No win was proved, but there may still be one.";
  if (drill) return `${capital(rule)}: ${helpOn(rule)}`;
  if (solution?.answer === "win")
    return "A proof need not be the shortest win, so Analyse may find a quicker one.";
  return "A forced win is a chain of fours and threes that no defence stops. In a puzzle you attack, and Fivefold defends.";
}

function answerOf({ answer }: Solution): string {
  const side = capital(table.turn);
  if (answer === "win") return `${side} wins by force`;
  return answer === "no-win" ? `${side} has no win by threats` : "No answer within the limits";
}

function move(point: string) {
  isLive = true;
  table.explore([point]);
}

export const prove: Mode = {
  enter() {
    isLive = true;
  },

  arrive() {
    const { drill, step } = table.state;
    const mayAnswer = isLive || step.children.length === 0;
    [solution, showsHint, isLive] = [undefined, false, false];
    if (!drill) return;
    if (!pathTo(step).includes(drill.start)) table.state.drill = undefined;
    // Someone who walks back through the moves is not answered.
    else if (isPersonsTurn(drill) || mayAnswer) carryOn(drill);
  },

  view() {
    const { drill, step } = table.state;
    const isWin = solution?.answer === "win";
    reveal("prove-ask", !drill);
    reveal("prove-win", !drill && isWin);
    reveal("solve-fully", !drill && !isWin && solution?.method === "vct");
    reveal("drill", drill);
    reveal("drill-on", drill && !isPersonsTurn(drill) && table.mover && !table.isBusy && !solution);
    say("prove-note", noteOn(drill));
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
    return {
      status: drillStatus(drill),
      hand: isPersonsTurn(drill) ? table.mover : undefined,
      scene: { labels },
      // The moves that follow would give a puzzle away.
      hidesRecord: drill.isPuzzle,
    };
  },

  pick(point) {
    if (table.allows(point)) move(point);
  },
};

function begin(isPuzzle: boolean) {
  table.enter({ drill: { isPuzzle, start: table.state.step } });
}

function ask(method: Method) {
  solution = undefined;
  table.start(async (question) => {
    solution = await solve(question, SOLVE_MS, method);
  });
}

onClick("solve", () => (table.isBusy ? table.stop() : ask("vct")));
onClick("solve-fully", () => ask("full"));
onClick("defend", () => begin(false));
onClick("puzzle", () => begin(true));
onClick("drill-back", () => {
  const { drill, step } = table.state;
  table.go((drill && lastTurn(drill)) ?? step);
});
onClick("drill-on", () => table.state.drill && carryOn(table.state.drill));
onClick("drill-hint", () => {
  showsHint = true;
  table.draw();
});
onClick("drill-end", () =>
  table.enter({ step: table.state.drill?.start ?? table.state.step, drill: undefined }),
);
