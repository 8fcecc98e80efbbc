// The service worker of the advisor and the practice game.
// `report/offline.py` puts SITE before this:
// its `version`, the files of the `pages`, and by slug those of the `games`.

const PATIENCE_MS = 3000;
const PREFIX = `hotdice ${registration.scope} `;
const CACHE = PREFIX + SITE.version;
const address = (file) => new URL(file, registration.scope).href;
const known = new Set([...SITE.pages, ...Object.values(SITE.games).flat()].map(address));

/** The saved file that an address stands for. Some hosts show `lab.html` as `lab`. */
function fileAt(url) {
  const [path] = url.split(/[?#]/);
  return [path, `${path}.html`, `${path}index.html`].find((file) => known.has(file));
}

/** A browser will not open a page from a redirected response, so this makes a new response. */
async function download(file) {
  const response = await fetch(file, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${file} has the status ${response.status}.`);
  return new Response(await response.blob(), { headers: response.headers });
}

async function save(files) {
  const cache = await caches.open(CACHE);
  for (const file of files) {
    if (!(await cache.match(file))) await cache.put(file, await download(file));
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
  const isAnswer = response?.ok || response?.type === "opaqueredirect"; // The browser follows it.
  return isAnswer ? response : ((await saved) ?? fetched);
}

addEventListener("install", (event) => event.waitUntil(save(SITE.pages).then(() => skipWaiting())));
addEventListener("activate", (event) => {
  event.waitUntil(dropOlderVersions().then(() => clients.claim()));
});
addEventListener("message", (event) => event.waitUntil(save(SITE.games[event.data] ?? [])));
addEventListener("fetch", (event) => {
  const file = fileAt(event.request.url);
  if (file) event.respondWith(answer(event.request, file));
});
