// The board of both the replay page and the browser app. It draws what it is told, and viewer.css colours it.

import { shape } from "./dom.js";
import { branchesAt, opponent, pointOf, stonesAt } from "./tree.js";

/** @import { Colour, Step, Stone } from "./tree.js" */

/**
 * @typedef {{point: string, text: string, kind: string}} Label Its kind is a class in viewer.css.
 * @typedef {object} Scene
 * @property {string} size As in `15` or `20x8`.
 * @property {Stone[]} stones
 * @property {string} [newest]
 * @property {string[]} [row] The winning row.
 * @property {string[]} [forbidden]
 * @property {Label[]} [labels] A second one on a point stands aside from the first.
 * @property {Stone[]} [preview] Stones that are not played. They hide the labels and the other stones' numbers.
 */

/** The distance between lines. */
const PITCH = 40;
/** Room outside the grid: for half a stone, and on two sides also for the coordinates. */
const MARGIN = { plain: 30, lettered: 48 };
const COLUMNS = "abcdefghijklmnopqrstuvwxyz";
const SHADES = { black: ["#55585f", "#131417"], white: ["#ffffff", "#dcd9d0"] };

/**
 * The stones of `step`, with a letter on each way to go on if the line branches.
 * @param {string} size
 * @param {Step} step
 * @returns {Scene}
 */
export function sceneAt(size, step) {
  const ways = branchesAt(step).slice(0, COLUMNS.length);
  const labels = ways.flatMap((way, index) => {
    const point = pointOf(way);
    return point ? { point, text: COLUMNS[index].toUpperCase(), kind: "variation" } : [];
  });
  return { size, stones: stonesAt(step), newest: pointOf(step), labels };
}

/**
 * The moves of a line as numbered stones.
 * @param {string[]} points
 * @param {Colour} first
 * @returns {Stone[]}
 */
export function previewOf(points, first) {
  return points.map((point, index) => ({
    point,
    colour: index % 2 ? opponent(first) : first,
    number: index + 1,
  }));
}

export class Board {
  #size = "";
  #width = 0;
  #height = 0;
  #grid = shape("g", { class: "grid", "aria-hidden": "true" });
  #content = shape("g", { "aria-hidden": "true" });
  #aim = shape("g", {});
  svg = /** @type {SVGSVGElement} */ (
    shape("svg", { class: "board" }, shading(), this.#grid, this.#content, this.#aim)
  );

  /** @param {Scene} scene */
  draw({ size, stones, newest, row = [], forbidden = [], labels = [], preview = [] }) {
    if (size !== this.#size) this.#resize(size);
    const isPlain = preview.length === 0;
    const cross = { d: "M-7-7L7 7M-7 7L7-7" };
    this.#content.replaceChildren(
      ...stones.map((stone) => this.#stone(isPlain ? stone : { ...stone, number: undefined }, "stone")),
      ...preview.map((stone) => this.#stone(stone, "preview")),
      ...(newest && isPlain ? [this.#at(newest, "newest", shape("circle", { r: 17.5 }))] : []),
      ...row.map((point) => this.#at(point, "winning", shape("circle", { r: 17.5 }))),
      ...(isPlain ? forbidden : []).map((point) => this.#at(point, "forbidden", shape("path", cross))),
      ...(isPlain ? labels : []).map(({ point, text, kind }, index) => {
        const isSecond = labels.findIndex((other) => other.point === point) < index;
        return this.#disc(point, `label ${kind}${isSecond ? " aside" : ""}`, text);
      }),
    );
  }

  /**
   * Shows where a stone would go, with `colour` if one may go there. With no point, it shows nothing.
   * @param {string} [point]
   * @param {Colour} [colour]
   */
  aim(point, colour, hasGuides = false) {
    const shapes = [];
    if (point && hasGuides) {
      const [x, y] = this.#place(point).map((line) => line * PITCH);
      const d = `M${x} 0V${(this.#height - 1) * PITCH}M0 ${y}H${(this.#width - 1) * PITCH}`;
      const frame = shape("rect", { x: -20, y: -20, width: 40, height: 40, rx: 7 });
      shapes.push(shape("path", { class: "guides", d }), this.#at(point, "cursor", frame));
    }
    if (point && colour) shapes.push(this.#stone({ point, colour }, "ghost"));
    this.#aim.replaceChildren(...shapes);
  }

  /**
   * The point under a pointer, if it is over the grid.
   * @param {MouseEvent} event
   */
  pointUnder({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.svg.getScreenCTM()?.inverse());
    return this.#name(Math.round(x / PITCH), Math.round(y / PITCH));
  }

  /**
   * The point so far to the right of and below `point`, if the board has one.
   * @param {string} point
   * @param {[right: number, down: number]} offset
   */
  beside(point, [right, down]) {
    const [x, y] = this.#place(point);
    return this.#name(x + right, y + down);
  }

  centre() {
    return this.#name(this.#width >> 1, this.#height >> 1);
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #name(x, y) {
    const isInside = x >= 0 && x < this.#width && y >= 0 && y < this.#height;
    return isInside ? `${COLUMNS[x]}${this.#height - y}` : undefined;
  }

  /** @param {string} point */
  #place(point) {
    return [COLUMNS.indexOf(point[0]), this.#height - Number(point.slice(1))];
  }

  /**
   * @param {string} point
   * @param {string} className
   * @param {Node[]} shapes
   */
  #at(point, className, ...shapes) {
    const [x, y] = this.#place(point);
    const transform = `translate(${x * PITCH} ${y * PITCH})`;
    return shape("g", { class: className, "data-point": point, transform }, ...shapes);
  }

  /**
   * @param {string} point
   * @param {string} className
   * @param {string} text
   */
  #disc(point, className, text) {
    const caption = shape("text", { dy: ".35em", class: text.length > 2 ? "long" : "" }, text);
    return this.#at(point, className, shape("circle", { r: 18.5 }), caption);
  }

  /**
   * @param {Stone} stone
   * @param {string} kind
   */
  #stone({ point, colour, number }, kind) {
    return this.#disc(point, `${kind} ${colour}`, String(number ?? ""));
  }

  /** @param {string} size */
  #resize(size) {
    const [width, height = width] = size.split("x").map(Number);
    [this.#size, this.#width, this.#height] = [size, width, height];
    const [right, bottom] = [(width - 1) * PITCH, (height - 1) * PITCH];
    const margins = MARGIN.plain + MARGIN.lettered;
    const wood = { x: -MARGIN.lettered, y: -MARGIN.plain, width: right + margins, height: bottom + margins };
    this.svg.setAttribute("viewBox", Object.values(wood).join(" "));
    const [xs, ys] = [width, height].map((length) => Array.from({ length }, (_, line) => line * PITCH));
    const lines = [...xs.map((x) => `M${x} 0V${bottom}`), ...ys.map((y) => `M0 ${y}H${right}`)];
    this.#grid.replaceChildren(
      shape("rect", { ...wood, rx: 10 }),
      shape("path", { d: lines.join("") }),
      ...xs.map((x, column) => shape("text", { x, y: bottom + 37 }, COLUMNS[column])),
      ...ys.map((y, row) => shape("text", { x: -34, y, dy: ".35em" }, String(height - row))),
      ...stars(width, height).map(([x, y]) => shape("circle", { cx: x * PITCH, cy: y * PITCH, r: 3.5 })),
    );
    this.aim();
  }
}

function shading() {
  const gradients = Object.entries(SHADES).map(([colour, shades]) => {
    const stops = shades.map((shade, offset) => shape("stop", { offset, "stop-color": shade }));
    return shape("radialGradient", { id: `${colour}-stone`, cx: 0.35, cy: 0.3, r: 0.75 }, ...stops);
  });
  return shape("defs", {}, ...gradients);
}

/**
 * The dots that guide the eye: the fourth point in from each corner, and the very centre.
 * @param {number} width
 * @param {number} height
 */
function stars(width, height) {
  const corners = [3, width - 4].flatMap((x) => [3, height - 4].map((y) => [x, y]));
  const centre = width % 2 && height % 2 ? [[width >> 1, height >> 1]] : [];
  return Math.min(width, height) >= 11 ? [...corners, ...centre] : centre;
}
