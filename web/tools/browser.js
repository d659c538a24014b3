// Where the program, the site and Chromium are. FIVEFOLD, SITE and CHROMIUM name others.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { chromium } from "playwright-core";

/** @param {string} path */
const inTarget = (path) => fileURLToPath(new URL(`../../target/${path}`, import.meta.url));

export const site = process.env.SITE ?? inTarget("web");

/** @param {"debug" | "release"} profile */
export function program(profile) {
  return process.env.FIVEFOLD ?? inTarget(`${profile}/fivefold`);
}

/** The size of the site, with each file gzipped. */
export function compressedBytes() {
  return readdirSync(site).reduce((sum, name) => sum + gzipSync(readFileSync(join(site, name))).length, 0);
}

/** @param {string[]} names */
export function onPath(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

export function launch() {
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath("chromium") });
}

/**
 * Gives `lines` to a new worker of the site that `page` shows, and returns the engine's answers.
 * @param {import("playwright-core").Page} page
 * @param {string} lines
 * @returns {Promise<string[]>}
 */
export function askEngine(page, lines) {
  return page.evaluate(async (lines) => {
    const worker = new Worker("worker.js");
    worker.postMessage(await WebAssembly.compile(await (await fetch("engine.wasm")).arrayBuffer()));
    worker.postMessage({ lines });
    /** @type {string[]} */
    const replies = [];
    await new Promise((done) => {
      worker.onmessage = ({ data }) => (data === null ? done(null) : replies.push(data));
    });
    worker.terminate();
    return replies;
  }, lines);
}
