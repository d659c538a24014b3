// The buttons and fields of index.html.

import { capital, element } from "../../assets/page/dom.js";

type Field = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

/** The rules whose names people write otherwise than the protocol does. */
const SPELLINGS: Record<string, string> = {
  "long-pro": "Long Pro",
  rif: "RIF",
  soosyrv: "Soosyrv-8",
  taraguchi: "Taraguchi-10",
};

export function field(id: string): Field {
  return element(id) as Field;
}

export function onClick(id: string, action: () => void) {
  element(id).addEventListener("click", () => element(id).ariaDisabled === "true" || action());
}

/** Unlike `disabled`, this lets a button keep the keyboard's focus. */
export function enable(id: string, isEnabled: unknown) {
  element(id).ariaDisabled = String(!isEnabled);
}

export function reveal(id: string, isShown: unknown) {
  element(id).hidden = !isShown;
}

/** Text that is the same is left alone, or a screen reader would repeat it. */
export function say(id: string, text: string) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

export function offer(
  id: string,
  values: string[],
  captionOf = (value: string) => SPELLINGS[value] ?? capital(value),
) {
  element(id).replaceChildren(...values.map((value) => new Option(captionOf(value), value)));
}

/** What the help says of a rule or an opening rule. */
export function helpOn(rule: string): string {
  return document.getElementById(`help-${rule}`)?.textContent ?? "";
}

/** The value of the radio button that is checked in a group. */
export function chosen(group: string): string {
  return document.querySelector<HTMLInputElement>(`input[name="${group}"]:checked`)?.value ?? "";
}

export function choose(group: string, value: string) {
  for (const radio of document.querySelectorAll<HTMLInputElement>(`input[name="${group}"]`)) {
    radio.checked = radio.value === value;
  }
}

/** Lets the button `id` open the dialog `id`-dialog, after `prepare` has filled it in. */
export function dialogOf(id: string, prepare = () => {}): HTMLDialogElement {
  const dialog = element(`${id}-dialog`) as HTMLDialogElement;
  onClick(id, () => {
    dialog.querySelector(".problem")?.replaceChildren();
    prepare();
    dialog.showModal();
  });
  dialog.querySelector(".close")?.addEventListener("click", () => dialog.close());
  return dialog;
}
