// The engine's searches. Each has a limit on time, since only a search that reads the clock can be stopped.

import type { Assessment } from "../../../assets/page/graph.js";
import type { Step } from "../../../assets/page/tree.js";
import type { Game } from "../game.ts";
import { setOptions, thinker, wordsOf } from "./connection.ts";
import { upload } from "./files.ts";
import { describe } from "./rules.ts";

/** A position, and what ends its search early. */
export interface Question {
  game: Game;
  step: Step;
  signal: AbortSignal;
}

export interface Line {
  rank: number;
  depth: number;
  nodes: number;
  /** For the side to move. A draw counts as half. */
  chances: number;
  /** The winner's moves to a forced five. It is negative if the side to move loses. */
  mate?: number;
  moves: string[];
}

/** Threats alone, or any moves. */
export type Method = "vct" | "full";
export type Solution = { answer: "win" | "no-win" | "unknown"; moves: string[]; method: Method };
export type Verdict = Assessment & { better: string[] };

/** One thing that an opening rule lets the player do. */
export interface RankedChoice {
  words: string[];
  /** For that player, whichever colour it ends with. */
  chances: number;
  /** What is expected to follow. */
  line: string[];
}

export const FULL_LEVEL = 10;

/** The words of the engine's decision: a move, or in an opening all actions of its turn. */
export async function decide(position: string[], signal: AbortSignal, ms: number, level = FULL_LEVEL) {
  const options = setOptions({ Strength: level, MultiPV: 1, UCI_AnalyseMode: false });
  return wordsOf(await thinker.ask([...position, ...options, `go movetime ${ms}`], { signal }), "bestmove");
}

/** The choices at a step of an opening, best first. */
export async function rankChoices(
  position: string[],
  signal: AbortSignal,
  ms: number,
): Promise<RankedChoice[]> {
  const options = setOptions({ Strength: FULL_LEVEL, MultiPV: 1 });
  const replies = await thinker.ask([...position, ...options, `choices movetime ${ms}`], { signal });
  return replies.flatMap((reply) => {
    const [, words, chances, line] = /^choice (.+) score .* chance (\S+) then ?(.*)/.exec(reply) ?? [];
    return words ? { words: words.split(" "), chances: Number(chances), line: line.match(/\S+/g) ?? [] } : [];
  });
}

export async function bestMove({ game, step, signal }: Question, ms: number, level = FULL_LEVEL) {
  return (await decide(describe(game, step), signal, ms, level))[0];
}

export async function analyse(question: Question, ms: number, count: number, onLine: (line: Line) => void) {
  const { game, step, signal } = question;
  const options = setOptions({ Strength: FULL_LEVEL, MultiPV: count, UCI_AnalyseMode: true });
  await thinker.ask([...describe(game, step), ...options, `go movetime ${ms}`], {
    signal,
    onLine: (text) => text.startsWith("info depth ") && onLine(readLine(text.split(" "))),
  });
}

function readLine(words: string[]): Line {
  const after = (name: string, offset = 1) => Number(words[words.indexOf(name) + offset]);
  return {
    rank: after("multipv"),
    depth: after("depth"),
    nodes: after("nodes"),
    chances: (after("wdl") + after("wdl", 2) / 2) / 1000,
    mate: words.includes("mate") ? after("mate") : undefined,
    moves: words.slice(words.indexOf("pv") + 1),
  };
}

export async function solve({ game, step, signal }: Question, ms: number, method: Method = "vct") {
  const replies = await thinker.ask([...describe(game, step), `solve ${method} movetime ${ms}`], { signal });
  const [answer, ...moves] = wordsOf(replies, "solution");
  return { answer, moves, method } as Solution;
}

/** The attacker's move in the last win that was solved, if the position has grown from it. */
export async function proofMove({ game, step, signal }: Question): Promise<string | undefined> {
  const [move] = wordsOf(await thinker.ask([...describe(game, step), "proofmove"], { signal }), "proofmove");
  return move === "none" ? undefined : move;
}

/** The verdicts on the start and on each move of the main line, and any loser for whom no saving move was found. */
export async function review(
  game: Game,
  ms: number,
  signal: AbortSignal,
  onProgress: (share: number) => void,
) {
  const onLine = (line: string) => {
    const [, done, count] = /^info review (\d+) of (\d+)/.exec(line) ?? [];
    if (done) onProgress(Number(done) / Number(count));
  };
  const replies = await thinker.ask([...(await upload(game)), `review movetime ${ms}`], { signal, onLine });
  const verdicts = replies.flatMap((line): Verdict | [] => {
    const [name, , , chances, , mark, , ...better] = line.split(" ");
    return name === "verdict" ? { chances: Number(chances), mark: mark?.replace("-", " "), better } : [];
  });
  const unsaved = replies.find((line) => line.startsWith("info review unsaved "))?.split(" ")[3];
  return { verdicts, unsaved };
}
