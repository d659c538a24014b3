// Opens games: from a file, from pasted text, from a link, and from those that were set aside.

import { button, element, make } from "../../../assets/page/dom.js";
import { firstStep } from "../../../assets/page/tree.js";
import { dialogOf, field, onClick, reveal, say } from "../controls.ts";
import { readFile } from "../engine/files.ts";
import type { Game } from "../game.ts";
import { addressIn, readAddress } from "../link.ts";
import { complain, dismiss, warn } from "../notice.ts";
import { earlierGames, restore, saveSoon, setAside } from "../storage.ts";
import { type State, table } from "../table.ts";

const MOST_WARNINGS = 3;

/** The file that a game came from, if it holds others. */
let collection: { file: File; game: Game; place: number } | undefined;

/** A small file may overtake a large one, and the one that was asked for last must stay. */
let latest = 0;

const dialog = dialogOf("open", () => {
  const items = earlierGames().map((saved) => {
    const open = () => restore(saved).then(show, complain("That game cannot be opened"));
    return make("li", "", button(String(saved.title), open));
  });
  element("earlier-list").replaceChildren(...items);
  reveal("earlier", items.length > 0);
});

function show(state: State) {
  dialog.close();
  dismiss();
  field("open-text").value = "";
  setAside();
  table.enter(state);
}

async function openFile(file: File, wanted?: number) {
  const turn = ++latest;
  try {
    const { game, warnings, place, count } = await readFile(file, wanted);
    if (turn !== latest) return;
    collection = count > 1 ? { file, game, place } : undefined;
    Object.assign(field("game-number"), { value: place, max: count });
    say("game-count", `of ${count}`);
    show({ game, step: firstStep(game.root), mode: table.state.mode === "review" ? "review" : "analyse" });
    const more = warnings.length > MOST_WARNINGS ? "\nThere are more warnings." : "";
    if (warnings.length > 0) warn(`${file.name}: ${warnings.slice(0, MOST_WARNINGS).join("\n")}${more}`);
  } catch (error) {
    field("game-number").value = String(collection?.place);
    complain(`${file.name} cannot be opened`)(error);
  }
}

function openLink(address: string) {
  // After a refusal, the address goes back to the game that stays.
  readAddress(address).then(show, complain("The link cannot be opened")).finally(saveSoon);
}

function openText(text: string) {
  const address = addressIn(text);
  if (address) openLink(address);
  else openFile(new File([text], "The pasted text"));
}

table.on("enter", () => reveal("collection", collection?.game === table.state.game));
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
  if (collection && field("game-number").reportValidity())
    openFile(collection.file, Number(field("game-number").value));
});
document.addEventListener("paste", ({ target, clipboardData }) => {
  if ((target as Element).closest("input, textarea") || !clipboardData) return;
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
  event.preventDefault();
  openFile(file);
});
addEventListener("hashchange", ({ newURL }) => {
  const { hash } = new URL(newURL);
  if (hash) openLink(hash);
});
