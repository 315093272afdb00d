// The outreach form: it checks one person's answers, seals them, and starts again with a new form.

import { faults, hasAlarm, specimenIn } from "./checks.js";
import { showAll, showBeside } from "./errors.js";
import * as residentId from "./resident_id.js";
import { seal } from "./seal.js";
import { byId, sendSoon, show, showEntries, showLast, site, start } from "./status.js";
import * as store from "./store.js";

const { rules } = site;
let form;
let typedAt = null;
// What the resident ID filled in, which a corrected ID may replace.
let filled = {};

// Swedish writes a date as 2026-03-31.
const clock = () => new Date().toLocaleString("sv", { timeZone: site.timeZone }).slice(0, 16);
const faultsIn = async (answers) => faults(answers, rules, clock().slice(0, 10), await store.usedSpecimens());

// A new form, and not a reset one, so that Undo cannot bring the last person's answers back.
function newForm() {
  byId("visit").replaceChildren(byId("blank").content.cloneNode(true));
  form = byId("visit").querySelector("form");
  typedAt = null;
  filled = {};
  form.addEventListener("input", noteTyping);
  form.addEventListener("change", checkField);
  form.addEventListener("keydown", moveOnAtEnter);
  form.addEventListener("submit", save);
}

function noteTyping({ target }) {
  typedAt = Date.now();
  showLast(null);
  show("alarm", hasAlarm(new FormData(form), rules));
  if (target.name === "national_id") fillFrom(residentId.read(target.value, rules));
}

function fillFrom(id) {
  for (const name of ["birth_date", "sex"]) {
    const field = form.elements[name];
    if (id[name] && [filled[name], ""].includes(field.value)) field.value = filled[name] = id[name];
  }
}

// A scanner ends each label with Enter.
function moveOnAtEnter(event) {
  if (event.key !== "Enter" || event.isComposing || event.target.type !== "text") return;
  event.preventDefault();
  const inputs = [...form.querySelectorAll("input:not(.clear *, details:not([open]) *), button")];
  inputs[inputs.indexOf(event.target) + 1].focus();
}

async function checkField({ target }) {
  if (target.matches(".clear input")) target.checked = false;
  show("alarm", hasAlarm(new FormData(form), rules));
  const isDue = ["national_id", "specimen_id"].includes(target.name) ? target.value : target.closest(".has-error");
  if (!isDue || !(target.name in rules.fields)) return;
  const found = await faultsIn(new FormData(form));
  if (target.isConnected) showBeside(form, target.name, found[target.name]);
}

async function save(event) {
  event.preventDefault();
  if (form.inert) return;
  form.inert = form.querySelector(".error-summary").hidden = true;
  const answers = new FormData(form);
  try {
    const found = await faultsIn(answers);
    if (Object.keys(found).length) {
      form.inert = false;
      return showAll(form, rules.fields, found);
    }
    if ((await store.all()).length >= site.mostEntries) throw new RangeError("The device is full.");
    const language = document.documentElement.lang;
    const contents = { ticket: site.ticket, taken: Date.now() / 1000, form: String(new URLSearchParams(answers)), language };
    await store.add(await seal(site.key, contents), specimenIn(answers));
  } catch {
    form.inert = false;
    showLast("not-saved");
    return scrollTo(0, 0);
  }
  newForm();
  showLast(hasAlarm(answers, rules) ? "saved-urgent" : "saved");
  form.querySelector("input").focus({ preventScroll: true });
  scrollTo({ top: 0, behavior: "instant" });
  await showEntries();
  sendSoon();
}

// A form that is left half filled in must not wait on the screen for whoever finds the device.
function tick() {
  byId("clock").textContent = clock();
  show("wrong-clock", Date.now() / 1000 < site.issued - site.clockTolerance);
  if (typedAt && Date.now() - typedAt > site.idleSeconds * 1000) {
    newForm();
    showLast("cleared");
  }
}

async function open() {
  show("no-script", false);
  if (!isSecureContext) return show("insecure", true);
  try {
    await start();
  } catch {
    return show("no-storage", true);
  }
  show("device", true);
  newForm();
  tick();
  setInterval(tick, 1000);
  addEventListener("beforeunload", (event) => typedAt && event.preventDefault());
  // Back may bring the whole page out of the browser's memory.
  addEventListener("pagehide", () => {
    newForm();
    showLast(null);
  });
}

open();
