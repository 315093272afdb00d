// Takes sealed entries to the site, over the network or as a file.

import { FORMAT } from "./seal.js";
import * as store from "./store.js";

const AT_A_TIME = 10;
const PATIENCE_MS = 30_000;

const parcel = (entries, more) => JSON.stringify({ format: FORMAT, entries: entries.map((each) => each.sealed), ...more });

const call = (url, options) => fetch(url, { redirect: "manual", signal: AbortSignal.timeout(PATIENCE_MS), ...options });

// Returns the `link`, which is "online", "signed-out" or "offline". Online, the site says more.
export async function connect(url) {
  try {
    const response = await call(url);
    if (response.type === "opaqueredirect" || response.status === 403) return { link: "signed-out" };
    return response.ok ? { link: "online", ...(await response.json()) } : { link: "offline" };
  } catch {
    return { link: "offline" };
  }
}

// Tells `onBatch` the fates of each batch, and returns whether all were answered.
// Another tab may send the same entries, which is harmless.
export async function send(url, token, onBatch) {
  const entries = await store.handOver();
  for (let start = 0; start < entries.length; start += AT_A_TIME) {
    const batch = entries.slice(start, start + AT_A_TIME);
    const headers = { "Content-Type": "application/json", "X-CSRFToken": token };
    const body = parcel(batch, { now: Date.now() / 1000 });
    const { fates } = await call(url, { method: "POST", headers, body })
      .then((response) => response.json())
      .catch(() => ({}));
    if (!fates) return false;
    await store.settle(batch, fates);
    await onBatch(fates);
  }
  return true;
}

// The entries stay on the device, since only the site can confirm them.
export async function saveAsFile() {
  const file = new Blob([parcel(await store.handOver())], { type: "application/json" });
  const download = `outreach-${new Date().toISOString().slice(0, 16).replace(":", "")}.json`;
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download }).click();
}
