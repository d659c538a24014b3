// The table of an opening's choices, which a hint shows.

import type { Label } from "../../../assets/page/board.js";
import { button, element, make, percent } from "../../../assets/page/dom.js";
import type { RankedChoice } from "../engine/searches.ts";

let shown: RankedChoice[] | undefined;

/** With no choices, the table is hidden. A click on one calls `take`. */
export function showChoices(choices: RankedChoice[], take: (words: string[]) => void) {
  if (choices === shown) return;
  shown = choices;
  const rows = choices.map(({ words, chances, line }) => {
    const sequel = make("div", "", ...line.flatMap((word) => [make("span", "", word), " "]));
    const cells = [button(words.join(" "), () => take(words)), percent(chances), sequel];
    return make("tr", "", ...cells.map((cell) => make("td", "", cell)));
  });
  element("ranked-choices").hidden = rows.length === 0;
  element("ranked-rows").replaceChildren(...rows);
}

/** The chances of each choice that names one point. */
export function labelsOf(choices: RankedChoice[]): Label[] {
  const labels = choices.flatMap(({ words, chances }) => {
    const points = words.flatMap((word) => /[a-z]\d+$/.exec(word)?.[0] ?? []);
    return points.length === 1 ? { point: points[0], text: String(Math.round(100 * chances)) } : [];
  });
  return labels.map((label, index) => ({ ...label, kind: index === 0 ? "candidate best" : "candidate" }));
}
