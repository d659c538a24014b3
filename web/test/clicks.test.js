// A second click does no harm.

import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "./support.js";
import { LAPTOP, openBoard, PHONE } from "./visitor.js";

test("a double tap on a choice in the opening does that alone", async () => {
  const player = await openBoard("", PHONE);
  await player.newGame({ colour: "White", opening: "swap2" });
  await player.reads(/^Stay/);
  const resign = await player.button("Resign").boundingBox();
  await player.hitTwice(player.button("Add two"));
  await player.reads("Place a white stone anywhere");
  assert.deepEqual(await player.button("Resign").boundingBox(), resign);
});

for (const [device, options] of Object.entries({ click: LAPTOP, tap: PHONE })) {
  test(`a double ${device} that closes a dialog does nothing to the board`, async () => {
    const player = await openBoard("#moves=a1", options);
    await player.press("Stop", "New");
    await player.hitTwice(player.button("Start").and(player.page.locator("[type=submit]")));
    await player.sees("");
    await player.press("Open");
    await player.hitTwice(player.button(/^Linked position/));
    await player.sees("a1");
    await player.press("Open");
    await player.page.fill("#open-text", "b2");
    await player.hitTwice(player.page.locator("#open-dialog [type=submit]"));
    await player.sees("b2");
    assert.equal(await player.page.isVisible("#confirm"), false);
  });
}

test("a line stays under the finger between its two taps", async () => {
  const student = await openBoard("#moves=h8i9", PHONE);
  const line = student.page.locator("#lines .line").nth(2);
  await until(() => line.textContent(), /\w/);
  await student.hit(line);
  const [text, effort] = [await line.textContent(), await student.page.textContent("#effort")];
  const [move] = await student.points("preview");
  // A deep search reports seldom, so this waits for a report only from a shallow one.
  const isDeep = Number(/depth (\d+)/.exec(effort ?? "")?.[1]) > 9;
  await until(async () => isDeep || (await student.page.textContent("#effort")) !== effort, true);
  assert.equal(await line.textContent(), text);
  await student.hit(line);
  await student.sees(`h8 i9 ${move}`);
});

test("what is deleted comes back in its place", async () => {
  const student = await openBoard();
  await student.open("tree.sgf", "(;B[hh](;W[ig];B[ji]C[main])(;W[hg]))");
  await student.sees("h8 i9 j7");
  const before = String(await student.save("SGF"));
  await student.press("Back", "Delete", "Delete");
  await student.sees("");
  await student.press("Undo delete", "Undo delete");
  await student.sees("h8 i9");
  assert.equal(String(await student.save("SGF")), before);
});

test("pasting and dropping do nothing behind a dialog", async () => {
  const student = await openBoard("#moves=h8");
  /** @param {string} point */
  const pasteAndDrop = (point) =>
    student.page.evaluate((point) => {
      const data = new DataTransfer();
      data.items.add(new File([point], `${point}.pos`));
      document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData: data, bubbles: true }));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer: data, bubbles: true }));
    }, point);
  await student.press("Stop", "New");
  await pasteAndDrop("a1");
  await student.press("Close");
  await pasteAndDrop("b2");
  await student.sees("b2");
  await student.lists(/^b2.pos/, /^Linked position/);
});
