// Warns before the server's idle time-out, hides the page when it comes, and keeps what was typed.

const WARNING_SECONDS = 120;
const REPORT_EVERY_SECONDS = 60;
const RETRY_MS = 5000;

const dialog = document.getElementById("idle");
const curtain = document.getElementById("idle-curtain");
const site = dialog.dataset;
const title = document.title;
// A form that came back with errors holds typing that is not saved either.
const edited = new Set([...document.forms].filter((form) => form.querySelector(".error-summary, .has-error")));
let deadline = Date.now() + site.seconds * 1000;
let askedAt = 0;
let isLeaving = false;

const secondsLeft = () => Math.ceil((deadline - Date.now()) / 1000);
const call = (url, options) =>
  fetch(url, { headers: { Accept: "application/json", "X-CSRFToken": site.token }, ...options });

// What is typed

function keptForms() {
  const seen = {};
  const forms = [...document.querySelectorAll("main form[method=post]:not(.draft form)")];
  return forms.map((form) => {
    const action = form.getAttribute("action") ?? "";
    seen[action] = (seen[action] ?? 0) + 1;
    return [`${seen[action]} ${action}`, form];
  });
}

function keptFields(form) {
  return [...form.elements].filter(({ name, type }) =>
    name && name !== "csrfmiddlewaretoken" && !["password", "file", "submit", "button"].includes(type));
}

function answersIn(form) {
  const sent = new FormData(form);
  return Object.fromEntries(keptFields(form).map(({ name }) => [name, sent.getAll(name)]));
}

function fill(form, answers) {
  const changed = keptFields(form).filter((field) => {
    const values = answers[field.name];
    if (!values) return false;
    const isTicked = ["radio", "checkbox"].includes(field.type);
    const property = isTicked ? "checked" : "value";
    const before = field[property];
    field[property] = isTicked ? values.includes(field.value) : (values.shift() ?? "");
    return field[property] !== before;
  });
  for (const field of changed) field.closest("details")?.setAttribute("open", "");
  changed.at(-1)?.dispatchEvent(new Event("input", { bubbles: true }));
  edited.add(form);
}

async function restore(notice) {
  const kept = await (await call(notice.dataset.url)).json();
  const forms = keptForms().filter(([key]) => key in kept);
  for (const [key, form] of forms) fill(form, kept[key]);
  history.replaceState(null, "", location.pathname + location.search);
  if (forms.length < Object.keys(kept).length) return;
  notice.remove();
  document.getElementById("draft-restored").hidden = false;
  await call(`${notice.querySelector("form").action}?quietly`, { method: "POST" });
}

// The time-out

function hidePage(isHidden) {
  document.body.classList.toggle("lapsed", isHidden);
  document.title = isHidden ? "gcscreen" : title;
  curtain.hidden = !isHidden;
}

async function leave() {
  isLeaving = true;
  deadline = 0;
  show();
  const path = location.pathname + location.search;
  const typed = keptForms().filter(([, form]) => edited.has(form) && !form.querySelector("[type=password]"));
  if (typed.length) {
    const forms = JSON.stringify(Object.fromEntries(typed.map(([key, form]) => [key, answersIn(form)])));
    const body = new URLSearchParams({ ticket: site.ticket, path, forms });
    const response = await call(site.keepUrl, { method: "POST", body }).catch(() => null);
    if (!response || response.status >= 500) return setTimeout(leave, RETRY_MS);
  }
  location.replace(`${site.signInUrl}?${new URLSearchParams({ next: path })}`);
}

// Only the server knows, since another tab may have been used, or signed out.
async function ask(method = "GET") {
  askedAt = Date.now();
  const response = await call(site.statusUrl, { method, keepalive: true }).catch(() => null);
  if (response?.status === 403 && method === "POST") return ask();
  if (!response?.ok) return;
  const { seconds, id } = await response.json();
  if (isLeaving) return;
  if (id !== site.session) return leave();
  deadline = Date.now() + seconds * 1000;
  show();
}

function show() {
  const left = secondsLeft();
  const isWarning = left > 0 && left <= WARNING_SECONDS;
  hidePage(left <= 0);
  if (isWarning) {
    dialog.querySelector(".countdown").textContent = `${Math.floor(left / 60)}:${`${left % 60}`.padStart(2, "0")}`;
  }
  if (isWarning && !dialog.open) dialog.showModal();
  if (!isWarning && dialog.open) dialog.close();
}

function tick() {
  if (secondsLeft() > WARNING_SECONDS || isLeaving) return;
  show();
  if (Date.now() - askedAt >= RETRY_MS) ask();
}

function noteActivity({ isTrusted }) {
  const isDue = secondsLeft() <= site.limit - REPORT_EVERY_SECONDS && Date.now() - askedAt >= RETRY_MS;
  if (isTrusted && isDue && !dialog.open && curtain.hidden) ask("POST");
}

document.body.append(curtain);
setInterval(tick, 1000);
for (const name of ["keydown", "pointerdown", "wheel"]) addEventListener(name, noteActivity, { passive: true });
for (const name of ["submit", "cancel"]) dialog.addEventListener(name, () => ask("POST"));
document.addEventListener("input", ({ target }) => edited.add(target.form));
document.addEventListener("visibilitychange", () => document.hidden || ask());
document.addEventListener("htmx:responseError", ({ detail }) => [401, 403].includes(detail.xhr.status) && ask());
addEventListener("pageshow", ({ persisted }) => persisted && ask());

const waiting = document.getElementById(`waiting-${location.hash.slice(1)}`);
if (waiting) restore(waiting);
