// Serves the site to this machine until Ctrl-C: node serve.js FOLDER

import { serve } from "./server.js";

/** A browser keeps games by port, so it is the same each time. */
const DEFAULT_PORT = 8055;

try {
  const { address } = await serve(process.argv[2], Number(process.env.PORT ?? DEFAULT_PORT));
  console.log(`The board is at ${address} until you press Ctrl-C.`);
} catch (error) {
  console.error(`error: ${error instanceof Error ? error.message : error}; set PORT to choose another port`);
  process.exitCode = 1;
}
