// Prints the figures of docs/web.md. It needs the site, and a release build of the program.

import { execFileSync } from "node:child_process";
import { loadavg } from "node:os";
import { setTimeout as pause } from "node:timers/promises";
import { askEngine, compressedBytes, launch, program, site } from "./browser.js";
import { serve } from "./server.js";

const ROUNDS = 5;
const STOPS = 20;
/** Bytes a second: 10 Mbit/s. This server does not compress, so the link carries twice what a usual host sends. */
const SLOW_LINK = { offline: false, latency: 40, downloadThroughput: 1_250_000, uploadThroughput: 1_250_000 };

const { server, address } = await serve(site);
const browser = await launch();

/**
 * @param {string} name
 * @param {number[]} values
 */
function report(name, values, digits = 0) {
  const sorted = values.toSorted((a, b) => a - b).map((value) => value.toFixed(digits));
  console.log(`${name}: median ${sorted[sorted.length >> 1]}, from ${sorted[0]} to ${sorted.at(-1)}`);
}

/** The two builds take turns, so that both meet the same load. */
async function speed() {
  const page = await browser.newPage();
  await page.goto(address);
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    const output = execFileSync(program("release"), ["bench", "--json"], { encoding: "utf8" });
    const native = JSON.parse(output.trim().split("\n").at(-1) ?? "");
    const [, , nodes, , ms] = (await askEngine(page, "uci\nbench")).at(-1)?.split(" ").map(Number) ?? [];
    if (nodes !== native.nodes) throw new Error(`the signatures differ: ${nodes} and ${native.nodes}`);
    rounds.push({ nodes, native: native.nodes_per_second, wasm: (1000 * nodes) / ms });
  }
  console.log(`signature of both builds: ${rounds[0].nodes}`);
  report(
    "native nodes a second",
    rounds.map(({ native }) => native),
  );
  report(
    "WebAssembly nodes a second",
    rounds.map(({ wasm }) => wasm),
  );
  report(
    "their ratio",
    rounds.map(({ wasm, native }) => wasm / native),
    2,
  );
  await page.close();
}

/** From the start of a first visit, to the engine's answer to a stone that is played as soon as it can be. */
async function firstMove(isSlow = false) {
  const page = await browser.newPage();
  if (isSlow)
    await (await page.context().newCDPSession(page)).send("Network.emulateNetworkConditions", SLOW_LINK);
  await page.goto(address, { waitUntil: "commit" });
  await page.locator("body:not([inert]) #board").press("Enter");
  const answered = await page.waitForFunction(
    () => document.querySelector(".stone.white") && performance.now(),
  );
  const ms = Number(await answered.jsonValue());
  await page.close();
  return ms;
}

/** From a click on Stop, to the worker's word that the search is over. */
async function stops() {
  const page = await browser.newPage();
  await page.addInitScript(() => {
    globalThis.Worker = class extends Worker {
      /** @param {string | URL} script */
      constructor(script) {
        super(script);
        this.addEventListener("message", ({ data }) => data === null && dispatchEvent(new Event("idle")));
      }
    };
  });
  await page.goto(`${address}#moves=b2d3c5e2`);
  await page.getByText(/depth \d/).waitFor();
  const times = [];
  for (let stop = 0; stop < STOPS; stop++) {
    await pause(300 + 7 * stop);
    const time = page.evaluate(async () => {
      const [toggle, start] = [document.getElementById("analyse-toggle"), performance.now()];
      toggle?.click();
      await new Promise((done) => addEventListener("idle", done, { once: true }));
      const ms = performance.now() - start;
      toggle?.click();
      return ms;
    });
    times.push(await time);
  }
  await page.close();
  return times;
}

console.log(`Chromium ${browser.version()}, load average ${loadavg()[0].toFixed(1)}`);
console.log(`site, gzipped: ${compressedBytes()} bytes`);
await speed();
for (const isSlow of [false, true]) {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) times.push(await firstMove(isSlow));
  report(`ms to the first answer, ${isSlow ? "at 10 Mbit/s with no compression" : "on loopback"}`, times);
}
report("ms to stop", await stops());
console.log(`load average ${loadavg()[0].toFixed(1)}`);
await browser.close();
server.close();
