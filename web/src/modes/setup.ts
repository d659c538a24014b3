// Sets up a position freely, as a draft that becomes a new game when it is done.

import { element } from "../../../assets/page/dom.js";
import type { Colour } from "../../../assets/page/tree.js";
import { choose, chosen, onClick } from "../controls.ts";
import { COLOURS, newGame, type Setup, setupAt } from "../game.ts";
import { newState } from "../state.ts";
import { replaceGame } from "../storage/autosave.ts";
import { type Mode, table } from "../table.ts";

function colourIn(group: string): Colour | undefined {
  return COLOURS.find((colour) => colour === chosen(group));
}

function draft(): Setup {
  return table.state.draft ?? setupAt(table.state.step);
}

function setDraft(next: Setup | undefined) {
  table.edit(() => Object.assign(table.state, { draft: next }));
  table.draw();
}

export const setup: Mode = {
  enter() {
    choose("setup-turn", draft().turn);
  },

  view() {
    const stones = COLOURS.flatMap((colour) => draft()[colour].map((point) => ({ point, colour })));
    return {
      status: "Set up a position",
      hand: colourIn("setup-tool") ?? "eraser",
      scene: { stones, newest: undefined, row: [], forbidden: [] },
      hidesRecord: true,
    };
  },

  pick(point) {
    const [before, tool] = [draft(), colourIn("setup-tool")];
    const [black, white] = COLOURS.map((colour) => {
      const others = before[colour].filter((other) => other !== point);
      return colour === tool && !before[colour].includes(point) ? [...others, point] : others;
    });
    setDraft({ ...before, black, white });
  },
};

element("setup-panel").addEventListener("change", () =>
  setDraft({ ...draft(), turn: colourIn("setup-turn") ?? "black" }),
);
onClick("setup", () => table.enter({ mode: "setup" }));
onClick("setup-clear", () => setDraft({ ...draft(), black: [], white: [] }));
onClick("setup-cancel", () => {
  setDraft(undefined);
  table.enter({ mode: "analyse" });
});
onClick("setup-done", () => {
  const { size, rule } = table.state.game.header;
  const game = newGame({ size, rule }, draft());
  replaceGame(newState(game, "Set-up"), { mode: "analyse", draft: undefined });
});
