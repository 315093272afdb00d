// Conveniences for lists. Each works without them.

const PHONE_WIDTH = 720;
const ticks = () => [...document.querySelectorAll("input[name=chosen]")];

function countTicks() {
  const note = document.querySelector("[data-ticked]");
  if (!note) return;
  const ticked = ticks().filter((box) => box.checked).length;
  const all = document.querySelector("[data-tick-all]");
  all.hidden = note.hidden = false;
  all.control.checked = ticked === ticks().length;
  note.querySelector("output").value = document.querySelector("[name=everyone]:checked")?.dataset.size ?? ticked;
}

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-applies-at-once] select")) target.form.requestSubmit();
  if (target.matches("[data-tick-all] input, [name=everyone]")) {
    for (const box of ticks()) box.checked = target.checked;
  }
  const everyone = document.querySelector("[name=everyone]");
  if (everyone && ticks().some((box) => !box.checked)) everyone.checked = false;
  countTicks();
});

// A table that would scroll sideways becomes cards.
function fitTables() {
  for (const table of document.querySelectorAll(":is(.panel.flush, .scroll) > .table:not(.run)")) {
    const isList = table.matches(".list");
    const [frame, name] = isList ? [table.closest("#list"), "is-crowded"] : [table, "is-stacked"];
    frame?.classList.remove(name);
    if (innerWidth > PHONE_WIDTH && !isList) continue;
    if (table.offsetWidth <= table.parentElement.clientWidth + 1) continue;
    const headings = isList ? [] : [...(table.tHead?.rows[0].cells ?? [])];
    for (const heading of headings.filter((each) => !each.querySelector(".visually-hidden"))) {
      for (const row of table.querySelectorAll("tbody tr, tfoot tr")) row.cells[heading.cellIndex]?.setAttribute("data-label", heading.textContent.trim());
    }
    frame?.classList.add(name);
  }
}
addEventListener("resize", fitTables);
document.addEventListener("toggle", fitTables, true);

function prepare() {
  fitTables();
  countTicks();
  for (const form of document.querySelectorAll("[data-applies-at-once]:not(:has(input.form-control))")) {
    form.querySelector("button").hidden = true;
  }
}
addEventListener("pageshow", prepare);

// One row's form is open at a time. Saving it shows the list again, with the same ticks and place.
let opened;

function closeRowForm() {
  document.querySelector(".row-form")?.remove();
}

document.addEventListener("click", ({ target }) => {
  if (!target.closest("[data-closes-row]")) return;
  closeRowForm();
  opened.link.focus();
});

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const { elt } = detail.requestConfig;
  if (!elt.closest("#list")) return;
  // Such as the sign-in page, after a time-out.
  if (!/id="list"|class="row-form"/.test(detail.xhr.response)) {
    detail.shouldSwap = false;
    location.href = elt.href ?? elt.action;
  } else if (elt.matches(".row-actions a")) {
    closeRowForm();
    opened = { link: elt, id: elt.closest("tr").id, after: elt.closest("tr").nextElementSibling?.id };
  } else {
    opened.ticked = new Set(ticks().filter((box) => box.checked).map((box) => box.value));
  }
});

document.addEventListener("htmx:sendError", ({ target }) => {
  if (target.matches(".row-actions a")) location.href = target.href;
  if (target.matches(".row-form form")) target.querySelector("[data-not-sent]").hidden = false;
});

document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target.matches(".row-form")) (target.querySelector(".error-summary") ?? target.querySelector("input:not([type=hidden])"))?.focus();
  if (target.id !== "list") return;
  for (const box of ticks()) box.checked = opened.ticked.has(box.value);
  prepare();
  const messages = document.getElementById("messages");
  messages.className = "floats";
  const notices = [...messages.querySelectorAll(".notice-success")];
  setTimeout(() => notices.forEach((notice) => notice.remove()), 5000);
  const row = document.getElementById(opened.id);
  row?.classList.add("is-done");
  (row ?? document.getElementById(opened.after))?.querySelector(".row-actions a:last-of-type")?.focus({ preventScroll: true });
});
