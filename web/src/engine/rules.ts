// What the engine says of the rules.

import type { Colour, Header, Step } from "../../../assets/page/tree.js";
import { DEFAULT_RULE, type Game, positionAt } from "../game.ts";
import { clerk, setOptions, wordsOf } from "./connection.ts";

export interface Ruling {
  outcome?: Colour | "draw";
  row?: string[];
  forbidden?: string[];
  /** Why the last move was forbidden, in words. */
  foul?: string;
}

export type Seat = "first" | "second";

/** What is to be decided next under an opening rule. Its kind is `play` once the opening is over. */
export interface Choice {
  kind: "stone" | "swap" | "count" | "offer" | "keep" | "play";
  turn: Seat;
  black: Seat;
  offers: string[];
  /** In words, as in "place a black stone at the centre". */
  task: string;
  /** The words for all actions that are allowed. */
  legal: string[];
}

export const NO_OPENING = "none";

/** The opening rule comes off first, as it may not fit the size. */
function terms({ rule = DEFAULT_RULE, size }: Header): string[] {
  return setOptions({ OpeningRule: NO_OPENING, Rule: rule, BoardSize: size });
}

/** The lines that give the engine an opening under `rule`, after the actions that `words` name. */
export function describeOpening({ header }: Game, rule: string, words: string[]): string[] {
  return [
    ...terms(header),
    ...setOptions({ OpeningRule: rule }),
    ["position startpos moves", ...words].join(" "),
  ];
}

/** It fails, with the reason, if one of the actions is not allowed. */
export async function nextChoice(game: Game, rule: string, words: string[]): Promise<Choice> {
  const replies = await clerk.ask([...describeOpening(game, rule, words), "step", "legalmoves"]);
  const [kind, , turn, , black, , ...rest] = wordsOf(replies, "step");
  const taskAt = rest.indexOf("task");
  const [offers, task] = [rest.slice(0, taskAt), rest.slice(taskAt + 1).join(" ")];
  return { kind, turn, black, offers, task, legal: wordsOf(replies, "legalmoves") } as Choice;
}

/** The lines that give the engine the position at `step`. */
export function describe({ header }: Game, step: Step): string[] {
  const { setup, moves } = positionAt(step);
  const start = setup
    ? ["setup black", ...setup.black, "white", ...setup.white, "turn", setup.turn]
    : ["startpos"];
  return [...terms(header), ["position", ...start, "moves", ...moves].join(" ")];
}

export async function judge(game: Game, step: Step): Promise<Ruling> {
  const replies = await clerk.ask([...describe(game, step), "outcome", "marks", "d"]);
  const [[outcome], [kind, ...points]] = [wordsOf(replies, "outcome"), wordsOf(replies, "marks")];
  return {
    ...(outcome !== "none" && { outcome: outcome as Ruling["outcome"] }),
    ...(kind && { [kind]: points }),
    foul: /\w+ is forbidden: .*/.exec(replies.at(-1) ?? "")?.[0],
  };
}

/** Why Black may not play on `point`, in words. */
export async function foulAt(game: Game, step: Step, point: string): Promise<string | undefined> {
  const trial: Step = { content: { move: ["black", point] }, parent: step, children: [] };
  return (await judge(game, trial)).foul;
}

/** The values that a `combo` option may take. */
export async function choicesOf(option: string): Promise<string[]> {
  const replies = await clerk.ask(["uci"]);
  const line = replies.find((reply) => reply.startsWith(`option name ${option} `));
  return line?.split(" var ").slice(1) ?? [];
}
