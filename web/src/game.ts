// A game that can be edited, and its JSON.

import {
  addStep,
  type Colour,
  END_MARK,
  type GameJson,
  type Header,
  isOnMainLine,
  lineThrough,
  linkSteps,
  opponent,
  pathTo,
  pointOf,
  type Step,
  stonesAt,
  turnAt,
} from "../../assets/page/tree.js";

export interface Game {
  header: Header;
  root: Step;
  /** Kept until the next edit, since a library's JSON takes long to write. */
  json?: string;
}

export interface Setup {
  black: string[];
  white: string[];
  turn: Colour;
}

/** The child to take at each step from the root. */
export type Route = number[];

export const COLOURS = ["black", "white"] as const;
/** The engine's rule for a game that states none. */
export const DEFAULT_RULE = "freestyle";

export function newGame(header: Header, setup?: Setup): Game {
  const stones = COLOURS.flatMap((colour) =>
    (setup?.[colour] ?? []).map((point): [string, Colour] => [point, colour]),
  );
  return { header, root: addStep(null, setup ? { setup: stones, turn: setup.turn } : {}) };
}

/** What a first visit starts with. */
export function firstGame(): Game {
  return newGame({ size: "15", rule: DEFAULT_RULE });
}

/** The rule and the size, in words. */
export function termsOf({ rule, size }: Header): string {
  return `${rule ?? `${DEFAULT_RULE} assumed`} · ${size.includes("x") ? size.replace("x", "×") : `${size}×${size}`}`;
}

export function gameOf(json: string): Game {
  const { nodes, ...header }: GameJson = JSON.parse(json);
  return { header, root: linkSteps(nodes)[0], json };
}

export function jsonOf(game: Game): string {
  if (game.json) return game.json;
  const nodes: GameJson["nodes"] = [];
  const pending: [Step, number][] = [[game.root, 0]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [{ content, children, isEnd }, depth] = next;
    nodes.push({ depth, ...content });
    if (isEnd && children.length > 0) nodes.push({ depth: depth + 1, ...END_MARK });
    for (const child of children.toReversed()) pending.push([child, depth + 1]);
  }
  game.json = JSON.stringify({ ...game.header, nodes });
  return game.json;
}

export function lastStep(game: Game): Step {
  return lineThrough(game.root).at(-1) ?? game.root;
}

/** A copy of the game as far as `step`, with no variations. The result stays only at the game's end. */
export function upTo(game: Game, step: Step): Game {
  const { result, reason, ...unfinished } = game.header;
  const [root] = linkSteps(pathTo(step).map(({ content }, depth) => ({ depth, ...content })));
  return { header: step === lastStep(game) ? { ...unfinished, result, reason } : unfinished, root };
}

export function setupAt(step: Step): Setup {
  const stones = stonesAt(step);
  const [black, white] = COLOURS.map((side) =>
    stones.flatMap(({ point, colour }) => (colour === side ? point : [])),
  );
  return { black, white, turn: turnAt(step) };
}

/** The position at `step` as moves in turn. Whatever comes before a pass, a set-up or a move out of turn is a set-up. */
export function positionAt(step: Step): { setup?: Setup; moves: string[] } {
  let start: { step: Step; turn: Colour } | undefined;
  let moves: string[] = [];
  let turn: Colour = "black";
  for (const each of pathTo(step)) {
    const [{ move, turn: stated }, point] = [each.content, pointOf(each)];
    if (point && move && move[0] !== turn)
      [start, moves] = [{ step: each.parent ?? each, turn: move[0] }, []];
    turn = move ? opponent(move[0]) : (stated ?? turn);
    if (point) moves.push(point);
    else if (move ?? stated) [start, moves] = [{ step: each, turn }, []];
  }
  return { setup: start && { ...setupAt(start.step), turn: start.turn }, moves };
}

/** The step that plays `point` after `step`. It is added as a variation if there is none. */
export function follow(step: Step, point: string): Step {
  const colour = turnAt(step);
  const known = step.children.find((child) => pointOf(child) === point && child.content.move?.[0] === colour);
  return known ?? addStep(step, { move: [colour, point] });
}

/** The step that tries `point` after `step`. The main line stays as it is. */
export function tryMove(game: Game, step: Step, point: string): Step {
  lastStep(game).isEnd = true;
  return follow(step, point);
}

/** Makes the way to `step` the whole main line. Any other moves stay as variations. */
export function endAt(game: Game, step: Step) {
  lastStep(game).isEnd = false;
  step.isEnd = true;
  for (const each of pathTo(step)) {
    if (each.parent) each.parent.children = [each, ...each.parent.children.filter((other) => other !== each)];
  }
}

/** Takes `step` and all that follows it out of the game. The function that it returns puts them back. */
export function cut(game: Game, step: Step, parent: Step): () => void {
  const [place, end] = [parent.children.indexOf(step), lastStep(game)];
  const wasMain = isOnMainLine(step);
  parent.children.splice(place, 1);
  return () => {
    const present = lastStep(game);
    present.isEnd = false;
    parent.children.splice(place, 0, step);
    endAt(game, wasMain ? end : present);
  };
}

export function routeTo(step: Step): Route {
  return pathTo(lastKept(step)).flatMap((each) => each.parent?.children.indexOf(each) ?? []);
}

export function stepAt({ root }: Game, route: Route): Step {
  return route.reduce((above, index) => above.children[index] ?? above, root);
}

/** The last step on the way to `step` that is still part of its game. */
export function lastKept(step: Step): Step {
  return pathTo(step).find((each) => each.parent && !each.parent.children.includes(each))?.parent ?? step;
}
