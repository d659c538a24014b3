// The part of a match that an opening rule governs. The engine says whose choice it is, and what is allowed.

import type { Label } from "../../../assets/page/board.js";
import { button, capital, element, refill } from "../../../assets/page/dom.js";
import { type Colour, moveNumber, opponent, type Step } from "../../../assets/page/tree.js";
import { type Choice, describeOpening, nextChoice } from "../engine/rules.ts";
import { decide, type RankedChoice, rankChoices } from "../engine/searches.ts";
import { endAt, follow, type Game, positionAt } from "../game.ts";
import { inform, reasonOf } from "../notice.ts";
import type { Match, Opening } from "../state.ts";
import { keepFinishedGame } from "../storage/autosave.ts";
import { table, type View } from "../table.ts";

const CAPTIONS: Record<string, string> = { add: "Add two", offers: "Offer ten" };
/** The engine's words for these tasks are too long for a phone. */
const TASKS: Partial<Record<Choice["kind"], string>> = {
  count: "How many fifth moves?",
  keep: "Keep one of the offers",
};
const PREFIXES: Partial<Record<Choice["kind"], string>> = { stone: "", offer: "?", keep: "!" };
/** A square up to 9x9 is shown by dots. */
const MOST_DOTS = 81;
/** Starts the line of the game's comment in which the engine's records keep an opening. */
const NOTE = "Opening (";

/** For what is on show, once the engine has said. */
let choice: Choice | undefined;
/** The engine is judging an action of the person's. */
let isChecking = false;

function wordsTaken({ actions, taken }: Opening): string[] {
  return actions.slice(0, taken).map(({ word }) => word);
}

/** An offer is not a stone until it is kept. */
function stonesOf(words: string[]): string[] {
  return words.flatMap((word) => /^!?([a-z]\d+)$/.exec(word)?.[1] ?? []);
}

export function stoneCount({ actions }: Opening): number {
  return stonesOf(actions.map(({ word }) => word)).length;
}

/** Is the position on show at most one move past the opening? */
export function isRecent(opening: Opening): boolean {
  return moveNumber(table.state.step) <= stoneCount(opening) + 1;
}

export const PERSON = "You";

export function namePlayers({ header }: Game, { human, level }: Pick<Match, "human" | "level">) {
  Object.assign(header, { [human]: PERSON, [opponent(human)]: `Fivefold level ${level}` });
}

/** The record has the colours after the last action, so a look at an earlier one leaves it alone. */
function seat(match: Match, { taken, actions }: Opening, human: Colour) {
  match.human = human;
  const isRenamed = taken === actions.length && table.state.game.header[human] !== PERSON;
  if (isRenamed) table.edit((game) => namePlayers(game, match));
}

/** Where the position on show lies: in the opening, after it, or on a line that left it. */
export function phaseOf(opening: Opening | undefined): "during" | "after" | "astray" {
  if (!opening) return "after";
  const [moves, stones] = [positionAt(table.state.step).moves, stonesOf(wordsTaken(opening))];
  const isPast = opening.colour && opening.taken === opening.actions.length;
  if (stones.some((point, index) => point !== moves[index])) return "astray";
  return isPast ? "after" : moves.length === stones.length ? "during" : "astray";
}

/** Brings the opening in step with the position, to which the person may have walked by the list of moves. */
export function track(match: Match) {
  const { opening } = match;
  choice = undefined;
  if (!opening) return;
  const played = positionAt(table.state.step).moves.length;
  const stonesAfter = (taken: number) => stonesOf(wordsTaken({ ...opening, taken })).length;
  if (stonesAfter(opening.taken) !== played) {
    opening.taken = opening.actions.findLastIndex((_, index) => stonesAfter(index + 1) <= played) + 1;
  }
  if (opening.colour && phaseOf(opening) === "after") seat(match, opening, opening.colour);
}

/** Winds the opening to so many actions, and gives the step that they lead to. */
export function windTo(opening: Opening, taken: number): Step {
  opening.taken = taken;
  return stonesOf(wordsTaken(opening)).reduce(follow, table.state.game.root);
}

/** Writes the opening into the game's comment. */
export function record({ root: { content } }: Game, { rule, actions }: Opening) {
  const note = `${NOTE}${rule}): ${actions.map(({ word }) => word).join(" ")}`;
  const others = content.comment?.split("\n").filter((line) => !line.startsWith(NOTE)) ?? [];
  content.comment = [note, ...others].join("\n");
}

export function dropUndone(opening: Opening) {
  if (opening.taken < opening.actions.length) opening.colour = undefined;
  opening.actions = opening.actions.slice(0, opening.taken);
}

/** They take the place of any actions that were undone. */
function take(opening: Opening, words: string[], isPersons: boolean) {
  keepFinishedGame();
  const step = table.edit((game) => {
    dropUndone(opening);
    opening.actions.push(...words.map((word) => ({ word, isPersons })));
    record(game, opening);
    const last = windTo(opening, opening.actions.length);
    endAt(game, last);
    return last;
  });
  table.go(step);
}

function describeShown(opening: Opening): string[] {
  return describeOpening(table.state.game, opening.rule, wordsTaken(opening));
}

export function rank(opening: Opening, signal: AbortSignal, ms: number): Promise<RankedChoice[]> {
  return rankChoices(describeShown(opening), signal, ms);
}

/** Finds out whose choice it is, and if `mayAct` lets the engine make its own. `onEnd` takes over after the last. */
export function proceed(match: Match, opening: Opening, mayAct: boolean, onEnd: () => void) {
  table.start(async ({ game, signal }) => {
    const next = await nextChoice(game, opening.rule, wordsTaken(opening));
    signal.throwIfAborted();
    seat(match, opening, next.black === opening.seat ? "black" : "white");
    if (next.kind === "play") {
      opening.colour = match.human;
      return onEnd();
    }
    choice = next;
    table.draw();
    if (mayAct && next.turn !== opening.seat && !table.statedResult) {
      take(opening, await decide(describeShown(opening), signal, 1000 * match.seconds, match.level), false);
    }
  });
}

/** Until the engine has said whose choice it is, the person's colour is not known either. */
export function isChoiceKnown(): boolean {
  return choice !== undefined;
}

export function isPersonsChoice(opening: Opening): boolean {
  return choice?.turn === opening.seat;
}

/** The numbers of actions at which the person chose, before and after what is on show. The end counts as one. */
export function choicesAround({ actions, taken }: Opening): { before?: number; after?: number } {
  const stops = actions.flatMap(({ isPersons }, index) => (isPersons ? index : [])).concat(actions.length);
  return { before: stops.findLast((stop) => stop < taken), after: stops.find((stop) => stop > taken) };
}

export async function attempt(opening: Opening, ...words: string[]) {
  const asked = choice;
  if (!asked || isChecking) return;
  isChecking = true;
  try {
    await nextChoice(table.state.game, opening.rule, [...wordsTaken(opening), ...words]);
    if (choice === asked) take(opening, words, true);
  } catch (error) {
    inform(`${reasonOf(error).replace(/^[?!]/, "").replace("the player must", "you must")}.`);
  } finally {
    isChecking = false;
  }
}

export function pickInOpening(opening: Opening, point: string) {
  attempt(opening, (choice ? PREFIXES[choice.kind] : "") + point);
}

/** Fills in the buttons for the choices that are not points. */
export function viewOpening(opening: Opening): View {
  const own = isPersonsChoice(opening) ? choice : undefined;
  const isOnBoard = own && own.kind in PREFIXES;
  const words = own && !isOnBoard ? own.legal : [];
  const host = element("opening-choices");
  if (host.dataset.words !== words.join(" ")) {
    host.dataset.words = words.join(" ");
    host.classList.toggle("numbers", own?.kind === "count");
    const caption = (word: string) => CAPTIONS[word] ?? capital(word.replace("n=", ""));
    const choose = (word: string) => () =>
      table.state.match?.opening && attempt(table.state.match.opening, word);
    refill(
      host,
      words.map((word) => button(caption(word), choose(word), "primary")),
    );
  }
  const dots = own?.kind === "stone" && own.legal.length <= MOST_DOTS ? own.legal : [];
  const labels: Label[] = [
    ...dots.map((point) => ({ point, text: "", kind: "allowed" })),
    ...(choice?.offers ?? []).map((point) => ({ point, text: "", kind: "offer" })),
  ];
  const waiting = table.isBusy ? "Fivefold is thinking" : "It is Fivefold's choice";
  return {
    status: own ? (TASKS[own.kind] ?? capital(own.task)) : waiting,
    hand: isOnBoard ? table.turn : undefined,
    scene: { labels },
  };
}

/** The engine's latest turn in words, since a swap or a number leaves no trace on the board. */
export function lastTurnOf(opening: Opening): string {
  const actions = opening.actions.slice(0, opening.taken);
  const end = actions.findLastIndex(({ isPersons }) => !isPersons) + 1;
  const start = actions.slice(0, end).findLastIndex(({ isPersons }) => isPersons) + 1;
  const told = actions.slice(start, end).flatMap(({ word }) => {
    const fixed = {
      swap: "swapped",
      stay: "did not swap",
      add: "added two stones",
      offers: "offered ten moves",
    }[word];
    if (word.startsWith("n=")) return `asked for ${word.slice(2)} fifth ${word === "n=1" ? "move" : "moves"}`;
    return fixed ?? (word.startsWith("!") ? `kept ${word.slice(1)}` : []);
  });
  return told.length > 0 ? `Fivefold ${told.join(", and ")}.` : "";
}
