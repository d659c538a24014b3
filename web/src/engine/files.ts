// The engine reads and writes every format, so that the page needs to know only its JSON.

import { type Game, gameOf, jsonOf } from "../game.ts";
import { clerk, setOptions, wordsOf } from "./connection.ts";

export interface Opened {
  game: Game;
  warnings: string[];
  /** The game's place in its file, from 1. */
  place: number;
  count: number;
}

/** The engine's limit. A larger file is not even read. */
const MOST_MIB = 64;
/** Even if every byte needs an escape, a line stays within the protocol's limit. */
const BYTES_PER_LINE = 4096;
/** Between two slices of a file, the page draws and takes input. */
const BYTES_PER_SLICE = 64 * BYTES_PER_LINE;
const DEFAULT_SIZE = 15;

const ESCAPES = Array.from({ length: 256 }, (_, byte) => {
  const character = String.fromCharCode(byte);
  return /[!-$&-~]/.test(character) ? character : `%${byte.toString(16).padStart(2, "0")}`;
});

async function dataLines(blob: Blob): Promise<string[]> {
  if (blob.size > MOST_MIB * 2 ** 20) throw new Error(`it is over the limit of ${MOST_MIB} MiB`);
  const lines = [];
  for (let start = 0; start < blob.size; start += BYTES_PER_SLICE) {
    const bytes = new Uint8Array(await blob.slice(start, start + BYTES_PER_SLICE).arrayBuffer());
    for (let at = 0; at < bytes.length; at += BYTES_PER_LINE) {
      lines.push(
        `data ${Array.from(bytes.subarray(at, at + BYTES_PER_LINE), (byte) => ESCAPES[byte]).join("")}`,
      );
    }
  }
  return lines;
}

/** What follows `name` on each reply that starts with it. */
function restsOf(replies: string[], name: string): string[] {
  return replies.filter((line) => line.startsWith(`${name} `)).map((line) => line.slice(name.length + 1));
}

function textOf(replies: string[]): string {
  return decodeURIComponent(restsOf(replies, "data").join(""));
}

/** The lines that make `game` the engine's loaded game. */
export async function upload(game: Game): Promise<string[]> {
  return [...(await dataLines(new Blob([jsonOf(game)]))), "load json"];
}

/** Reads one game of a file in any format, by default the first that can be read. */
export async function readFile(file: File, wanted?: number): Promise<Opened> {
  // Only the extension can matter, and the rest of a name could hold a line end.
  const name = `game${/\.\w+$/.exec(file.name) ?? ""}`;
  const load = `load ${wanted ? `game ${wanted} ` : ""}name ${name}`;
  const lines = [...setOptions({ BoardSize: DEFAULT_SIZE }), ...(await dataLines(file)), load, "save json"];
  const replies = await clerk.ask(lines);
  const [place, , count] = wordsOf(replies, "loaded").map(Number);
  return { game: gameOf(textOf(replies)), warnings: restsOf(replies, "warning"), place, count };
}

/** Has the engine check JSON that came from a link or from storage. */
export async function readJson(json: string): Promise<Game> {
  return gameOf(textOf(await clerk.ask([...(await dataLines(new Blob([json]))), "load json", "save json"])));
}

export async function write(game: Game, format: "sgf" | "svg"): Promise<string> {
  return textOf(await clerk.ask([...(await upload(game)), `save ${format}`]));
}
