// The list of the games that the browser keeps.

import { button, element, make, refill } from "../../../assets/page/dom.js";
import { reveal } from "../controls.ts";
import { firstGame } from "../game.ts";
import { complain } from "../notice.ts";
import { saved } from "../storage/autosave.ts";
import { list, remove } from "../storage/database.ts";
import type { Entry } from "../storage/entry.ts";
import { table } from "../table.ts";
import { startMatch } from "./new-game.ts";

async function discard(id: string) {
  if (id === table.state.slot.id) startMatch(firstGame());
  await saved();
  await remove(id);
}

function rowOf({ id, title, summary, date }: Entry, onOpen: (id: string) => void): HTMLElement {
  const row = make("li", "");
  const open = button("", () => onOpen(id), "game");
  open.append(make("bdi", "", title), make("span", "quiet", [summary, date].filter(Boolean).join(" · ")));
  open.ariaCurrent = String(id === table.state.slot.id);
  const showGame = () => refill(row, [open, button("Remove", ask)]);
  const confirmed = () =>
    discard(id).then(
      () => refill(row, [make("span", "game quiet", "Removed")]),
      complain("The game cannot be removed"),
    );
  // Keep takes the place of Remove, so that a second click there does no harm.
  const ask = () =>
    refill(row, [
      make("bdi", "game", title),
      button("Remove for good", confirmed, "danger"),
      button("Keep", showGame),
    ]);
  showGame();
  return row;
}

export async function listGames(onOpen: (id: string) => void) {
  reveal("games", false);
  await saved();
  // A browser that forbids storage has no games.
  const entries = (await list().catch(() => [])).filter(({ isBlank }) => !isBlank);
  element("game-list").replaceChildren(...entries.map((entry) => rowOf(entry, onOpen)));
  reveal("games", entries.length > 0);
}
