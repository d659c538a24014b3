// The page claims only what it knows.

import assert from "node:assert/strict";
import { test } from "node:test";
import { address, until } from "./support.js";
import { openBoard, visit } from "./visitor.js";

const OPEN_THREE = "#rule=standard&moves=h8a1i8a4j8a7&puzzle";

test("a puzzle promises no win before it has a proof", async () => {
  const solver = await openBoard();
  await solver.page.evaluate(() => {
    const status = document.querySelector("#status") ?? document.body;
    new MutationObserver(() =>
      status.setAttribute("data-said", `${status.getAttribute("data-said")} ${status.textContent}`),
    ).observe(status, { childList: true });
  });
  await solver.paste(`${address}#moves=a1o15&puzzle`);
  await solver.reads("Black has no win by threats");
  await solver.reads(/quieter moves may still exist/, "#prove-note");
  assert.doesNotMatch((await solver.page.getAttribute("#status", "data-said")) ?? "", /play and win/);
});

test("a puzzle shows its rule, opens at its start, and never stalls", async () => {
  const solver = await openBoard(OPEN_THREE);
  await solver.reads("Black to play and win");
  await solver.reads(/^Standard: Exactly five/, "#prove-note");
  await solver.click("k8");
  await solver.reads("Still winning. Go on");
  await solver.press("Analyse", "Back", "Prove");
  await solver.reads("Still winning. Go on");
  await solver.reload();
  await solver.reads("Still winning. Go on");
  const again = await solver.newTab(solver.page.url());
  await again.sees("h8 a1 i8 a4 j8 a7");
  await again.reads("Black to play and win");
});

test("a review does not speak for moves that it has not seen", async () => {
  const student = await openBoard("#moves=h8h9");
  await student.press("Review");
  await until(() => student.page.isVisible("#tally"), true);
  await student.type("End");
  await student.click("a1");
  assert.equal(await student.page.isVisible("#tally"), false);
  assert(await student.page.isVisible("#unreviewed"));
  await student.hit(student.page.locator("#review-toggle"));
  await until(() => student.page.isVisible("#tally"), true);
  await student.reads(/^3\. a1/, ".moves .tried");
});

test("the bar shows who has won", async () => {
  const { page } = await openBoard("#moves=a1h8a3i8a5j8a7k8a9l8");
  assert.equal(await page.getAttribute("#balance.known", "style"), "--black: 0%;");
});

test("a failed download is not blamed on the browser", async () => {
  const visitor = await visit("about:blank", { serviceWorkers: "block" }, address);
  for (const file of ["engine.wasm", "worker.js"]) {
    await visitor.page.context().route(`**/${file}`, (route) => route.fulfill({ status: 503 }));
    await visitor.page.goto(address);
    await visitor.reads(/^The engine cannot start: it could not be downloaded/);
    await visitor.page.context().unrouteAll();
  }
  await visitor.page.addInitScript(() => Object.assign(WebAssembly, { validate: () => false }));
  await visitor.page.reload();
  await visitor.reads(/lacks WebAssembly SIMD/);
});
