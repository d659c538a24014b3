// Stores the game on the table after every change, and sees that none is replaced before it is safe.

import { gameOf, jsonOf } from "../game.ts";
import { inform, warn } from "../notice.ts";
import { newSlot, type Session, type Slot, type State } from "../state.ts";
import { table } from "../table.ts";
import { remove, store } from "./database.ts";
import { isBlank, sessionOf, stateOf } from "./entry.ts";

const NOT_STORED = "The browser will not store this game, perhaps for lack of room.";

/** The games that wait to be stored. Changes that come meanwhile join the same write. */
const waiting = new Map<Slot, State>();
const failed = new WeakSet<Slot>();
let writes: Promise<void> = Promise.resolve();
let writeCount = 0;
let editCount = 0;

export function isSaving(): boolean {
  return writeCount > 0;
}

/** It is settled when all changes so far are stored, or have failed to be. */
export function saved(): Promise<void> {
  return writes;
}

async function write(slot: Slot) {
  const state = waiting.get(slot);
  if (!state) return;
  waiting.delete(slot);
  try {
    if (await store(state)) inform("Another tab has changed this game, so this tab goes on with a copy.");
    failed.delete(slot);
  } catch {
    if (!failed.has(slot)) warn(`${NOT_STORED} Share can save it as a file.`);
    failed.add(slot);
  }
}

function save(state = table.state, isEdit = false) {
  waiting.set(state.slot, state);
  writeCount += 1;
  editCount += Number(isEdit);
  writes = writes.then(async () => {
    await write(state.slot);
    writeCount -= 1;
    editCount -= Number(isEdit);
    if (writeCount === 0) table.draw();
  });
}

function wouldBeLost(state: State): boolean {
  return failed.has(state.slot) && state.slot.hasUnsavedEdit && !isBlank(state);
}

/** Puts another game on the table. The one that gives way stays in storage, unless it is an empty board. */
export function replaceGame(next: State, changeToLast?: Partial<Session>) {
  const last = table.state;
  if (wouldBeLost(last) && !confirm(`${NOT_STORED} Leave it all the same?`)) return;
  if (changeToLast) table.edit(() => Object.assign(last, changeToLast));
  if (isBlank(last) && last.slot.id !== next.slot.id) {
    // If this fails, all that stays is an entry that no list shows.
    writes = writes.then(() => remove(last.slot.id, last.slot.revision)).catch(() => {});
  }
  table.enter(next);
}

/** The game stays in storage as it is now, and what is on the table becomes a new one. */
export function continueInCopy(name: string) {
  const { state } = table;
  save(stateOf(sessionOf(state), gameOf(jsonOf(state.game)), state.slot));
  state.slot = newSlot(name);
}

/** A finished game keeps its result. Play from one of its earlier positions goes on in a copy. */
export function keepFinishedGame() {
  const { game, match } = table.state;
  if (!game.header.result) return;
  continueInCopy("");
  Object.assign(game.header, { result: undefined, reason: undefined });
  if (match) match.beforeResigning = undefined;
  inform("This is a copy. The finished game is under Open.");
}

table.on("arrive", () => save());
table.on("edit", () => save(table.state, true));
addEventListener("beforeunload", (event) => {
  if (editCount > 0 || wouldBeLost(table.state)) event.preventDefault();
});
