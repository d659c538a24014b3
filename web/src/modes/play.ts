// A game against the engine.

import type { Label } from "../../../assets/page/board.js";
import { capital } from "../../../assets/page/dom.js";
import { lineThrough, opponent, pathTo, type Step, turnAt } from "../../../assets/page/tree.js";
import { enable, onClick, reveal, say } from "../controls.ts";
import { bestMove } from "../engine/searches.ts";
import { follow, lastKept, lastStep, promote } from "../game.ts";
import { type Match, type Mode, type Opening, table, type View } from "../table.ts";
import * as openings from "./opening.ts";

const HINT_MS = 1000;

/** A move, or the actions of a turn in the opening. */
let hint: string[] = [];

function isOver(): boolean {
  return Boolean(table.ruling.outcome ?? table.statedResult);
}

/** The opening, while what is on show is part of it. */
function openingOf({ opening }: Match): Opening | undefined {
  return openings.phaseOf(opening) === "during" ? opening : undefined;
}

function isPersonsTurn(match: Match): boolean {
  const opening = openingOf(match);
  return opening ? openings.isPersonsChoice(opening) : table.turn === match.human;
}

/** The move joins the main line, and any that it replaces stay as a variation. */
function move(point: string) {
  const step = table.edit((game) => {
    Object.assign(game.header, { result: undefined, reason: undefined });
    const next = follow(table.state.step, point);
    promote(next);
    return next;
  });
  table.go(step);
  // At the end of a line, `arrive` has asked already.
  if (step.children.length > 0 && table.state.match) answer(table.state.match);
}

/** Has the engine act if it is its turn, and notes the result if there is one. */
function answer(match: Match) {
  const opening = openingOf(match);
  if (opening) return openings.proceed(match, opening, true, () => answer(match));
  table.start(async (question) => {
    const { outcome } = table.ruling;
    if (outcome && question.step === lastStep(question.game)) {
      table.edit((game) => Object.assign(game.header, { result: outcome }));
    } else if (!isOver() && table.turn !== match.human) {
      move(await bestMove(question, 1000 * match.seconds, match.level));
    }
  });
}

/** Ways to the person's turns before and after this one. The end of the line counts as one. */
function turnsAround(match: Match): Partial<Record<"undo" | "redo", () => void>> {
  const [{ step }, { opening, human }] = [table.state, match];
  const [line, place] = [lineThrough(step), pathTo(step).length - 1];
  const first = opening ? openings.stoneCount(opening) : 0;
  const isStop = (each: Step) => turnAt(each) === human || each.children.length === 0;
  const isPast = openings.phaseOf(opening) === "after";
  const toStep = (target?: Step) => (target && isPast ? () => table.go(target) : undefined);
  const toChoice = (taken?: number) =>
    opening && taken !== undefined ? () => openings.goTo(opening, taken) : undefined;
  const { before, after } = opening ? openings.choicesAround(opening) : {};
  return {
    undo: toStep(line.slice(first, place).findLast(isStop)) ?? toChoice(before),
    redo: toStep(line.slice(place + 1).find(isStop)) ?? toChoice(after),
  };
}

function viewOf(match: Match): View {
  const [opening, result] = [openingOf(match), table.ruling.outcome ?? table.statedResult];
  if (result) return { status: result === match.human ? `You win! ${table.standing}` : table.standing };
  if (opening) return openings.viewOpening(opening);
  if (openings.phaseOf(match.opening) === "astray") return { status: "This line left the opening" };
  if (table.turn !== match.human) return { status: table.isBusy ? "Fivefold is thinking" : table.standing };
  return { status: `Your move, as ${capital(match.human)}`, hand: match.human };
}

export const play: Mode = {
  enter() {
    const { match } = table.state;
    if (match) table.state.step = lastKept(match.at);
  },

  arrive() {
    const { match, step } = table.state;
    hint = [];
    if (!match) return;
    match.at = step;
    openings.track(match);
    const opening = openingOf(match);
    // Someone who walks back through the game is not answered.
    if (opening)
      openings.proceed(match, opening, opening.taken === opening.actions.length, () => answer(match));
    else if (step.children.length === 0 && openings.phaseOf(match.opening) === "after") answer(match);
  },

  view() {
    const { match, game, step } = table.state;
    const isOn = match && !isOver() && openings.phaseOf(match.opening) !== "astray";
    reveal("play-offer", !match);
    reveal("play-actions", match);
    reveal("play-after", match && isOver());
    reveal("play-on", isOn && !isPersonsTurn(match) && !table.isBusy);
    reveal("opening-choices", isOn && openingOf(match));
    enable("play-here", table.mover);
    const news =
      isOn && match.opening && openings.isRecent(match.opening) && openings.lastTurnOf(match.opening);
    say("play-note", hint.length > 0 ? `Hint: ${hint.join(" ").replace(/[?!]|n=/g, "")}` : news || "");
    if (!match) return { status: table.standing };
    const { undo, redo } = turnsAround(match);
    enable("undo", undo);
    enable("redo", redo);
    enable("hint", isOn && isPersonsTurn(match));
    enable("resign", isOn && step === lastStep(game));
    const view = viewOf(match);
    const point = /[a-z]\d+$/.exec(hint[0] ?? "")?.[0];
    const stars: Label[] = point ? [{ point, text: "★", kind: "best" }] : [];
    return { ...view, scene: { labels: [...(view.scene?.labels ?? []), ...stars] } };
  },

  pick(point) {
    const opening = table.state.match && openingOf(table.state.match);
    if (opening) openings.pickInOpening(opening, point);
    else if (table.allows(point)) move(point);
  },
};

function onMatchClick(id: string, action: (match: Match) => void) {
  onClick(id, () => table.state.match && action(table.state.match));
}

onMatchClick("undo", (match) => turnsAround(match).undo?.());
onMatchClick("redo", (match) => turnsAround(match).redo?.());
onMatchClick("play-on", answer);
onMatchClick("resign", ({ human }) => {
  table.edit((game) => Object.assign(game.header, { result: opponent(human), reason: "resignation" }));
  table.stop();
});
onMatchClick("hint", (match) =>
  table.start(async (question) => {
    const opening = openingOf(match);
    hint = opening
      ? await openings.suggest(opening, question.signal, HINT_MS)
      : [await bestMove(question, HINT_MS)];
  }),
);
onClick("play-review", () => table.enter({ mode: "review" }));
