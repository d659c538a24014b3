// Picks a point on the board: by a click, by two taps, or with the arrow keys.

import type { Board, Scene } from "../../assets/page/board.js";
import { element } from "../../assets/page/dom.js";
import { onClick, reveal, say } from "./controls.ts";
import type { View } from "./table.ts";

type Device = "mouse" | "touch" | "keys";

const OFFSETS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export class Aim {
  #board: Board;
  #onPick: (point: string) => void;
  #point: string | undefined;
  #device: Device = "mouse";
  #scene: Scene | undefined;
  #hand: View["hand"];

  constructor(board: Board, onPick: (point: string) => void) {
    [this.#board, this.#onPick] = [board, onPick];
    const host = element("board");
    const deviceOf = (event: PointerEvent) => (event.pointerType === "touch" ? "touch" : "mouse");
    let pressedBy: Device = "mouse";
    host.addEventListener("pointerdown", (event) => {
      pressedBy = deviceOf(event);
    });
    host.addEventListener("pointermove", (event) => {
      if (deviceOf(event) === "mouse") this.#move(board.pointUnder(event), "mouse");
    });
    host.addEventListener("pointerleave", () => this.#device === "mouse" && this.#move(undefined, "mouse"));
    // The board takes the focus only from Tab, so that after a click the arrow keys still walk the game.
    host.addEventListener("mousedown", (event) => {
      event.preventDefault();
      (document.activeElement as HTMLElement | null)?.blur();
    });
    host.addEventListener("click", (event) => {
      const point = board.pointUnder(event);
      const isSure = pressedBy === "mouse" ? event.detail < 2 : point === this.#point;
      this.#move(point, pressedBy);
      if (isSure) this.#pick();
    });
    host.addEventListener("focus", () => this.#move(this.#scene?.newest ?? board.centre(), "keys"));
    host.addEventListener("blur", () => this.#move(undefined, "keys"));
    host.addEventListener("keydown", (event) => this.#press(event));
    onClick("confirm", () => this.#pick());
  }

  /** A tap was meant for the position that it saw. */
  forgetTap() {
    if (this.#device === "touch") this.#point = undefined;
  }

  /** Takes note of what has been drawn. */
  update(scene: Scene, hand: View["hand"]) {
    if (scene.size !== this.#scene?.size) this.#point = undefined;
    [this.#scene, this.#hand] = [scene, hand];
    this.#move(this.#point, this.#device);
  }

  #press(event: KeyboardEvent) {
    const [offset, point] = [OFFSETS[event.key], this.#point ?? this.#board.centre()];
    if (!point || event.altKey || event.ctrlKey || event.metaKey) return;
    if (offset) this.#move(this.#board.beside(point, offset) ?? point, "keys");
    else if (event.key === "Enter" || event.key === " ") this.#pick();
    else if (event.key === "Escape") element("board").blur();
    else return;
    event.preventDefault();
  }

  #pick() {
    const point = this.#point;
    if (this.#device === "touch") this.#move(undefined, "touch");
    if (point) this.#onPick(point);
  }

  #move(point: string | undefined, device: Device) {
    const hand = this.#hand;
    const stone = this.#scene?.stones.find((each) => each.point === point);
    [this.#point, this.#device] = [device === "touch" && !hand ? undefined : point, device];
    this.#board.aim(this.#point, stone || hand === "eraser" ? undefined : hand, device !== "mouse");
    reveal("confirm", device === "touch" && this.#point);
    say("confirm", `${hand === "eraser" ? "Clear" : "Place"} ${point}`);
    const content =
      stone?.colour ?? (point && this.#scene?.forbidden?.includes(point) ? "forbidden" : "empty");
    say("cursor", device === "keys" && point ? `${point}, ${content}` : "");
  }
}
