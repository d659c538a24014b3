// A plain file server for this machine alone. It sends no header that an ordinary web host would not.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

/**
 * Serves the files in `site`, which has no folders, under `path`. With port 0, the system picks one.
 * @param {string} site
 */
export async function serve(site, port = 0, path = "/") {
  const server = createServer(async ({ url = "" }, response) => {
    const [, name] = (url.startsWith(path) && /^(\w+\.\w+|)(\?|$)/.exec(url.slice(path.length))) || [];
    const file = join(site, name || "index.html");
    const content = name === undefined ? undefined : await readFile(file).catch(() => undefined);
    response.writeHead(content ? 200 : 404, {
      "Content-Type": TYPES[extname(file)] ?? "application/octet-stream",
    });
    response.end(content);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const bound = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { server, address: `http://127.0.0.1:${bound.port}${path}` };
}
