// What the tests of both browsers need: the site on a server, a folder, the native program, and patience.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { program, site } from "../tools/browser.js";
import { serve } from "../tools/server.js";

/** It would run if it ever became markup. */
export const HOSTILE = `</script><!--<img src=x onerror="alert(1)"> &amp; 棋`;
/** White fails to block a four at e1. Any network finds that m15 is the losing move. */
export const BLUNDER = "a1h8b1l4c1d12d1m15e1";
const PATIENCE_MS = 30_000;

export const folder = mkdtempSync(join(tmpdir(), "fivefold-web-"));
const { server, address } = await serve(site, 0, "/some/folder/");

export { address };

// A browser that fails to start must not leave the tests waiting for the server.
server.unref();

after(() => {
  server.close();
  rmSync(folder, { recursive: true });
});

/**
 * Runs the native program in `folder`.
 * @param {string[]} command
 */
export function fivefold(...command) {
  return execFileSync(program("debug"), command, { cwd: folder, encoding: "utf8" });
}

/**
 * Waits until `look` gives `wanted`, or text that matches it.
 * @param {() => Promise<unknown>} look
 * @param {unknown} wanted
 */
export async function until(look, wanted) {
  const deadline = Date.now() + PATIENCE_MS;
  for (let seen = await look(); ; seen = await look()) {
    if (wanted instanceof RegExp ? wanted.test(String(seen)) : isDeepStrictEqual(seen, wanted)) return;
    if (Date.now() > deadline) assert.deepEqual(seen, wanted);
    await pause(20);
  }
}
