// The engine reads and writes every format, so that the page needs to know only its JSON.

import { type Game, gameOf, jsonOf } from "../game.ts";
import { Problem } from "../problem.ts";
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
/** How the engine cites a file in a message. */
const QUOTATION = /(?<!\w)'.*'/;

const ESCAPES = Array.from({ length: 256 }, (_, byte) => {
  const character = String.fromCharCode(byte);
  return /[!-$&-~]/.test(character) ? character : `%${byte.toString(16).padStart(2, "0")}`;
});

/** A copy in memory, which stays whole if the file is moved or changed. */
export async function readBytes(file: File): Promise<ArrayBuffer> {
  if (file.size > MOST_MIB * 2 ** 20) throw new Problem(`it is over the limit of ${MOST_MIB} MiB`);
  return file.arrayBuffer().catch((cause) => {
    throw new Problem("the browser cannot read it", { cause });
  });
}

/** Of all encodings of text, only UTF-16 has control bytes. */
function isBinary(bytes: ArrayBuffer): boolean {
  const start = new Uint8Array(bytes.slice(0, BYTES_PER_LINE));
  const isUtf16 = ["255,254", "254,255"].includes(start.subarray(0, 2).join());
  return !isUtf16 && start.some((byte) => byte < 9);
}

async function dataLines(blob: Blob): Promise<string[]> {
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
export async function readFile(name: string, bytes: ArrayBuffer, wanted?: number): Promise<Opened> {
  // Only the extension can matter, and the rest of a name could hold a line end.
  const load = `load ${wanted ? `game ${wanted} ` : ""}name game${/\.\w+$/.exec(name) ?? ""}`;
  const lines = [
    ...setOptions({ BoardSize: DEFAULT_SIZE }),
    ...(await dataLines(new Blob([bytes]))),
    load,
    "save json",
  ];
  const replies = await clerk.ask(lines).catch((error: Error) => {
    const quotesJunk = isBinary(bytes) && QUOTATION.test(error.message);
    throw quotesJunk ? new Problem("it is not a game in any format that Fivefold reads") : error;
  });
  const [place, , count] = wordsOf(replies, "loaded").map(Number);
  const warnings = restsOf(replies, "warning").map((text) =>
    isBinary(bytes) ? text.replace(QUOTATION, "some data") : text,
  );
  return { game: gameOf(textOf(replies)), warnings, place, count };
}

/** Has the engine check JSON that came from a link or from a form. */
export async function readJson(json: string): Promise<Game> {
  return gameOf(textOf(await clerk.ask([...(await dataLines(new Blob([json]))), "load json", "save json"])));
}

export async function write(game: Game, format: "sgf" | "svg"): Promise<string> {
  return textOf(await clerk.ask([...(await upload(game)), `save ${format}`]));
}
