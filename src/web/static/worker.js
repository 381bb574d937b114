// The service worker, which keeps the console's own files so that it loads with no server.

/* global BUILD */

/** The server puts this before the script. @type {{hash: string, files: string[]}} */
// @ts-expect-error It is declared there.
const { hash, files } = BUILD;
/** @type {any} */
const worker = self;
const PREFIX = "gavel-files-";
const CACHE = PREFIX + hash;
const addresses = ["./", ...files.map((file) => `console/${file}`)].map(
  (own) => new URL(own, location.href).href,
);

async function install() {
  await (await caches.open(CACHE)).addAll(addresses);
  await worker.skipWaiting();
}

async function dropOlderFiles() {
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(older.map((name) => caches.delete(name)));
}

worker.addEventListener("install", (/** @type {any} */ event) => event.waitUntil(install()));
worker.addEventListener("activate", (/** @type {any} */ event) => event.waitUntil(dropOlderFiles()));
worker.addEventListener("fetch", (/** @type {any} */ event) => {
  const [address = ""] = event.request.url.split(/[?#]/);
  if (!addresses.includes(address)) return;
  event.respondWith(caches.match(address, { cacheName: CACHE }).then((kept) => kept ?? fetch(event.request)));
});
