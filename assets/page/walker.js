// Walks a game's tree: four buttons, their keys, the moves of the line on show, and the variations.

import { button, isTaken, make, refill, shape } from "./dom.js";
import { markClass } from "./graph.js";
import { branchesAt, branchPoint, lineThrough, moveNumber, pointOf } from "./tree.js";

/** @import { Step } from "./tree.js" */

/** How many moves of a variation its button names. */
const MOVES_NAMED = 4;

/** @param {Step} step */
function nameOf({ content }) {
  return content.move?.[1] ?? (content.setup ? "set-up" : "note");
}

/** @param {number} ms */
function duration(ms) {
  return ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`;
}

export class Walker {
  /** The line on show. It stays while the walk goes back, so that forward retraces a variation. @type {Step[]} */
  line = [];
  #place = 0;
  #hosts;
  #onGo;
  #counter = make("output", "counter");
  #controls = [
    this.#control("Start", "Home", "M6 6v12M18 6l-7 6 7 6", () => this.line[0]),
    this.#control("Back", "ArrowLeft", "M15 6l-7 6 7 6", () => this.line[this.#place - 1]),
    this.#control("Forward", "ArrowRight", "M9 6l7 6-7 6", () => this.line[this.#place + 1]),
    this.#control("End", "End", "M18 6v12M6 6l7 6-7 6", () => this.line.at(-1)),
  ];

  /**
   * @param {{controls: HTMLElement, variations: HTMLElement, moves: HTMLElement}} hosts
   * @param {(step: Step) => void} onGo It should call `show`.
   */
  constructor(hosts, onGo) {
    this.#hosts = hosts;
    this.#onGo = onGo;
    hosts.controls.prepend(...this.#controls.map(({ control }) => control), this.#counter);
    new ResizeObserver(() => this.#centreCurrent()).observe(hosts.moves);
    const keys = [
      ...this.#controls,
      { key: "ArrowUp", target: () => this.#sibling(-1) },
      { key: "ArrowDown", target: () => this.#sibling(1) },
    ];
    document.addEventListener("keydown", (event) => {
      const binding = keys.find(({ key }) => key === event.key);
      if (!binding || isTaken(event) || hosts.moves.closest("[hidden]")) return;
      const step = binding.target();
      // With no variation to go to, up and down still scroll the page.
      if (step || "control" in binding) event.preventDefault();
      if (step) onGo(step);
    });
  }

  /** Forward will follow the main line again, and not the variation that was last on show. */
  forgetVariation() {
    this.line = [];
  }

  current() {
    return this.line[this.#place];
  }

  /**
   * @param {Step} step
   * @param {(step: Step) => string | null | undefined} markOf What a review found wrong with a move.
   */
  show(step, markOf) {
    const isIntact = this.line.every((each) => !each.parent || each.parent.children.includes(each));
    this.line = lineThrough(isIntact && this.line.includes(step) ? this.line[this.line.length - 1] : step);
    this.#place = this.line.indexOf(step);
    for (const { control, target } of this.#controls)
      control.ariaDisabled = String((target() ?? step) === step);
    const { move, ms } = step.content;
    const played = move ? `: ${move[1]}${ms === undefined ? "" : `, ${duration(ms)}`}` : "";
    this.#counter.textContent = `Move ${moveNumber(step)} of ${this.line.filter(pointOf).length}${played}`;
    this.#listVariations(step);
    this.#listMoves(step, markOf);
  }

  /**
   * @param {string} name
   * @param {string} key
   * @param {string} icon
   * @param {() => Step | undefined} target
   */
  #control(name, key, icon, target) {
    const control = button("", () => this.#onGo(target() ?? this.current()), "icon");
    control.append(shape("svg", { viewBox: "0 0 24 24" }, shape("path", { d: icon })));
    Object.assign(control, { ariaLabel: name, title: `${name} (${key.replace("Arrow", "")} key)` });
    return { control, key, target };
  }

  /** @param {number} offset */
  #sibling(offset) {
    const step = this.current();
    return step?.parent?.children[step.parent.children.indexOf(step) + offset];
  }

  /** @param {Step} step */
  #listVariations(step) {
    const others = step.parent?.children.filter((other) => other !== step) ?? [];
    const groups = { Instead: others, Next: branchesAt(step) };
    const rows = Object.entries(groups).flatMap(([heading, ways]) => {
      const choices = ways.map((way) => {
        const line = lineThrough(way);
        const rest = line.slice(line.indexOf(way));
        const names = rest.slice(0, MOVES_NAMED).map(nameOf).join(" ");
        return button(rest.length > MOVES_NAMED ? `${names} …` : names, () => this.#onGo(way));
      });
      return ways.length > 0 ? make("div", "", make("span", "quiet", heading), ...choices) : [];
    });
    refill(this.#hosts.variations, rows);
  }

  /**
   * @param {Step} current
   * @param {(step: Step) => string | null | undefined} markOf
   */
  #listMoves(current, markOf) {
    let number = 0;
    const fork = this.line.indexOf(branchPoint(this.line[this.line.length - 1]));
    const items = this.line.slice(1).map((step, index) => {
      const mark = markOf(step);
      const sign = mark ? ({ inaccuracy: "?!", "losing move": "??" }[mark] ?? "?") : "";
      const choice = button(nameOf(step) + sign, () => this.#onGo(step), mark ? markClass(mark) : "");
      if (pointOf(step)) choice.prepend(make("span", "number", `${++number}.`), " ");
      if (mark) choice.title = mark;
      choice.classList.toggle("fork", branchesAt(this.line[index]).length > 0);
      choice.classList.toggle("tried", index >= fork);
      choice.ariaCurrent = String(step === current);
      // The arrow keys walk the list, so it is one stop for Tab.
      choice.tabIndex = step === current ? 0 : -1;
      return make("li", "", choice);
    });
    const list = this.#hosts.moves;
    const hadFocus = list.contains(document.activeElement);
    list.replaceChildren(...items);
    const item = items[this.#place - 1];
    if (hadFocus) item?.querySelector("button")?.focus({ preventScroll: true });
    this.#centreCurrent();
  }

  /** Unlike scrollIntoView, this leaves the page itself where it is. */
  #centreCurrent() {
    const list = this.#hosts.moves;
    const item = /** @type {HTMLElement | undefined} */ (list.children[this.#place - 1]);
    list.scrollTop = item ? item.offsetTop - (list.clientHeight - item.offsetHeight) / 2 : 0;
  }
}
