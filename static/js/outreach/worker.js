// Opens the outreach page when the site cannot. It stores nothing: status.js keeps the copy.

const PATIENCE_MS = 4000;
const PAGE = new URL("./", location).pathname;
// Pages that came from the copy. They must get its scripts too, and not those of a later version.
const fromCopy = new Set();

const copyOf = (url) => caches.match(url, { cacheName: "outreach", ignoreVary: true });

// The copy also stands in for the sign-in page, since entries can be taken without signing in.
async function page({ request, resultingClientId }) {
  const fresh = fetch(request).catch(() => Response.error());
  const copy = (await copyOf(request.url)) ?? (await copyOf(PAGE));
  if (!copy) return fresh;
  const response = await Promise.race([fresh, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);
  if (response?.ok || response?.status === 403) return response;
  fromCopy.add(resultingClientId);
  return copy;
}

async function asset({ request, clientId }) {
  const copy = await copyOf(request.url);
  if (!copy) return fetch(request);
  if (fromCopy.has(clientId) || new URL(request.url).searchParams.has("v")) return copy;
  const fresh = await fetch(request, { cache: "no-cache", signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => null);
  return fresh?.ok ? fresh : copy;
}

addEventListener("install", () => skipWaiting());

addEventListener("fetch", (event) => {
  const { mode, method, destination, url } = event.request;
  if (mode === "navigate" && method === "GET" && new URL(url).pathname === PAGE) event.respondWith(page(event));
  else if (["script", "style", "image"].includes(destination)) event.respondWith(asset(event));
});
