// Opens games: from a file, from pasted text, from a link, and from those that the browser keeps.

import { element } from "../../../assets/page/dom.js";
import { firstStep } from "../../../assets/page/tree.js";
import { resolve } from "../address-bar.ts";
import { dialogOf, field, onClick, reveal, say } from "../controls.ts";
import { readBytes, readFile } from "../engine/files.ts";
import type { Game } from "../game.ts";
import { addressIn } from "../link.ts";
import { complain, dismiss, warn } from "../notice.ts";
import { Problem } from "../problem.ts";
import { newSlot, type Slot, type State } from "../state.ts";
import { replaceGame, saved } from "../storage/autosave.ts";
import { load, loadTree } from "../storage/database.ts";
import { table } from "../table.ts";
import { listGames } from "./game-list.ts";

const MOST_WARNINGS = 3;

interface Found {
  state: State | undefined;
  warnings?: string[];
}

/** A small file may overtake a large one, and the one that was asked for last must stay. */
let latest = 0;

const dialog = dialogOf("open", () => {
  listGames((id) => open("That game", async () => ({ state: await load(id) })));
});

async function open(name: string, find: () => Promise<Found>) {
  const turn = ++latest;
  try {
    await saved();
    const { state, warnings = [] } = await find();
    if (turn !== latest) return;
    if (!state) throw new Problem("this browser does not have it");
    dialog.close();
    dismiss();
    field("open-text").value = "";
    replaceGame(state);
    const more = warnings.length > MOST_WARNINGS ? "\nThere are more warnings." : "";
    if (warnings.length > 0) warn(`${name}: ${warnings.slice(0, MOST_WARNINGS).join("\n")}${more}`);
  } catch (error) {
    complain(`${name} cannot be opened`)(error);
  }
  showCollection();
}

function toStudy(game: Game, slot: Slot): State {
  return {
    game,
    slot,
    step: firstStep(game.header, game.root),
    mode: table.state.mode === "review" ? "review" : "analyse",
  };
}

function openFile(file: File) {
  open(file.name, async () => {
    const bytes = await readBytes(file);
    const { game, warnings, place, count } = await readFile(file.name, bytes);
    const collection = count > 1 ? { bytes, place, count } : undefined;
    return { state: toStudy(game, { ...newSlot(file.name), collection }), warnings };
  });
}

/** Another game of the collection on the table, with any changes that were made to it. */
function openPlace(place: number) {
  const { slot } = table.state;
  const { collection } = slot;
  if (!collection) return;
  open(slot.name, async () => {
    const { game, warnings } = await readFile(slot.name, collection.bytes, place);
    const edited = await loadTree(slot.id, place).catch(() => undefined);
    await saved();
    const next = { ...slot, hasUnsavedEdit: false, collection: { ...collection, place } };
    return { state: toStudy(edited ?? game, next), warnings };
  });
}

function openText(text: string) {
  const address = addressIn(text);
  if (address) open("The link", async () => ({ state: await resolve(address) }));
  else openFile(new File([text], "Pasted text"));
}

function showCollection() {
  const { collection } = table.state.slot;
  reveal("collection", collection);
  Object.assign(field("game-number"), { value: collection?.place ?? "", max: collection?.count ?? "" });
  say("game-count", `of ${collection?.count}`);
}

/** A game must not change behind another dialog. */
function isCovered(): boolean {
  return !dialog.open && document.querySelector("dialog[open]") !== null;
}

table.on("arrive", showCollection);
onClick("open-choose", () => element("open-file").click());
element("open-file").addEventListener("change", () => {
  const input = field("open-file") as HTMLInputElement;
  if (input.files?.[0]) openFile(input.files[0]);
  input.value = "";
});
dialog.addEventListener("submit", (event) => {
  event.preventDefault();
  openText(field("open-text").value);
});
element("game-number").addEventListener("change", () => {
  if (field("game-number").reportValidity()) openPlace(Number(field("game-number").value));
});
document.addEventListener("paste", ({ target, clipboardData }) => {
  if ((target as Element).closest("input, textarea") || !clipboardData || isCovered()) return;
  if (clipboardData.files[0]) openFile(clipboardData.files[0]);
  else openText(clipboardData.getData("text"));
});
document.addEventListener(
  "dragover",
  (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
);
document.addEventListener("drop", (event) => {
  const file = event.dataTransfer?.files[0];
  if (!file) return;
  // The browser would leave the page to show the file.
  event.preventDefault();
  if (!isCovered()) openFile(file);
});
