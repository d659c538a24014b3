// What is stored of a game beside its tree. It is small, so that a list of games loads no trees.

import { capital } from "../../../assets/page/dom.js";
import { moveNumber } from "../../../assets/page/tree.js";
import { type Game, lastStep, type Route, routeTo, stepAt, termsOf } from "../game.ts";
import type { Session, Slot, State } from "../state.ts";

export interface Entry extends Session<Route>, Pick<Slot, "id" | "name" | "date" | "revision"> {
  /** When it was last on the table, in milliseconds since 1970. */
  used: number;
  title: string;
  summary: string;
  isBlank: boolean;
  collection?: { place: number; count: number };
}

let lastUse = 0;

function placed<From, To>(session: Session<From>, convert: (place: From) => To): Session<To> {
  const { step, mode, match, drill, draft } = session;
  const before = match?.beforeResigning;
  return {
    step: convert(step),
    mode,
    match: match && {
      ...match,
      at: convert(match.at),
      beforeResigning: before && { ...before, end: convert(before.end) },
    },
    drill: drill && { ...drill, start: convert(drill.start) },
    draft,
  };
}

/** It shares nothing with `state`. */
export function sessionOf(state: State): Session<Route> {
  return structuredClone(placed(state, routeTo));
}

export function stateOf(session: Session<Route>, game: Game, slot: Slot): State {
  return { ...placed(session, (route) => stepAt(game, route)), game, slot };
}

function summaryOf({ game, slot, draft }: State): string[] {
  if (slot.collection) return [`${slot.collection.count} games`];
  const [{ result }, moves] = [game.header, moveNumber(lastStep(game))];
  return [
    termsOf(game.header),
    `${moves} ${moves === 1 ? "move" : "moves"}`,
    ...(result ? [result === "draw" ? "Draw" : `${capital(result)} won`] : []),
    ...(draft ? ["set-up in progress"] : []),
  ];
}

/** Is it an empty board, with nothing in it to keep? */
export function isBlank({ game: { root }, slot, draft }: State): boolean {
  return (
    root.children.length === 0 && !(root.content.setup ?? root.content.comment ?? draft ?? slot.collection)
  );
}

export function entryOf(state: State): Entry {
  // Games that are stored within one millisecond still keep their order.
  lastUse = Math.max(Date.now(), lastUse + 1);
  const { id, name, date, revision, collection } = state.slot;
  const { black, white } = state.game.header;
  const players = !collection && (black ?? white) && `${black ?? "?"} v ${white ?? "?"}`;
  return {
    ...sessionOf(state),
    id,
    name,
    date,
    revision,
    used: lastUse,
    title: [players, name].filter(Boolean).join(" · ") || "Game",
    summary: summaryOf(state).join(" · "),
    isBlank: isBlank(state),
    collection: collection && { place: collection.place, count: collection.count },
  };
}
