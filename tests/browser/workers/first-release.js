// The service worker of version 0.1.0, which returning visitors still hold. It saved redirects.
"use strict";

const PATIENCE_MS = 3000;
const PREFIX = `hotdice ${registration.scope} `;
const CACHE = PREFIX + SITE.version;
const address = (file) => new URL(file, registration.scope).href;
const known = new Set([...SITE.pages, ...Object.values(SITE.games).flat()].map(address));

async function save(files) {
  const cache = await caches.open(CACHE);
  for (const file of files) {
    if (!(await cache.match(file))) await cache.add(new Request(file, { cache: "no-cache" }));
  }
}

async function dropOlderVersions() {
  const names = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(names.map((name) => caches.delete(name)));
}

/** The network comes first, so that a new build shows at once. */
async function answer(request, file) {
  const [fetched, saved] = [fetch(request), caches.match(file, { cacheName: CACHE })];
  const patience = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const response = await Promise.race([fetched.catch(() => null), patience]);
  return response?.ok ? response : ((await saved) ?? fetched);
}

addEventListener("install", (event) => event.waitUntil(save(SITE.pages).then(() => skipWaiting())));
addEventListener("activate", (event) => {
  event.waitUntil(dropOlderVersions().then(() => clients.claim()));
});
addEventListener("message", (event) => event.waitUntil(save(SITE.games[event.data] ?? [])));
addEventListener("fetch", (event) => {
  const [file] = event.request.url.split(/[?#]/);
  if (known.has(file)) event.respondWith(answer(event.request, file));
});
