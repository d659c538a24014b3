// The address of a position: `#size=15&rule=renju&moves=h8i9`, with `black`, `white` and `turn` for a set-up.

import { opponent } from "../../assets/page/tree.js";
import { readJson } from "./engine/files.ts";
import { COLOURS, follow, jsonOf, lastStep, newGame, positionAt, type Setup } from "./game.ts";
import { Problem } from "./problem.ts";
import { newState, type State } from "./state.ts";

const KEYS = ["size", "rule", "black", "white", "turn", "moves", "puzzle", "game"];
/** Far more than the names of all points on the largest board. */
const MOST_CHARACTERS = 4000;

/** During a puzzle, it is the address of that puzzle. */
export function addressOf({ game, step, mode, drill }: State): string {
  const puzzle = mode === "prove" && drill?.isPuzzle ? drill.start : undefined;
  const { setup, moves } = positionAt(puzzle ?? step);
  const { size, rule } = game.header;
  const [black, white] = COLOURS.map((colour) => setup?.[colour].join(""));
  const parts = Object.entries({ size, rule, black, white, turn: setup?.turn, moves: moves.join("") });
  return `#${parts.flatMap(([key, value]) => (value ? `${key}=${value}` : [])).join("&")}${puzzle ? "&puzzle" : ""}`;
}

/** The address in `text`, if that is a link to this page on any site. */
export function addressIn(text: string): string | undefined {
  return new RegExp(`^\\S*(#(?:${KEYS.join("|")})=\\S*)$`).exec(text.trim())?.[1];
}

/** The position alone. `game` means something only to the browser that keeps that game. */
export async function readAddress(address: string): Promise<State> {
  if (address.length > MOST_CHARACTERS) throw new Problem("it is too long");
  const parts = new URLSearchParams(address.slice(1).toLowerCase());
  const stranger = [...parts.keys()].find((key) => !KEYS.includes(key) || parts.getAll(key).length > 1);
  if (stranger !== undefined)
    throw new Problem(`${/^\w{1,20}$/.test(stranger) ? `'${stranger}'` : "a part of it"} is out of place`);
  const garbled = ["size", "rule"].find((key) => !/^[\w-]{0,20}$/.test(parts.get(key) ?? ""));
  if (garbled) throw new Problem(`its ${garbled} makes no sense`);
  const draft = newGame(
    { size: parts.get("size") ?? "15", rule: parts.get("rule") ?? undefined },
    setupIn(parts),
  );
  pointsIn(parts, "moves").reduce(follow, draft.root);
  const game = await readJson(jsonOf(draft)).catch((error: Error) => {
    error.message = error.message.replace(/^node 0: /, "").replace(/^node/, "move");
    throw error;
  });
  const step = lastStep(game);
  const drill = { isPuzzle: true, start: step };
  const use: Partial<State> = parts.has("puzzle") ? { mode: "prove", drill } : {};
  return newState(game, parts.has("puzzle") ? "Puzzle" : "Linked position", { step, ...use });
}

function pointsIn(parts: URLSearchParams, key: string): string[] {
  const text = parts.get(key) ?? "";
  const points = text.match(/[a-z]\d+/g) ?? [];
  if (points.join("") !== text) throw new Problem(`'${key}' should be points such as h8i9`);
  return points;
}

function setupIn(parts: URLSearchParams): Setup | undefined {
  if (![...COLOURS, "turn"].some((key) => parts.has(key))) return undefined;
  const [black, white] = COLOURS.map((colour) => pointsIn(parts, colour));
  const shared = black.find((point) => white.includes(point));
  if (shared) throw new Problem(`${shared} has both a black and a white stone`);
  const ahead = black.length > white.length ? "black" : "white";
  const turn = COLOURS.find((colour) => colour === (parts.get("turn") ?? opponent(ahead)));
  if (!turn) throw new Problem("'turn' should be black or white");
  return { black, white, turn };
}
