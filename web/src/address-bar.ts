// Keeps the address bar in step with the table, and opens what is typed, followed or bookmarked there.
//
// The page's own address is a link to the position, and adds the id of the stored game. The tab's history has that id
// too, which tells a reload from a link.

import { pathTo, pointOf, type Step } from "../../assets/page/tree.js";
import { positionAt } from "./game.ts";
import { addressOf, readAddress } from "./link.ts";
import { complain } from "./notice.ts";
import type { State } from "./state.ts";
import { replaceGame, saved } from "./storage/autosave.ts";
import { list, load } from "./storage/database.ts";
import { isBlank } from "./storage/entry.ts";
import { migrate } from "./storage/migration.ts";
import { table } from "./table.ts";

/** Safari refuses to change the address more than about three times a second. */
const DELAY_MS = 350;

let timer: ReturnType<typeof setTimeout> | undefined;
/** While a link is being opened, a reload must still find it in the address bar. */
let isOpening = false;

function show() {
  clearTimeout(timer);
  timer = undefined;
  if (isOpening) return;
  const [{ id }, address] = [table.state.slot, addressOf(table.state)];
  // A puzzle's address must open at its start, and not on the last attempt.
  history.replaceState({ id }, "", address.endsWith("&puzzle") ? address : `${address}&game=${id}`);
}

/** A browser may forbid storage. The first change to a game reports that. */
async function stored(id: string | undefined): Promise<State | undefined> {
  await saved();
  return id ? load(id).catch(() => undefined) : undefined;
}

function gameNamedBy(address: string): string | undefined {
  return new URLSearchParams(address.slice(1)).get("game") ?? undefined;
}

/** The game that a reloaded tab was on. Chromium drops the history's id if the address changes during the reload. */
function reloadedGame(): string | undefined {
  const [visit] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return visit?.type === "reload" ? gameNamedBy(location.hash) : undefined;
}

/** The step of `own` that has the moves of `linked`. */
function findPosition(own: State, linked: State): Step | undefined {
  const { size, rule } = own.game.header;
  if (size !== linked.game.header.size || rule !== linked.game.header.rule) return undefined;
  // A set-up in a link may stand for any moves before it, so it cannot be looked up.
  if (positionAt(linked.step).setup) return own.step;
  const points = pathTo(linked.step).slice(1).map(pointOf);
  return points.reduce<Step | undefined>(
    (step, point) => step?.children.find((child) => pointOf(child) === point),
    own.game.root,
  );
}

/**
 * The stored game that `address` names, or else its position alone, as for a friend. A match opens where it stands now.
 * A bookmark of an empty board that is gone names nothing.
 */
export async function resolve(address: string): Promise<State | undefined> {
  const id = gameNamedBy(address);
  const [linked, own] = await Promise.all([readAddress(address), stored(id)]);
  const step = own && findPosition(own, linked);
  if (step) return { ...own, step };
  return id && isBlank(linked) ? undefined : linked;
}

async function addressed(id: string | undefined): Promise<State | undefined> {
  const { hash } = location;
  const own = await stored(id);
  if (own || !hash) return own;
  return (await resolve(hash).catch(complain("The link cannot be opened"))) ?? undefined;
}

/** Opens what the address bar names, or else the latest game. It answers whether there was any. */
export async function openAddressBar(): Promise<boolean> {
  const migrated = await migrate().catch(() => undefined);
  const latest = async () => stored((await list().catch(() => []))[0]?.id);
  const state = (await addressed(migrated ?? history.state?.id ?? reloadedGame())) ?? (await latest());
  table.on("arrive", () => {
    timer ??= setTimeout(show, DELAY_MS);
  });
  table.on("enter", () => queueMicrotask(show));
  table.on("draw", () => history.state?.id !== table.state.slot.id && show());
  addEventListener("popstate", async () => {
    isOpening = true;
    const next = await addressed(history.state?.id);
    isOpening = false;
    if (next) replaceGame(next);
    show();
  });
  if (state) table.enter(state);
  return state !== undefined;
}
