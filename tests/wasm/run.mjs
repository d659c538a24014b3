// Runs the `main` of the module in a folder that wasm-bindgen wrote. A panic becomes an exception, whose stack names the check.
import { readFileSync } from "node:fs";

Error.stackTraceLimit = 40;
const folder = process.argv[2];
const { initSync } = await import(`data:text/javascript;base64,${readFileSync(`${folder}/module.js`, "base64")}`);
initSync({ module: readFileSync(`${folder}/module_bg.wasm`) });
