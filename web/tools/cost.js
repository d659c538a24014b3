// For scripts/speed: what Chromium's renderer spends on a first visit, and on the lines for the engine that are given.
// It reads the peak memory as Linux gives it.

import { readFileSync } from "node:fs";
import { askEngine, launch, site } from "./browser.js";
import { serve } from "./server.js";

const { server, address } = await serve(site);
const browser = await launch();
const page = await browser.newPage();
await page.goto(address);
await page.locator("body:not([inert]) #board").waitFor();
const replies = await askEngine(page, process.argv[2] ?? "");
if (!replies.at(-1)?.startsWith("bestmove")) throw new Error(`the engine made no move: ${replies}`);

const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
const [renderer] = processInfo
  .filter(({ type }) => type === "renderer")
  .sort((a, b) => b.cpuTime - a.cpuTime);
const peak = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${renderer.id}/status`, "utf8"));
console.log(JSON.stringify({ seconds: renderer.cpuTime, peak_kib: Number(peak?.[1]) }));
await browser.close();
server.close();
