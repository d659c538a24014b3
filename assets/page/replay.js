// Replays the games in the page's JSON.

import { Board, sceneAt } from "./board.js";
import { element, isTaken, percent } from "./dom.js";
import { Graph } from "./graph.js";
import { branchPoint, firstStep, lineThrough, linkSteps, moveNumber, pathTo, pointOf } from "./tree.js";
import { Walker } from "./walker.js";

/** @import { Assessment } from "./graph.js" */
/** @import { GameJson, Step } from "./tree.js" */

/**
 * @typedef {object} Entry
 * @property {GameJson} game
 * @property {string | null} players
 * @property {string} rule
 * @property {string} result
 * @property {Record<number, string[]>} rows The winning rows, by the place of the node that makes each.
 * @property {(number | null)[]} scores Each mover's own, along the main line.
 * @property {Assessment[]} [review] The start, and then each move of the main line.
 */

/** @type {Entry[]} */
const entries = JSON.parse(element("data").textContent ?? "");
const picker = /** @type {HTMLSelectElement} */ (element("games"));
const board = new Board();
const graph = new Graph((move) => show(mainMoves[move] ?? steps[0]));
const walker = new Walker(
  { controls: element("controls"), variations: element("variations"), moves: element("moves") },
  show,
);

let entry = entries[0];
/** All steps of the game on show. @type {Step[]} */
let steps = [];
/** The root, and then each move of the main line. @type {Step[]} */
let mainMoves = [];

/** @param {Step} step */
function show(step) {
  const row = pathTo(step).flatMap((each) => entry.rows[steps.indexOf(each)] ?? []);
  board.draw({ ...sceneAt(entry.game.size, step), row: [...new Set(row)] });
  walker.show(step, (each) => entry.review?.[mainMoves.indexOf(each)]?.mark);
  element("comment").textContent = step.content.comment ?? "";
  drawGraph(step);
}

/**
 * In a variation, the graph stays at the move from which that branched off.
 * @param {Step} step
 */
function drawGraph(step) {
  const move = moveNumber(branchPoint(step));
  if (entry.review) {
    graph.drawChances(entry.review, move);
    const when = branchPoint(step) === step ? "" : ` after move ${move}`;
    element("reading").textContent = `Black's winning chances${when}: ${percent(entry.review[move].chances)}`;
  } else {
    const colours = mainMoves.slice(1).map(({ content }) => content.move?.[0] ?? "black");
    graph.drawScores(
      colours.map((colour, index) => ({ colour, points: entry.scores[index] })),
      move,
    );
    element("reading").textContent = "Each side's own scores. Up is good for Black.";
  }
}

/** @param {number} index */
function openGame(index) {
  if (!entries[index]) return;
  entry = entries[index];
  steps = linkSteps(entry.game.nodes);
  mainMoves = [steps[0], ...lineThrough(steps[0]).filter(pointOf)];
  picker.selectedIndex = index;
  element("players").textContent = entry.players;
  element("summary").textContent = `${entry.result} (${entry.rule})`;
  element("chances").hidden = !entry.review && entry.scores.every((points) => points === null);
  const losingMove = entry.review?.findIndex(({ mark }) => mark === "losing move");
  show(mainMoves[losingMove ?? -1] ?? firstStep(entry.game, steps[0]));
}

function start() {
  for (const [index, { players, result }] of entries.entries()) {
    picker.add(new Option(`${index + 1}. ${players ? `${players}. ` : ""}${result}`));
  }
  picker.hidden = entries.length < 2;
  picker.addEventListener("change", () => openGame(picker.selectedIndex));
  document.addEventListener("keydown", (event) => {
    const offset = { "[": -1, "]": 1 }[event.key];
    if (offset && !isTaken(event)) openGame(picker.selectedIndex + offset);
  });
  board.svg.addEventListener("click", (event) => {
    const [point, here] = [board.pointUnder(event), walker.current()];
    const way = point && here.children.find((child) => pointOf(child) === point);
    if (way) show(way);
  });
  element("board").append(board.svg);
  element("chances").prepend(graph.svg);
  element("viewer").hidden = false;
  openGame(0);
}

if (entries.length > 0) start();
