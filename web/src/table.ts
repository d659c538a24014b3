// What is on the table: the game, the place in it, and the one task that the engine has there.

import type { Scene } from "../../assets/page/board.js";
import { capital } from "../../assets/page/dom.js";
import { type Colour, type Step, stonesAt, turnAt } from "../../assets/page/tree.js";
import { foulAt, judge, type Ruling } from "./engine/rules.ts";
import type { Question } from "./engine/searches.ts";
import { firstGame, follow, type Game, lastStep, tryMove } from "./game.ts";
import { complain, inform } from "./notice.ts";
import { newState, type State } from "./state.ts";

/** One way to use the board, with a panel of its own. */
export interface Mode {
  /** The mode has been chosen, or has been given another game. */
  enter?(): void;
  /** The position has changed. */
  arrive?(): void;
  /** Brings the panel up to date, and says what else to show. */
  view(): View;
  pick(point: string): void;
}

export interface View {
  status: string;
  /** The colour that a click on the board puts down, if it does anything. */
  hand?: Colour | "eraser";
  scene?: Partial<Scene>;
  hidesRecord?: boolean;
  /** Black's name and White's, where they are not those of the game's end. */
  names?: [string?, string?];
}

/** `enter` and `arrive` are as in a `Mode`. `edit` is a change to the game alone, and `draw` one to what is shown. */
type Happening = "enter" | "arrive" | "edit" | "draw";

class Table {
  state = newState(firstGame(), "");
  /** It is empty until `judged` is settled. */
  ruling: Ruling = {};
  judged: Promise<void> = Promise.resolve();
  isJudging = false;
  #task: AbortController | undefined;
  #events = new EventTarget();

  get isBusy(): boolean {
    return this.#task !== undefined;
  }

  get turn(): Colour {
    return turnAt(this.state.step);
  }

  /** The side to move, unless the game is over on the board. */
  get mover(): Colour | undefined {
    return this.ruling.outcome ? undefined : this.turn;
  }

  /** The result that the record states, if this is its last position. */
  get statedResult(): Ruling["outcome"] {
    const { game, step } = this.state;
    return step === lastStep(game) ? game.header.result : undefined;
  }

  /** How the game stands, in words. */
  get standing(): string {
    const [{ outcome, foul }, { reason }] = [this.ruling, this.state.game.header];
    const result = outcome ?? this.statedResult;
    if (!result) return `${capital(this.turn)} to move`;
    const cause = outcome ? foul : reason;
    return (result === "draw" ? "Draw" : `${capital(result)} wins`) + (cause ? `: ${cause}` : "");
  }

  on(happening: Happening, listener: () => void) {
    this.#events.addEventListener(happening, listener);
  }

  draw() {
    this.#announce("draw");
  }

  /** Changes the mode, or the whole game. */
  enter(change: State | Partial<Pick<State, "step" | "mode" | "drill">>) {
    this.state = "slot" in change ? change : { ...this.state, ...change };
    this.#announce("enter");
    this.go(this.state.step);
  }

  go(step: Step) {
    this.#cancel();
    [this.state.step, this.ruling, this.isJudging] = [step, {}, true];
    const judged = judge(this.state.game, step).then((ruling) => {
      if (this.judged !== judged) return;
      [this.ruling, this.isJudging] = [ruling, false];
      this.draw();
    }, complain("The position cannot be judged"));
    this.judged = judged;
    this.#announce("arrive");
    this.draw();
  }

  /** Every change to the game, its match or its set-up in progress goes through here. */
  edit<Result>(change: (game: Game) => Result): Result {
    const { game } = this.state;
    const result = change(game);
    game.json = undefined;
    this.state.slot.hasUnsavedEdit = true;
    this.#announce("edit");
    return result;
  }

  /** May the side to move play there? A forbidden point is explained. */
  allows(point: string): boolean {
    const { game, step } = this.state;
    const isForbidden = this.turn === "black" && this.ruling.forbidden?.includes(point);
    if (isForbidden)
      foulAt(game, step, point).then((foul) => inform(`${foul}.`), complain(`${point} is forbidden`));
    return !isForbidden && !!this.mover && stonesAt(step).every((stone) => stone.point !== point);
  }

  /** Tries `points` as a variation, and goes to the first of them. */
  explore(points: string[], from = this.state.step) {
    this.edit((game) => points.reduce((step, point) => tryMove(game, step, point), from));
    this.go(follow(from, points[0]));
  }

  /** Sets the engine to work here, once the position is judged. It ends with a stop, another task or a move. */
  start(task: (question: Question) => Promise<void>) {
    this.#cancel();
    const own = new AbortController();
    const question = { game: this.state.game, step: this.state.step, signal: own.signal };
    this.#task = own;
    this.judged
      .then(() => (own.signal.aborted ? undefined : task(question)))
      .catch((error) => own.signal.aborted || complain("The search failed")(error))
      .finally(() => this.#task === own && this.stop());
    this.draw();
  }

  stop() {
    this.#cancel();
    this.draw();
  }

  #cancel() {
    this.#task?.abort();
    this.#task = undefined;
  }

  #announce(happening: Happening) {
    this.#events.dispatchEvent(new Event(happening));
  }
}

export const table = new Table();
