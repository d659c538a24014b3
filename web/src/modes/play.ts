// A game against the engine. Only this mode adds moves to the main line of such a game, or gives it a result.

import type { Label } from "../../../assets/page/board.js";
import { capital } from "../../../assets/page/dom.js";
import {
  type Colour,
  isOnMainLine,
  lineThrough,
  moveNumber,
  opponent,
  type Step,
  turnAt,
} from "../../../assets/page/tree.js";
import { enable, field, helpOn, offer, onClick, reveal, say } from "../controls.ts";
import { bestMove, FULL_LEVEL, type RankedChoice } from "../engine/searches.ts";
import { DEFAULT_RULE, endAt, follow, lastKept, lastStep } from "../game.ts";
import type { Match, Opening } from "../state.ts";
import { keepFinishedGame } from "../storage/autosave.ts";
import { type Mode, table, type View } from "../table.ts";
import { labelsOf, showChoices } from "./choices.ts";
import * as openings from "./opening.ts";

const HINT_MS = 1000;
/** A hint in the opening compares many choices. */
const CHOICES_MS = 3000;
const RESIGNATION = "resignation";
/** For so many moves, the panel says what wins. */
const MOVES_WITH_HELP = 4;

/** A move, or the actions of a turn in the opening. */
let hint: string[] = [];
/** In the opening, the choices of which the hint is the best. */
let choices: RankedChoice[] = [];

function result() {
  return table.ruling.outcome ?? table.statedResult;
}

/** Is the position on show one of the game itself, and not of a variation? */
function isInGame({ opening }: Match): boolean {
  return isOnMainLine(table.state.step) && openings.phaseOf(opening) !== "astray";
}

/** The opening, while what is on show is part of it. */
function openingOf(match: Match): Opening | undefined {
  return isInGame(match) && openings.phaseOf(match.opening) === "during" ? match.opening : undefined;
}

function isPersonsTurn(match: Match): boolean {
  const opening = openingOf(match);
  return opening ? openings.isPersonsChoice(opening) : table.turn === match.human;
}

/** The move becomes the game's last, and any that it replaces stay as a variation. */
function move(point: string) {
  keepFinishedGame();
  const step = table.edit((game) => {
    const next = follow(table.state.step, point);
    endAt(game, next);
    return next;
  });
  table.go(step);
}

/** Has the engine act if it is its turn, and notes the result if there is one. */
function answer(match: Match) {
  const opening = openingOf(match);
  if (opening) return openings.proceed(match, opening, true, () => answer(match));
  table.start(async (question) => {
    const { outcome } = table.ruling;
    if (outcome && !question.game.header.result) {
      table.edit((game) => Object.assign(game.header, { result: outcome }));
    } else if (!result() && table.turn !== match.human) {
      move(await bestMove(question, 1000 * match.seconds, match.level));
    }
  });
}

/** The game ends at the position on show, without the moves that have been undone. */
function resign(match: Match) {
  keepFinishedGame();
  table.edit((game) => {
    match.beforeResigning = { end: lastStep(game), opening: structuredClone(match.opening) };
    if (match.opening) {
      openings.dropUndone(match.opening);
      openings.record(game, match.opening);
    }
    endAt(game, table.state.step);
    openings.namePlayers(game, match);
    Object.assign(game.header, { result: opponent(match.human), reason: RESIGNATION });
  });
  table.go(table.state.step);
}

function retractResignation(match: Match) {
  table.edit((game) => {
    const { end, opening } = match.beforeResigning ?? { end: lastStep(game), opening: match.opening };
    Object.assign(match, { opening, beforeResigning: undefined });
    if (opening) openings.record(game, opening);
    endAt(game, lastKept(end));
    openings.namePlayers(game, { ...match, human: opening?.colour ?? match.human });
    Object.assign(game.header, { result: undefined, reason: undefined });
  });
  table.go(table.state.step);
}

/** Ways to the person's turns before and after this one. The game's end counts as one. */
function turnsAround(match: Match): Partial<Record<"undo" | "redo", () => void>> {
  const [{ game, step }, { opening, human }] = [table.state, match];
  if (!isInGame(match)) return {};
  if (table.statedResult && game.header.reason === RESIGNATION)
    return { undo: () => retractResignation(match) };
  const line = lineThrough(game.root);
  const [first, place] = [opening ? openings.stoneCount(opening) : 0, line.indexOf(step)];
  const isStop = (colour: Colour) => (each: Step) => turnAt(each) === colour || each === line.at(-1);
  const isPast = openings.phaseOf(opening) === "after";
  const toStep = (target?: Step) => (target && isPast ? () => table.go(target) : undefined);
  const toChoice = (taken?: number) => {
    if (!opening || taken === undefined) return undefined;
    // The engine may have the first move after the opening.
    const next =
      taken === opening.actions.length && opening.colour && line.slice(first).find(isStop(opening.colour));
    return () => {
      const reached = openings.windTo(opening, taken);
      table.go(next || reached);
    };
  };
  const { before, after } = opening ? openings.choicesAround(opening) : {};
  return {
    undo: toStep(line.slice(first, place).findLast(isStop(human))) ?? toChoice(before),
    redo: toStep(line.slice(place + 1).find(isStop(human))) ?? toChoice(after),
  };
}

function viewOf(match: Match): View {
  const opening = openingOf(match);
  if (!isInGame(match)) return { status: "This line is not the game" };
  if (result()) return { status: result() === match.human ? `You win! ${table.standing}` : table.standing };
  if (opening) return openings.viewOpening(opening);
  if (table.turn !== match.human) return { status: table.isBusy ? "Fivefold is thinking" : table.standing };
  return { status: `Your move, as ${capital(match.human)}`, hand: match.human };
}

function noteOn({ opening, human }: Match): string {
  const { game, step } = table.state;
  if (hint.length > 0) return `Hint: ${hint.join(" ").replace(/[?!]|n=/g, "")}`;
  if (opening && openings.isRecent(opening))
    return `${openings.lastTurnOf(opening)} You have ${capital(human)}.`.trim();
  return moveNumber(step) < MOVES_WITH_HELP ? helpOn(game.header.rule ?? DEFAULT_RULE) : "";
}

export const play: Mode = {
  enter() {
    const { match } = table.state;
    if (match) table.state.step = lastKept(match.at);
  },

  arrive() {
    const { match, game, step } = table.state;
    [hint, choices] = [[], []];
    if (!match) return;
    field("play-level").value = String(match.level);
    if (!isOnMainLine(step)) return;
    match.at = step;
    openings.track(match);
    const opening = openingOf(match);
    // Someone who walks back through the game is not answered.
    if (opening)
      openings.proceed(match, opening, opening.taken === opening.actions.length, () => answer(match));
    else if (step === lastStep(game) && isInGame(match)) answer(match);
  },

  view() {
    const { match, game } = table.state;
    const isLive = match && isInGame(match);
    const isOn = isLive && !result();
    reveal("play-here", !isLive);
    reveal("play-actions", match);
    reveal("play-after", isLive && result());
    reveal("play-on", isOn && !isPersonsTurn(match) && !table.isBusy);
    reveal("opening-choices", isOn && openingOf(match));
    enable("play-here", table.mover);
    say("play-note", isOn ? noteOn(match) : "");
    showChoices(
      choices,
      (words) => table.state.match?.opening && openings.attempt(table.state.match.opening, ...words),
    );
    if (!match) return { status: table.standing };
    const { undo, redo } = turnsAround(match);
    enable("undo", undo);
    enable("redo", redo);
    enable("hint", isOn && isPersonsTurn(match));
    enable("resign", isOn && !table.isJudging && (!openingOf(match) || openings.isChoiceKnown()));
    const view = viewOf(match);
    const hinted =
      choices.length > 0 ? labelsOf(choices) : hint.map((point) => ({ point, text: "★", kind: "best" }));
    const isFree = (label: Label) => hinted.every(({ point }) => point !== label.point);
    const labels = [...hinted, ...(view.scene?.labels ?? []).filter(isFree)];
    const { black, white, [match.human]: own } = game.header;
    const isBeforeSwap = match.opening && own !== openings.PERSON;
    return { ...view, scene: { labels }, names: isBeforeSwap ? [white, black] : [black, white] };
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
onMatchClick("resign", resign);
onMatchClick("hint", (match) =>
  table.start(async (question) => {
    const opening = openingOf(match);
    choices = opening ? await openings.rank(opening, question.signal, CHOICES_MS) : [];
    hint = opening ? choices[0].words : [await bestMove(question, HINT_MS)];
  }),
);
onClick("play-review", () => table.enter({ mode: "review" }));
offer(
  "play-level",
  Array.from({ length: FULL_LEVEL }, (_, index) => String(index + 1)),
  (level) => `Level ${level}`,
);
field("play-level").addEventListener("change", () => {
  const { match } = table.state;
  if (!match) return;
  table.edit((game) => {
    match.level = Number(field("play-level").value);
    const human = game.header.black === openings.PERSON ? "black" : "white";
    if (!game.header.result) openings.namePlayers(game, { human, level: match.level });
  });
  table.draw();
});
