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
 */

/**
 * @typedef {object} Step
 * @property {Content} content
 * @property {Step | null} parent
 * @property {Step[]} children The first carries on the line, unless the game ends here.
 * @property {boolean} [isEnd] The game ends here, so all children are variations.
 */

export const PASS = "pass";

/**
 * SGF takes a node's first child for the game's next move. So where variations follow the end of a game, this node
 * stands before them.
 * @type {Content}
 */
export const END_MARK = { properties: [["N", ["End of the game"]]] };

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
 * The steps in the order of the nodes, so that the first is the root. An end mark is left out of the tree.
 * @param {GameJson["nodes"]} nodes
 */
export function linkSteps(nodes) {
  /** @type {Step[]} */
  const ancestors = [];
  return nodes.map(({ depth, ...content }, index) => {
    const parent = ancestors[depth - 1] ?? null;
    const isAmongWays = parent?.children.length === 0 && nodes[index + 1]?.depth === depth;
    const isEndMark = isAmongWays && JSON.stringify(content) === JSON.stringify(END_MARK);
    if (isEndMark) parent.isEnd = true;
    ancestors[depth] = addStep(isEndMark ? null : parent, content);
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
 * The step that carries on the line.
 * @param {Step} step
 * @returns {Step | undefined}
 */
function nextOf({ children, isEnd }) {
  return isEnd ? undefined : children[0];
}

/**
 * The ways to go on from `step`, if any of them is a variation.
 * @param {Step} step
 */
export function branchesAt({ children, isEnd }) {
  return isEnd || children.length > 1 ? children : [];
}

/**
 * From the root through `step`, and on to the end of its line.
 * @param {Step} step
 */
export function lineThrough(step) {
  const line = pathTo(step);
  for (let below = nextOf(step); below; below = nextOf(below)) line.push(below);
  return line;
}

/**
 * Where to open a record: a proof at the position that it proves, a problem at its set-up, and a game at its end.
 * @param {Header} header
 * @param {Step} root
 */
export function firstStep({ reason }, root) {
  const line = lineThrough(root);
  // The moves that lead to a proof have no comments, and its own all do.
  if (reason === "proved") return line.find(({ content }) => content.comment) ?? root;
  const isProblem = root.content.setup && line.some(({ children }) => children.length > 1);
  return isProblem ? root : line[line.length - 1];
}

/**
 * The last step of the main line on the way to `step`.
 * @param {Step} step
 */
export function branchPoint(step) {
  return pathTo(step).find((each) => each.parent && nextOf(each.parent) !== each)?.parent ?? step;
}

/** @param {Step} step */
export function isOnMainLine(step) {
  return branchPoint(step) === step;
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
