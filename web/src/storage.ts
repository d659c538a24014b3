// Keeps the table across reloads, and the address in step with it.
//
// Each tab has its own copy. A new tab starts from the copy that any tab wrote last.

import { moveNumber, pathTo, type Step } from "../../assets/page/tree.js";
import { readJson } from "./engine/files.ts";
import { COLOURS, jsonOf, lastKept, lastStep } from "./game.ts";
import { addressOf } from "./link.ts";
import { inform } from "./notice.ts";
import { type Drill, type Match, MODE_NAMES, type State, table } from "./table.ts";

/** The child to take at each step from the root. */
type Route = number[];

export interface Saved {
  version: number;
  /** Says in a list which game this is. */
  title: string;
  /** What the address bar held. Any other address is a link that the person has followed. */
  address: string;
  game: string;
  step: Route;
  mode: string;
  match?: Omit<Match, "at"> & { at: Route };
  drill?: Omit<Drill, "start"> & { start: Route };
}

const VERSION = 1;
const [CURRENT, EARLIER] = ["fivefold.current", "fivefold.earlier"];
const MOST_EARLIER = 20;
/** Browsers store about five million for a site, and the current game needs its share. */
const EARLIER_CHARACTERS = 1_500_000;
/** Safari refuses to change the address more than about three times a second. */
const DELAY_MS = 350;

let timer: ReturnType<typeof setTimeout> | undefined;
let hasFailed = false;
/** The address bar may already hold a link that has not been opened yet. */
let ownAddress = location.hash;

function routeTo(step: Step): Route {
  return pathTo(lastKept(step)).flatMap((each) => each.parent?.children.indexOf(each) ?? []);
}

function snapshot({ game, step, mode, match, drill }: State): Saved {
  const { black, white, rule } = game.header;
  const date = new Date().toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const title = [black && white && `${black} v ${white}`, rule, `move ${moveNumber(lastStep(game))}`, date];
  return {
    version: VERSION,
    title: title.filter(Boolean).join(" · "),
    address: ownAddress,
    game: jsonOf(game),
    step: routeTo(step),
    mode,
    match: match && { ...match, at: routeTo(match.at) },
    drill: drill && { ...drill, start: routeTo(drill.start) },
  };
}

export async function restore({ version, game: json, step, mode, match, drill }: Saved): Promise<State> {
  if (version !== VERSION) throw new Error("another version of this page saved it");
  if (match && !COLOURS.includes(match.human)) throw new Error("it is damaged");
  const game = await readJson(json);
  const stepAt = (route: Route) => route.reduce((above, index) => above.children[index] ?? above, game.root);
  return {
    game,
    step: stepAt(step),
    mode: MODE_NAMES.find((name) => name === mode) ?? "analyse",
    match: match && { ...match, at: stepAt(match.at) },
    drill: drill && { ...drill, start: stepAt(drill.start) },
  };
}

/** A browser may forbid storage, and then nothing is there. */
function read(text: () => string | null): unknown {
  try {
    return JSON.parse(text() ?? "null");
  } catch {
    return null;
  }
}

function write(store: () => void) {
  try {
    store();
    hasFailed = false;
  } catch {
    if (!hasFailed) inform("The browser will not store this game, so a reload keeps only the position.");
    hasFailed = true;
  }
}

export function lastSaved(): Saved | null {
  return read(() => sessionStorage.getItem(CURRENT) ?? localStorage.getItem(CURRENT)) as Saved | null;
}

/** The games that others have replaced, the latest first. */
export function earlierGames(): Saved[] {
  const games = read(() => localStorage.getItem(EARLIER));
  return Array.isArray(games) ? games.filter(Boolean) : [];
}

/** Puts a game among the earlier ones, unless it is an empty board. */
export function setAside(saved = snapshot(table.state)) {
  if (!/"(move|setup|comment)"/.test(saved.game)) return;
  const games = [saved, ...earlierGames().filter(({ game }) => game !== saved.game)];
  let room = EARLIER_CHARACTERS;
  const kept = games.slice(0, MOST_EARLIER).filter(({ game }, index) => {
    room -= String(game).length;
    return index === 0 || room >= 0;
  });
  write(() => localStorage.setItem(EARLIER, JSON.stringify(kept)));
}

function save() {
  const text = JSON.stringify(snapshot(table.state));
  write(() => {
    sessionStorage.setItem(CURRENT, text);
    localStorage.setItem(CURRENT, text);
  });
}

export function saveSoon() {
  timer ??= setTimeout(() => {
    timer = undefined;
    history.replaceState(null, "", addressOf(table.state));
    ownAddress = location.hash;
    save();
  }, DELAY_MS);
}

// A phone may drop a hidden page without another word.
addEventListener("pagehide", () => timer && save());
document.addEventListener("visibilitychange", () => timer && save());

// A reload takes the address as it begins. If the address changed after that, the new page would take its own for a link.
addEventListener("beforeunload", () => {
  if (timer) save();
  clearTimeout(timer);
  timer = undefined;
});
