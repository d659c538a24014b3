// The course of a game: a review's winning chances, or the scores that two engines reported.

import { shape } from "./dom.js";

/** @import { Colour } from "./tree.js" */

/**
 * Black's winning chances after a move, and what was wrong with that move.
 * @typedef {{chances: number, mark?: string | null}} Assessment
 */

const GRAPH = { width: 400, height: 110, inset: 7 };
/** The score that is drawn half way from the middle to the edge. Engines' scales differ, so there is no edge score. */
const HALF_WAY_POINTS = 300;
/** A click within this many pixels of a mark picks it. In a long game, moves are far closer than a finger is wide. */
const MARK_REACH = 20;

/**
 * The class that gives a mark its colour.
 * @param {string} mark
 */
export function markClass(mark) {
  return mark.replace(" ", "-");
}

export class Graph {
  #moves = 1;
  /** @type {{move: number, mark: string, cx: number, cy: number}[]} */
  #marks = [];
  svg = shape("svg", {
    class: "graph",
    viewBox: `0 0 ${GRAPH.width} ${GRAPH.height}`,
    "aria-hidden": "true",
  });

  /** @param {(move: number) => void} onPick */
  constructor(onPick) {
    this.svg.addEventListener("click", (event) => {
      const { left, top, width } = this.svg.getBoundingClientRect();
      const scale = width / GRAPH.width;
      const [x, y] = [(event.clientX - left) / scale, (event.clientY - top) / scale];
      const [nearest] = this.#marks
        .map(({ move, cx, cy }) => ({ move, pixels: scale * Math.hypot(cx - x, cy - y) }))
        .filter(({ pixels }) => pixels <= MARK_REACH)
        .sort((one, other) => one.pixels - other.pixels);
      const move = nearest?.move ?? Math.round((x - this.#x(0)) / (this.#x(1) - this.#x(0)));
      onPick(Math.min(Math.max(move, 0), this.#moves));
    });
  }

  /**
   * @param {Assessment[]} review The start, and then each move.
   * @param {number} current
   */
  drawChances(review, current) {
    this.#moves = Math.max(review.length - 1, 1);
    const { width, height } = GRAPH;
    const ys = review.map(({ chances }) => this.#y(chances));
    const curve = ys.map((y, move) => `${this.#x(move)},${y}`).join(" ");
    const points = `0,${height} 0,${ys[0]} ${curve} ${width},${ys.at(-1)} ${width},${height}`;
    this.#marks = review.flatMap(({ mark }, move) =>
      mark ? { move, mark, cx: this.#x(move), cy: ys[move] } : [],
    );
    const marks = this.#marks.map(({ mark, cx, cy }) =>
      shape("circle", { class: `mark ${markClass(mark)}`, cx, cy, r: 4.5 }),
    );
    this.svg.replaceChildren(shape("polygon", { points }), ...this.#guides(current), ...marks);
  }

  /**
   * @param {{colour: Colour, points: number | null}[]} scores Each mover's own.
   * @param {number} current
   */
  drawScores(scores, current) {
    [this.#moves, this.#marks] = [Math.max(scores.length, 1), []];
    const curves = ["white", "black"].map((side) => {
      const places = scores.flatMap(({ colour, points }, index) => {
        if (colour !== side || points === null) return [];
        const lead = (colour === "black" ? points : -points) / (Math.abs(points) + HALF_WAY_POINTS);
        return { cx: this.#x(index + 1), cy: this.#y((1 + lead) / 2) };
      });
      const line = shape("polyline", { points: places.map(({ cx, cy }) => `${cx},${cy}`).join(" ") });
      return shape(
        "g",
        { class: side },
        line,
        ...places.map((place) => shape("circle", { ...place, r: 2.5 })),
      );
    });
    this.svg.replaceChildren(...this.#guides(current), ...curves);
  }

  /** @param {number} move */
  #x(move) {
    return GRAPH.inset + (move / this.#moves) * (GRAPH.width - 2 * GRAPH.inset);
  }

  /** @param {number} share From 0 when White has won to 1 when Black has. */
  #y(share) {
    return GRAPH.inset + (1 - share) * (GRAPH.height - 2 * GRAPH.inset);
  }

  /** @param {number} current */
  #guides(current) {
    return [
      shape("path", { class: "even", d: `M0 ${this.#y(0.5)}H${GRAPH.width}` }),
      shape("path", { class: "current", d: `M${this.#x(current)} 0V${GRAPH.height}` }),
    ];
  }
}
