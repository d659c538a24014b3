// Sets up a position freely. The game is left alone until that is done.

import { element } from "../../../assets/page/dom.js";
import { type Colour, stonesAt } from "../../../assets/page/tree.js";
import { choose, chosen, onClick } from "../controls.ts";
import { COLOURS, newGame } from "../game.ts";
import { setAside } from "../storage.ts";
import { type Mode, table } from "../table.ts";

let stones = new Map<string, Colour>();

function colourIn(group: string): Colour | undefined {
  return COLOURS.find((colour) => colour === chosen(group));
}

export const setup: Mode = {
  enter() {
    stones = new Map(stonesAt(table.state.step).map(({ point, colour }) => [point, colour]));
    choose("setup-turn", table.turn);
  },

  view() {
    const draft = [...stones].map(([point, colour]) => ({ point, colour }));
    const scene = { stones: draft, newest: undefined, row: [], forbidden: [], labels: [] };
    return {
      status: "Set up a position",
      hand: colourIn("setup-tool") ?? "eraser",
      scene,
      hidesRecord: true,
    };
  },

  pick(point) {
    const colour = colourIn("setup-tool");
    if (colour && stones.get(point) !== colour) stones.set(point, colour);
    else stones.delete(point);
    table.draw();
  },
};

element("setup-panel").addEventListener("change", () => table.draw());
onClick("setup", () => table.enter({ mode: "setup" }));
onClick("setup-cancel", () => table.enter({ mode: "analyse" }));
onClick("setup-clear", () => {
  stones.clear();
  table.draw();
});
onClick("setup-done", () => {
  const { size, rule } = table.state.game.header;
  const [black, white] = COLOURS.map((colour) =>
    [...stones.keys()].filter((point) => stones.get(point) === colour),
  );
  const game = newGame({ size, rule }, { black, white, turn: colourIn("setup-turn") ?? "black" });
  setAside();
  table.enter({ game, step: game.root, mode: "analyse" });
});
