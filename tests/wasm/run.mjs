// Runs the `main` of a module that imports nothing. A panic becomes an exception, whose stack names the check.
import { readFileSync } from "node:fs";

Error.stackTraceLimit = 40;
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
process.exitCode = instance.exports.main();
