// A beginner is welcome, on a phone and on a small laptop.

import assert from "node:assert/strict";
import { test } from "node:test";
import { BLUNDER } from "./support.js";
import { LAPTOP, openBoard, PHONE } from "./visitor.js";

/** @import { Visitor } from "./visitor.js" */

/**
 * Asserts that the board, the status, the arrows and all that `selectors` match are in view with no scrolling.
 * @param {Visitor} visitor
 * @param {string[]} selectors
 */
async function assertInView({ page }, ...selectors) {
  await page.evaluate(() => scrollTo(0, 0));
  for (const selector of [".board", "#status", "#controls .icon", ...selectors]) {
    const areInView = await page.locator(selector).evaluateAll((all) =>
      all.map((each) => {
        const { right, bottom, width } = each.getBoundingClientRect();
        const floor = Math.min(
          innerHeight,
          each.closest("#work")?.getBoundingClientRect().bottom ?? Infinity,
        );
        return width > 0 && right <= innerWidth && bottom <= floor;
      }),
    );
    assert(areInView.length > 0 && areInView.every(Boolean), selector);
  }
}

test("a forbidden move names its reason", async () => {
  const student = await openBoard("#rule=renju&black=a1b1c1e1f1h12i12j12k9k10k11&white=g12k8&turn=black");
  await student.press("Stop");
  await student.click("d1");
  await student.reads("d1 is forbidden: overline.", "#notice-text");
  await student.click("k12");
  await student.reads("k12 is forbidden: double four.", "#notice-text");
  await student.paste("#rule=renju&moves=g8a1i8a3h7a5h9a7h8");
  await student.reads("White wins: h8 is forbidden: double three");
});

test("a first visit starts at level 1, which can be changed, and the help covers every rule", async () => {
  const player = await openBoard();
  await player.reads("Fivefold level 1", "#white-name");
  await player.reads("Five or more in a row win.", "#play-note");
  await player.page.selectOption("#play-level", "3");
  await player.reload();
  await player.reads("Fivefold level 3", "#white-name");
  await player.press("Help");
  const rules = await player.page
    .locator("#new-rule option, #new-opening option:not([value=none])")
    .allTextContents();
  const terms = await player.page.locator("#help-dialog dt:visible").allTextContents();
  assert.deepEqual(terms.slice(0, rules.length), rules);
});

for (const [name, screen] of Object.entries({ phone: PHONE, laptop: LAPTOP })) {
  test(`on a ${name}, what matters is in view with the board`, async () => {
    const player = await openBoard("", screen);
    await player.newGame({ rule: "renju", opening: "yamaguchi" });
    for (const point of ["h8", "h9", "i9"]) {
      await player.sees(new RegExp(point), "allowed");
      await player.click(point);
    }
    await player.reads("How many fifth moves?");
    await player.press("Hint");
    await player.reads(/^Hint: \d+$/, "#play-note");
    await assertInView(player, "#play-note", "#play-level", "#opening-choices button");
    const box = await player.button("12").boundingBox();
    assert(box && Math.min(box.width, box.height) >= 36);

    await player.paste(BLUNDER);
    await player.press("Back");
    await assertInView(player, "#analyse-toggle", "#lines .line:visible");
    await player.press("Review");
    await player.reads("Losing move by White: m15");
    await assertInView(player, "#better-line", "#next-fault");
    const place = await player.button("Next fault").boundingBox();
    await player.press("Start");
    assert.deepEqual(await player.button("Next fault").boundingBox(), place);
  });
}

test("a label leaves a variation's letter in sight", async () => {
  const student = await openBoard("#moves=h8g8i8a3j8a5k8a7");
  await student.click("l8");
  await student.press("Back");
  await student.reads("W1", ".board .best");
  await student.sees("l8", "variation.aside");
});

test("a tap near a mark of the graph picks it", async () => {
  const student = await openBoard(`#moves=a15o15o1o8${BLUNDER}`, PHONE);
  await student.press("Review");
  const [x, y] = await student.centreOf(student.page.locator(".graph .mark").last());
  const fault = await student.page.locator(".moves button[title]").last().textContent();
  await student.type("Home");
  // This is nearer to the next move than to the mark's.
  await student.page.touchscreen.tap(x + 16, y);
  await student.reads(fault ?? "", '.moves [aria-current="true"]');
});
