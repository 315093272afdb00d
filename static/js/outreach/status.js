// The outreach page's account of the device: what is unsent, and whether it will be safe here.

import { connect, saveAsFile, send } from "./sending.js";
import * as store from "./store.js";

const RETRY_MS = 30_000;

export const site = JSON.parse(document.getElementById("site").textContent);
export const byId = (id) => document.getElementById(id);
export const show = (id, isShown) => (byId(id).hidden = !isShown);

const totals = { stored: 0, held: 0, repeat: 0, unreadable: 0 };
let lastEntry;
let isKept = false;
let isQueued = false;
let turn = Promise.resolve();

export function showLast(message) {
  for (const each of byId("last").children) each.hidden = each.id !== message;
}

export async function showEntries() {
  const entries = await store.all();
  const specimens = (some) => some.map((each) => each.specimen || "–").join(", ");
  const unreadable = entries.filter((each) => each.isUnreadable);
  lastEntry = entries.at(-1);
  byId("unsent").textContent = entries.length;
  byId("specimens").textContent = specimens(entries);
  byId("unreadable-specimens").textContent = specimens(unreadable);
  byId("arrived").textContent = totals.stored + totals.held + totals.repeat;
  byId("held").textContent = totals.held;
  show("none-unsent", entries.length === 0);
  show("with-entries", entries.length > 0);
  show("withdraw", lastEntry && !lastEntry.hasLeft);
  show("unreadable", unreadable.length > 0);
  show("with-arrived", byId("arrived").textContent !== "0");
  show("with-held", totals.held > 0);
  show("full", entries.length >= site.mostEntries);
}

function showLink(link) {
  for (const each of ["online", "signed-out", "offline"]) show(each, each === link);
}

// One `addAll` stores all or nothing, so the device never has a page without its scripts.
async function keepCopy(files) {
  const cache = await caches.open("outreach");
  const requests = files.map((url) => new Request(url, { cache: "no-cache", redirect: "error" }));
  await navigator.serviceWorker.register(site.workerUrl);
  await cache.addAll(requests);
  for (const kept of await cache.keys()) {
    if (!requests.some((each) => each.url === kept.url)) await cache.delete(kept);
  }
  isKept = true;
}

// The address without a language opens the one that was last used.
async function showReadiness() {
  const cache = await caches.open("outreach");
  const page = await cache.match(`${location.pathname}?language=${document.documentElement.lang}`, { ignoreVary: true });
  const isReady = page && (await navigator.serviceWorker?.getRegistration());
  if (isReady) await Promise.all([cache.put(location.pathname, page), navigator.serviceWorker.ready]);
  show("ready", isReady);
  show("not-ready", !isReady);
}

async function sendNow() {
  isQueued = false;
  const { link, token, owner, files } = await connect(site.sendUrl);
  showLink(link);
  if (link === "online") {
    const isOwn = String(owner) === String(site.owner);
    show("other-owner", !isOwn);
    const isDone = await send(site.sendUrl, token, (fates) => {
      for (const fate of fates) totals[fate] += 1;
      return showEntries();
    });
    if (!isDone) showLink("offline");
    if (isOwn && !isKept) await keepCopy(files).catch(() => {}).then(showReadiness);
  }
  await showEntries();
}

export function sendSoon() {
  if (isQueued) return;
  isQueued = true;
  turn = turn.then(sendNow).catch(() => show("no-storage", true));
}

async function withdraw() {
  if (!confirm(byId("withdraw").dataset.question.replace("{specimen}", lastEntry.specimen || "–"))) return;
  showLast((await store.withdraw(lastEntry.id)) ? "withdrawn" : "too-late");
}

async function removeUnreadable() {
  if (confirm(byId("remove-unreadable").dataset.question)) await store.removeUnreadable();
}

export async function start() {
  await showEntries();
  localStorage.outreach = "used";
  const buttons = { withdraw, "save-file": saveAsFile, "remove-unreadable": removeUnreadable, "send-now": sendSoon };
  for (const [id, action] of Object.entries(buttons)) {
    byId(id).addEventListener("click", () => Promise.resolve(action()).then(showEntries));
  }
  addEventListener("online", sendSoon);
  addEventListener("offline", () => showLink("offline"));
  document.addEventListener("visibilitychange", () => document.hidden || sendSoon());
  setInterval(() => lastEntry && !lastEntry.isUnreadable && sendSoon(), RETRY_MS);
  navigator.storage.persist().then((isGranted) => show("not-persistent", !isGranted));
  turn = showReadiness().catch(() => show("not-ready", true));
  sendSoon();
}
