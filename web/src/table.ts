// What is on the table: the game, the place in it, and the one task that the engine has there.

import type { Scene } from "../../assets/page/board.js";
import { capital } from "../../assets/page/dom.js";
import { type Colour, isOnMainLine, type Step, stonesAt, turnAt } from "../../assets/page/tree.js";
import { DEFAULT_RULE, judge, type Ruling, type Seat } from "./engine/rules.ts";
import type { Question } from "./engine/searches.ts";
import { follow, type Game, lastKept, lastStep, newGame } from "./game.ts";
import { complain, inform } from "./notice.ts";

export const MODE_NAMES = ["play", "analyse", "prove", "review", "setup"] as const;
export type ModeName = (typeof MODE_NAMES)[number];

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
}

/** A game against the engine. */
export interface Match {
  human: Colour;
  level: number;
  seconds: number;
  /** Where it stands, whatever is looked at meanwhile. */
  at: Step;
  opening?: Opening;
}

/** The start of a match under an opening rule. Its stones are in the game's tree too. */
export interface Opening {
  rule: string;
  /** The person's. */
  seat: Seat;
  actions: { word: string; isPersons: boolean }[];
  /** How many of the actions lead to what is on show. The rest have been undone. */
  taken: number;
  /** The person's colour after the last action, if that ends the opening. */
  colour?: Colour;
}

/** A forced win that is played out from `start`: by the person in a puzzle, and otherwise by the proof. */
export interface Drill {
  isPuzzle: boolean;
  start: Step;
}

export interface State {
  game: Game;
  step: Step;
  mode: ModeName;
  match?: Match;
  drill?: Drill;
}

/** `enter` and `arrive` are as in a `Mode`. `edit` is a change to the game alone, and `draw` one to what is shown. */
type Happening = "enter" | "arrive" | "edit" | "draw";

export function firstState(): State {
  const game = newGame({ size: "15", rule: DEFAULT_RULE });
  return { game, step: game.root, mode: "analyse" };
}

class Table {
  state = firstState();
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
    const cause = outcome ? foul && `${foul} is forbidden` : reason;
    return (result === "draw" ? "Draw" : `${capital(result)} wins`) + (cause ? `: ${cause}` : "");
  }

  on(happening: Happening, listener: () => void) {
    this.#events.addEventListener(happening, listener);
  }

  draw() {
    this.#announce("draw");
  }

  /** Changes the mode, or the whole game. */
  enter(change: Partial<State>) {
    this.state = change.game ? { ...firstState(), ...change } : { ...this.state, ...change };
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

  /** Every change to the game goes through here. A result lasts as long as the main line leads to it. */
  edit<Result>(change: (game: Game) => Result): Result {
    const { game } = this.state;
    const end = lastStep(game);
    const result = change(game);
    if (lastKept(end) !== end || !isOnMainLine(end)) {
      game.header = { ...game.header, result: undefined, reason: undefined };
    }
    game.json = undefined;
    this.#announce("edit");
    return result;
  }

  /** May the side to move play there? A forbidden point is explained. */
  allows(point: string): boolean {
    const isForbidden = this.turn === "black" && this.ruling.forbidden?.includes(point);
    if (isForbidden) inform(`${point} is forbidden to Black.`);
    return !isForbidden && !!this.mover && stonesAt(this.state.step).every((stone) => stone.point !== point);
  }

  /** Adds `points` as a line, and goes to the first of them. */
  play(points: string[], from = this.state.step) {
    this.edit(() => points.reduce(follow, from));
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
