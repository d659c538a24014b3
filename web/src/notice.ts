// Messages for the person.

import { element } from "../../assets/page/dom.js";
import { Problem } from "./problem.ts";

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

/** Why something failed, in words for the person. Any other error goes to the console. */
export function reasonOf(error: unknown): string {
  if (error instanceof Problem) return error.message;
  console.error(error);
  return "the browser reported an error";
}

/** A handler for a failure, which says `what` failed and why. */
export function complain(what: string): (error: unknown) => void {
  return (error) => warn(`${what}: ${reasonOf(error)}.`);
}

element("notice-close").addEventListener("click", dismiss);
