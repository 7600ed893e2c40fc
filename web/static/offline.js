// Keeps one whole release for use without a network. The network always comes first, so no visit is stuck on an old one.

// Each file's address and digest. crates/pack fills it in, so every release changes this script, and is installed anew.
const RELEASE = { name: "unpacked", files: {} };

// Several copies of Headroom may share an origin.
const PREFIX = `headroom ${registration.scope} `;
const CACHE = PREFIX + RELEASE.name;
const addresses = new Set(Object.keys(RELEASE.files).map((file) => new URL(file, registration.scope).href));

// All or nothing. The digests refuse a host that is halfway through a release, and the next visit tries again.
async function keep() {
  const request = ([file, integrity]) => new Request(file, { integrity, cache: "no-cache" });
  await (await caches.open(CACHE)).addAll(Object.entries(RELEASE.files).map(request));
  await skipWaiting();
}

async function dropOlder() {
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(older.map((name) => caches.delete(name)));
  await clients.claim();
}

// Names stay the same from release to release, so the browser's own cache must ask the host too.
async function answer(request, address) {
  const fresh = await fetch(request, { cache: "no-cache" }).catch(() => Response.error());
  const hasFailed = fresh.type === "error" || fresh.status >= 500;
  const found = (hasFailed && (await caches.match(address, { cacheName: CACHE, ignoreVary: true }))) || fresh;
  if (found.status !== 200) return found;
  // Else the tab would reuse it from memory, without coming here.
  const headers = new Headers(found.headers);
  headers.set("cache-control", "no-cache");
  return new Response(found.body, { headers });
}

addEventListener("install", (event) => event.waitUntil(keep()));
addEventListener("activate", (event) => event.waitUntil(dropOlder()));
addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const address = origin + pathname.replace(/\/index\.html$/, "/");
  if (event.request.method === "GET" && addresses.has(address)) event.respondWith(answer(event.request, address));
});
