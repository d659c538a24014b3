// Moves the games of storage format 1 into the database. That format kept a tab's game in sessionStorage, and a copy of
// it and the earlier games in localStorage.

import { gameOf, type Route } from "../game.ts";
import { newSlot, type Session, type State } from "../state.ts";
import { store } from "./database.ts";
import { stateOf } from "./entry.ts";

interface Saved extends Session<Route> {
  /** Its last part may be a date. */
  title: string;
  /** What the address bar held. */
  address: string;
  game: string;
}

const [CURRENT, EARLIER] = ["fivefold.current", "fivefold.earlier"];

/** It is undefined for damaged text, which could never be opened. */
function attempt<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function convert(saved: Saved): State {
  const date = /move \d+ · (.*)$/.exec(saved.title)?.[1] ?? "";
  return stateOf(saved, gameOf(saved.game), { ...newSlot(""), date });
}

/**
 * Gives the id of this tab's game, if the address bar still holds that game's address. A key goes only when all its
 * games are stored.
 */
export async function migrate(): Promise<string | undefined> {
  const oldestFirst = [
    [localStorage, EARLIER],
    [localStorage, CURRENT],
    [sessionStorage, CURRENT],
  ] as const;
  let own: string | undefined;
  for (const [storage, key] of oldestFirst) {
    const games: Saved[] = attempt(() => [JSON.parse(storage.getItem(key) ?? "[]")].flat()) ?? [];
    for (const saved of games.reverse()) {
      const state = attempt(() => convert(saved));
      if (!state) continue;
      await store(state);
      if (key === CURRENT && saved.address === location.hash) own = state.slot.id;
    }
    storage.removeItem(key);
  }
  return own;
}
