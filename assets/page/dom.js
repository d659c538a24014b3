// Makes elements. Text goes in as text nodes, so that nothing from a game can become markup.

/** @param {string} id */
export function element(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function make(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/**
 * @param {string} text
 * @param {() => void} action
 */
export function button(text, action, className = "") {
  const made = make("button", className, text);
  made.type = "button";
  made.addEventListener("click", action);
  return made;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/**
 * Replaces the buttons in `host`, and keeps the keyboard's focus at the same place among them.
 * @param {HTMLElement} host
 * @param {Node[]} children
 */
export function refill(host, children) {
  const buttons = () => [...host.querySelectorAll("button")];
  const place = buttons().indexOf(/** @type {HTMLButtonElement} */ (document.activeElement));
  host.replaceChildren(...children);
  if (place >= 0) (buttons()[place] ?? buttons().at(-1))?.focus({ preventScroll: true });
}

/**
 * Is the key meant for the browser, a field or a dialog, and so no shortcut of the page's?
 * @param {KeyboardEvent} event
 */
export function isTaken(event) {
  // A select keeps the focus after a click, and needs only the keys that go up and down.
  const takers = `input, textarea, dialog${["ArrowUp", "ArrowDown"].includes(event.key) ? ", select" : ""}`;
  const isInField = event.target instanceof Element && event.target.closest(takers);
  return Boolean(isInField) || event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey;
}

/** @param {string} word */
export function capital(word) {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

/** @param {number} share From 0 to 1. */
export function percent(share) {
  return `${Math.round(100 * share)}%`;
}
