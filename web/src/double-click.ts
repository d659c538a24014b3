// The first click of a double click may close a dialog or replace a button. The second then lands on something that
// the person has not seen, so it is dropped.

/** Some phones do not count taps, so time and distance tell too. */
const DOUBLE = { ms: 400, pixels: 24 };

let first: { event: MouseEvent; button: Element; caption: string | null } | undefined;

function buttonOf({ target }: MouseEvent): Element | null {
  return target instanceof Element ? target.closest("button") : null;
}

function isStray(event: MouseEvent): boolean {
  if (!first || event.detail === 0) return false;
  const { timeStamp, clientX, clientY } = first.event;
  const isSoon = event.detail > 1 || event.timeStamp - timeStamp < DOUBLE.ms;
  const isNear = Math.hypot(event.clientX - clientX, event.clientY - clientY) < DOUBLE.pixels;
  const isSame = buttonOf(event) === first.button && first.button.textContent === first.caption;
  return isSoon && isNear && !isSame;
}

function dropIfStray(event: MouseEvent) {
  if (isStray(event)) {
    event.preventDefault();
    event.stopPropagation();
  } else if (event.type === "click" && event.detail > 0) {
    const button = buttonOf(event);
    first = button ? { event, button, caption: button.textContent } : undefined;
  }
}

// A list of options opens on the press already.
for (const type of ["mousedown", "click"] as const) addEventListener(type, dropIfStray, { capture: true });

export {};
