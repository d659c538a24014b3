// The service worker. It keeps one whole version of the site, so that the page works with no network.

/** `tools/bundle.js` fills these in. A new version changes this file, which makes browsers fetch the rest again. */
declare const FILES: string[];
declare const VERSION: string;

const worker = self as unknown as ServiceWorkerGlobalScope;
/** Copies of the site in other folders share the host's caches. */
const prefix = `fivefold ${worker.registration.scope} `;
const name = prefix + VERSION;

async function install() {
  const cache = await caches.open(name);
  await cache.addAll(FILES.map((file) => new Request(file, { cache: "no-cache" })));
  await worker.skipWaiting();
}

async function dropOldVersions() {
  const old = (await caches.keys()).filter((key) => key.startsWith(prefix) && key !== name);
  await Promise.all(old.map((key) => caches.delete(key)));
}

async function answer(request: Request): Promise<Response> {
  return (
    (await caches.match(request, { cacheName: name, ignoreSearch: true, ignoreVary: true })) ?? fetch(request)
  );
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOldVersions()));
worker.addEventListener("fetch", (event) => event.respondWith(answer(event.request)));

export {};
