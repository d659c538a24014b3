// Messages for the person.

import { element } from "../../assets/page/dom.js";

const INFORM_MS = 4000;

let timer: ReturnType<typeof setTimeout> | undefined;

/** It stays until it is dismissed or replaced. An open dialog shows it in its own place. */
export function warn(text: string) {
  clearTimeout(timer);
  const own = document.querySelector("dialog[open] .problem");
  (own ?? element("notice-text")).textContent = text;
  element("notice").hidden = own !== null || text === "";
}

export function dismiss() {
  warn("");
}

/** It goes away by itself. */
export function inform(text: string) {
  warn(text);
  timer = setTimeout(dismiss, INFORM_MS);
}

/** A handler for a failure, which says `what` failed and why. */
export function complain(what: string): (error: unknown) => void {
  return (error) => warn(`${what}: ${error instanceof Error ? error.message : error}.`);
}

element("notice-close").addEventListener("click", dismiss);
