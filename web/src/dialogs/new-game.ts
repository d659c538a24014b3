// Starts a game against the engine.

import { element } from "../../../assets/page/dom.js";
import type { Colour } from "../../../assets/page/tree.js";
import { choose, chosen, dialogOf, field, helpOn, onClick, say } from "../controls.ts";
import { readJson } from "../engine/files.ts";
import { NO_OPENING, nextChoice } from "../engine/rules.ts";
import { FULL_LEVEL } from "../engine/searches.ts";
import { COLOURS, DEFAULT_RULE, type Game, jsonOf, lastStep, newGame, upTo } from "../game.ts";
import { namePlayers } from "../modes/opening.ts";
import { complain } from "../notice.ts";
import { newState } from "../state.ts";
import { replaceGame } from "../storage/autosave.ts";
import { table } from "../table.ts";

/** In the order of the colours that they start with. */
const SEATS = ["first", "second"] as const;

/** Choosing an opening rule proposes the rule that tournaments play with it: renju for these, and otherwise standard. */
const RENJU_OPENINGS = ["rif", "yamaguchi", "soosyrv", "taraguchi"];

const startsHere = field("new-here") as HTMLInputElement;

const dialog = dialogOf("new", () => {
  const { game, match } = table.state;
  startsHere.checked = false;
  field("new-rule").value = game.header.rule ?? DEFAULT_RULE;
  field("new-size").value = game.header.size;
  if (match) {
    choose("new-colour", match.opening ? COLOURS[SEATS.indexOf(match.opening.seat)] : match.human);
    field("new-opening").value = match.opening?.rule ?? NO_OPENING;
    field("new-level").value = String(match.level);
    field("new-seconds").value = String(match.seconds);
  }
  update();
});

function update() {
  const level = Number(field("new-level").value);
  say(
    "new-level-name",
    `${level}${level === 1 ? ", a child" : level === FULL_LEVEL ? ", full strength" : ""}`,
  );
  for (const id of ["new-size", "new-opening"]) field(id).disabled = startsHere.checked;
  say("new-colour-name", openingRule() ? "You start as" : "You play");
  say("new-help", `${helpOn(field("new-rule").value)} ${helpOn(openingRule() ?? "")}`);
}

function openingRule(): string | undefined {
  const { value } = field("new-opening");
  return startsHere.checked || value === NO_OPENING ? undefined : value;
}

/** Starts a match at the end of `game`, as the dialog's fields say. */
export function startMatch(game: Game) {
  const human: Colour = COLOURS.find((colour) => colour === chosen("new-colour")) ?? "black";
  const [level, seconds] = ["new-level", "new-seconds"].map((id) => Number(field(id).value));
  const [at, rule] = [lastStep(game), openingRule()];
  const opening = rule ? { rule, seat: SEATS[COLOURS.indexOf(human)], actions: [], taken: 0 } : undefined;
  const own = { header: { size: game.header.size, rule: game.header.rule }, root: game.root };
  namePlayers(own, { human, level });
  replaceGame(newState(own, "", { step: at, mode: "play", match: { human, level, seconds, at, opening } }));
}

async function submit() {
  const { game, step } = table.state;
  const size = field("new-size").value.trim().replace("×", "x");
  const start = startsHere.checked ? upTo(game, step) : await readJson(jsonOf(newGame({ size })));
  const rule = openingRule();
  // The board may be too small for it.
  if (rule) await nextChoice(start, rule, []);
  // The event, date and the like were the other game's.
  start.root.content.properties = undefined;
  dialog.close();
  startMatch({ ...start, header: { ...start.header, rule: field("new-rule").value } });
}

dialog.addEventListener("input", update);
field("new-opening").addEventListener("change", () => {
  const rule = openingRule();
  if (rule) field("new-rule").value = RENJU_OPENINGS.includes(rule) ? "renju" : "standard";
  update();
});
dialog.addEventListener("submit", (event) => {
  event.preventDefault();
  submit().catch(complain("The game cannot start"));
});
onClick("play-again", () => element("new").click());
onClick("play-here", () => {
  element("new").click();
  startsHere.checked = true;
  choose("new-colour", table.turn);
  update();
});
