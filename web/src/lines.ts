// Buttons for lines of play. Pointing at one shows its stones on the board.

import { previewOf, type Scene, sceneAt } from "../../assets/page/board.js";
import { make } from "../../assets/page/dom.js";
import { type Step, turnAt } from "../../assets/page/tree.js";
import { table } from "./table.ts";

let pointed: LineButton | undefined;
let isTapped = false;

/** Between a finger's two taps, the lines must stay as they are. */
export function isLineHeld(): boolean {
  return pointed !== undefined && isTapped;
}

function point(line: LineButton | undefined, byTap = false) {
  isTapped = byTap;
  if (pointed === line) return;
  pointed?.element.classList.remove("pointed");
  pointed = line;
  pointed?.element.classList.add("pointed");
  table.draw();
}

export class LineButton {
  readonly element = make("button", "line");
  from = table.state.step;
  moves: string[] = [];
  #heading = make("strong", "");
  #figure = make("span", "figure");
  #rest = make("span", "rest");

  /** A click plays the first `kept` moves into the game. A finger cannot point, so its first tap only shows them. */
  constructor(host: HTMLElement, kept = Infinity) {
    const { element } = this;
    let isFirstTap = false;
    element.append(this.#heading, this.#figure, this.#rest);
    element.addEventListener("pointermove", (event) => event.pointerType === "touch" || point(this));
    element.addEventListener("pointerleave", (event) => event.pointerType === "touch" || point(undefined));
    element.addEventListener("focus", () => element.matches(":focus-visible") && point(this, isTapped));
    element.addEventListener("blur", () => pointed === this && point(undefined));
    element.addEventListener("pointerdown", (event) => {
      isFirstTap = event.pointerType === "touch" && pointed !== this;
    });
    element.addEventListener("click", () => {
      if (isFirstTap) point(this, true);
      else if (this.moves.length > 0) table.explore(this.moves.slice(0, kept), this.from);
      isFirstTap = false;
    });
    host.append(element);
  }

  /** With no moves it is blank, but keeps its place and the keyboard's focus. */
  show(from: Step, moves: string[], figure = "") {
    [this.from, this.moves] = [from, moves];
    this.#heading.textContent = moves[0] ?? "";
    this.#figure.textContent = figure;
    this.#rest.textContent = moves.slice(1).join(" ");
    this.element.ariaDisabled = String(moves.length === 0);
  }
}

/** The board with the line that is pointed at, if one is. */
export function pointedScene(): Scene | undefined {
  if (!pointed?.moves.length) return undefined;
  const { from, moves } = pointed;
  return { ...sceneAt(table.state.game.header.size, from), preview: previewOf(moves, turnAt(from)) };
}

table.on("arrive", () => point(undefined));
document.addEventListener("pointerdown", ({ target }) => {
  if (!pointed?.element.contains(target as Node)) point(undefined);
});
