// A game's tree, made from the JSON that protocol.md describes. It knows where stones stand, and nothing of rules.

/**
 * @typedef {"black" | "white"} Colour
 * @typedef {{point: string, colour: Colour, number?: number}} Stone
 */

/**
 * @typedef {object} Content
 * @property {[Colour, string]} [move] A point's name, or "pass".
 * @property {[string, Colour | null][]} [setup]
 * @property {Colour} [turn]
 * @property {string} [comment]
 * @property {number} [ms]
 * @property {[string, string[]][]} [properties]
 */

/**
 * @typedef {object} Header
 * @property {string} size
 * @property {string} [rule]
 * @property {string} [black]
 * @property {string} [white]
 * @property {Colour | "draw"} [result]
 * @property {string} [reason]
 */

/**
 * @typedef {Header & {nodes: (Content & {depth: number})[]}} GameJson
 * @typedef {{content: Content, parent: Step | null, children: Step[]}} Step The first child carries on the line.
 */

export const PASS = "pass";

/**
 * @param {Colour} colour
 * @returns {Colour}
 */
export function opponent(colour) {
  return colour === "black" ? "white" : "black";
}

/**
 * @param {Step | null} parent
 * @param {Content} content
 */
export function addStep(parent, content) {
  /** @type {Step} */
  const step = { content, parent, children: [] };
  parent?.children.push(step);
  return step;
}

/**
 * The steps in the order of the nodes, so that the first is the root.
 * @param {GameJson["nodes"]} nodes
 */
export function linkSteps(nodes) {
  /** @type {Step[]} */
  const ancestors = [];
  return nodes.map(({ depth, ...content }) => {
    ancestors[depth] = addStep(ancestors[depth - 1] ?? null, content);
    return ancestors[depth];
  });
}

/**
 * From the root to `step`.
 * @param {Step} step
 */
export function pathTo(step) {
  const path = [step];
  for (let above = step.parent; above; above = above.parent) path.push(above);
  return path.reverse();
}

/**
 * From the root through `step`, and on to the end of its line.
 * @param {Step} step
 */
export function lineThrough(step) {
  const line = pathTo(step);
  for (let below = step.children[0]; below; below = below.children[0]) line.push(below);
  return line;
}

/**
 * Where to open a record: a set-up that branches, as a proof or a problem does, at its start, and a game at its end.
 * @param {Step} root
 */
export function firstStep(root) {
  const line = lineThrough(root);
  const isProblem = root.content.setup && line.some(({ children }) => children.length > 1);
  return isProblem ? root : line[line.length - 1];
}

/** @param {Step} step */
export function isOnMainLine(step) {
  return pathTo(step).every((each) => !each.parent || each.parent.children[0] === each);
}

/**
 * The point on which the step puts a stone as a move, if it does.
 * @param {Step} step
 */
export function pointOf({ content: { move } }) {
  return move && move[1] !== PASS ? move[1] : undefined;
}

/**
 * How many stones have been played up to and with `step`.
 * @param {Step} step
 */
export function moveNumber(step) {
  return pathTo(step).filter(pointOf).length;
}

/**
 * @param {Step} step
 * @returns {Colour}
 */
export function turnAt(step) {
  const last = pathTo(step).findLast(({ content }) => content.move ?? content.turn)?.content;
  return last?.move ? opponent(last.move[0]) : (last?.turn ?? "black");
}

/**
 * The stones on the board, in the order in which they came. Those that were set up have no number.
 * @param {Step} step
 */
export function stonesAt(step) {
  /** @type {Map<string, Stone>} */
  const stones = new Map();
  let number = 0;
  for (const { content } of pathTo(step)) {
    for (const [point, colour] of content.setup ?? []) {
      if (colour) stones.set(point, { point, colour });
      else stones.delete(point);
    }
    const [colour, point = PASS] = content.move ?? [];
    if (colour && point !== PASS) stones.set(point, { point, colour, number: ++number });
  }
  return [...stones.values()];
}
