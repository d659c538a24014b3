// The games that the browser keeps, in IndexedDB. All tabs share them.

import { type DBSchema, type IDBPDatabase, type IDBPTransaction, openDB } from "idb";
import { readFile } from "../engine/files.ts";
import { type Game, gameOf, jsonOf } from "../game.ts";
import { Problem } from "../problem.ts";
import { newId, type Slot, type State } from "../state.ts";
import { type Entry, entryOf, stateOf } from "./entry.ts";

interface Schema extends DBSchema {
  entries: { key: string; value: Entry; indexes: { used: number; title: string } };
  /** The engine's JSON. A collection has trees only for the games that were changed. */
  trees: { key: [id: string, place: number]; value: string };
  /** The file of each collection. */
  files: { key: string; value: ArrayBuffer };
}

const VERSION = 1;
const STORES = ["entries", "trees", "files"] as const;
/** The place of a game that is in no collection. */
const ALONE = 0;

let opened: Promise<IDBPDatabase<Schema>> | undefined;

function database(): Promise<IDBPDatabase<Schema>> {
  opened ??= openDB<Schema>("fivefold", VERSION, {
    upgrade(created) {
      const entries = created.createObjectStore("entries", { keyPath: "id" });
      for (const key of ["used", "title"] as const) entries.createIndex(key, key);
      created.createObjectStore("trees");
      created.createObjectStore("files");
    },
    // A newer page in another tab waits for this.
    blocking: async () => (await database()).close(),
  });
  return opened;
}

type Writing = IDBPTransaction<Schema, typeof STORES, "readwrite">;

/** All of `work` is stored, or none of it. */
async function transact<Result>(work: (transaction: Writing) => Promise<Result>): Promise<Result> {
  const transaction = (await database()).transaction(STORES, "readwrite");
  const [result] = await Promise.all([work(transaction), transaction.done]);
  return result;
}

/** The latest first. */
export async function list(): Promise<Entry[]> {
  return (await (await database()).getAllFromIndex("entries", "used")).reverse();
}

/** A game of a collection, if it has been changed. */
export async function loadTree(id: string, place: number): Promise<Game | undefined> {
  const json = await (await database()).get("trees", [id, place]);
  return json ? gameOf(json) : undefined;
}

/** The game as it was left. */
export async function load(id: string): Promise<State | undefined> {
  const transaction = (await database()).transaction(STORES);
  const entry = await transaction.objectStore("entries").get(id);
  if (!entry) return undefined;
  const place = entry.collection?.place ?? ALONE;
  const json = await transaction.objectStore("trees").get([id, place]);
  const bytes = await transaction.objectStore("files").get(id);
  const { name, date, revision } = entry;
  const collection = entry.collection && bytes && { ...entry.collection, bytes };
  const game = json ? gameOf(json) : bytes && (await readFile(name, bytes, place)).game;
  if (!game) throw new Problem("it is damaged");
  return stateOf(entry, game, { id, name, date, revision, hasUnsavedEdit: false, collection });
}

/** An entry that was never changed and has the same game, as when a file or a link is opened again. */
async function twinOf(
  transaction: Writing,
  { title, summary }: Entry,
  json: string,
): Promise<string | undefined> {
  for (const other of await transaction.objectStore("entries").index("title").getAll(title)) {
    const isAlike = other.revision === 1 && other.summary === summary && !other.draft;
    if (isAlike && (await transaction.objectStore("trees").get([other.id, ALONE])) === json) return other.id;
  }
  return undefined;
}

/**
 * Stores the game, and brings its slot up to date. If another tab has changed it too, this one becomes a copy, and
 * the answer is true.
 */
export async function store(state: State): Promise<boolean> {
  const { slot } = state;
  const { collection, hasUnsavedEdit: isEdited } = slot;
  const [entry, isNew] = [entryOf(state), slot.revision === 0];
  const json = isEdited || (isNew && !collection) ? jsonOf(state.game) : undefined;
  slot.hasUnsavedEdit = false;
  const write = async (transaction: Writing): Promise<Pick<Slot, "id" | "revision">> => {
    const stored = await transaction.objectStore("entries").get(entry.id);
    const isCurrent = stored?.revision === entry.revision;
    // A mere look neither overwrites another tab's change nor brings back a game that was removed.
    if (!isNew && !isCurrent && !isEdited) return entry;
    if (isNew || isEdited) entry.revision += 1;
    if (stored && !isCurrent) entry.id = newId();
    if (isNew && json && !collection && !entry.isBlank)
      entry.id = (await twinOf(transaction, entry, json)) ?? entry.id;
    await Promise.all([
      transaction.objectStore("entries").put(entry),
      json && transaction.objectStore("trees").put(json, [entry.id, collection?.place ?? ALONE]),
      collection && !isCurrent && transaction.objectStore("files").put(collection.bytes, entry.id),
    ]);
    return entry;
  };
  const { id, revision } = await transact(write).catch((error) => {
    slot.hasUnsavedEdit ||= isEdited;
    throw error;
  });
  const isCopy = !isNew && id !== slot.id;
  Object.assign(slot, { id, revision });
  return isCopy;
}

/** With `revision`, it is removed only if it has not changed since. */
export function remove(id: string, revision?: number): Promise<void> {
  return transact(async (transaction) => {
    const stored = await transaction.objectStore("entries").get(id);
    if (revision !== undefined && stored?.revision !== revision) return;
    await Promise.all([
      transaction.objectStore("entries").delete(id),
      transaction.objectStore("trees").delete(IDBKeyRange.bound([id, ALONE], [id, Infinity])),
      transaction.objectStore("files").delete(id),
    ]);
  });
}
