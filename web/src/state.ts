// An open game, with all that the page knows about it.

import type { Colour, Step } from "../../assets/page/tree.js";
import type { Seat } from "./engine/rules.ts";
import type { Game, Setup } from "./game.ts";

export const MODE_NAMES = ["play", "analyse", "prove", "review", "setup"] as const;
export type ModeName = (typeof MODE_NAMES)[number];

/** A game against the engine. Its moves are the main line. `Place` is a `Route` in storage. */
export interface Match<Place = Step> {
  human: Colour;
  level: number;
  seconds: number;
  /** Where on the main line it stands, whatever is looked at meanwhile. */
  at: Place;
  opening?: Opening;
  /** What Undo brings back after a resignation. */
  beforeResigning?: { end: Place; opening?: Opening };
}

/** The start of a match under an opening rule. Its stones are in the game's tree too. */
export interface Opening {
  rule: string;
  /** The person's. */
  seat: Seat;
  actions: { word: string; isPersons: boolean }[];
  /** How many of the actions lead to what is on show. The rest have been undone. */
  taken: number;
  /** The person's colour after the last action, if that ends the opening. */
  colour?: Colour;
}

/** A forced win that is played out from `start`: by the person in a puzzle, and otherwise by the proof. */
export interface Drill<Place = Step> {
  isPuzzle: boolean;
  start: Place;
}

/** A file of several games, and the one that is open, from 1. */
export interface Collection {
  bytes: ArrayBuffer;
  place: number;
  count: number;
}

/** A game's place among those that the browser keeps. */
export interface Slot {
  id: string;
  /** Its file's name, or what else it came from. */
  name: string;
  date: string;
  /** Counts the stored changes, which shows whether another tab has made one. It is 0 until the game is stored. */
  revision: number;
  hasUnsavedEdit: boolean;
  collection?: Collection;
}

/** What the person is doing with a game. */
export interface Session<Place = Step> {
  step: Place;
  mode: ModeName;
  match?: Match<Place>;
  drill?: Drill<Place>;
  /** A set-up in progress. */
  draft?: Setup;
}

export interface State extends Session {
  slot: Slot;
  game: Game;
}

export function newId(): string {
  return crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
}

export function newSlot(name: string): Slot {
  const date = new Date().toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return { id: newId(), name, date, revision: 0, hasUnsavedEdit: false };
}

export function newState(game: Game, name: string, rest: Partial<State> = {}): State {
  return { slot: newSlot(name), game, step: game.root, mode: "analyse", ...rest };
}

/** Is the main line a record of what happened? No tool of analysis may change such a line. */
export function isPlayed({ match, game }: State): boolean {
  return Boolean(match ?? game.header.result);
}
