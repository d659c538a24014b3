// Writes the site: node bundle.js ENGINE.wasm FOLDER

import { createHash } from "node:crypto";
import { copyFileSync, readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const [engine, site] = process.argv.slice(2).map((path) => resolve(path));
const source = fileURLToPath(new URL("../src", import.meta.url));

/**
 * Returns the names of the files that it wrote.
 * @param {string[]} entryPoints
 * @param {Record<string, string>} define
 */
function bundle(entryPoints, define = {}) {
  const { metafile } = buildSync({
    absWorkingDir: source,
    entryPoints,
    entryNames: "[name]",
    outdir: site,
    define,
    bundle: true,
    minify: true,
    metafile: true,
    loader: { ".html": "copy", ".svg": "copy" },
    target: ["chrome111", "firefox121", "safari16.5"],
  });
  return Object.keys(metafile.outputs).map((path) => basename(path));
}

const files = [
  ...bundle(["index.html", "icon.svg", "style.css", "main.ts", "engine/worker.ts"]),
  "engine.wasm",
];
copyFileSync(engine, join(site, "engine.wasm"));
// The one library that the page holds asks that its licence go with it.
copyFileSync(new URL("../node_modules/idb/LICENSE", import.meta.url), join(site, "licence_of_idb.txt"));
const hash = createHash("sha256");
for (const file of files) hash.update(readFileSync(join(site, file)));
bundle(["offline.ts"], {
  FILES: JSON.stringify(["./", ...files]),
  VERSION: JSON.stringify(hash.digest("hex")),
});
