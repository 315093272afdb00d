// The grid for a run of results. It grows as it is filled, and Enter never saves it.

import { growTo } from "./typing.js";

const form = document.getElementById("main-form");
const grid = form.querySelector(".run");
const cellAt = (row, column) => form.elements[`form-${row}-${column}`];

function placeOf(cell) {
  const [, row, column] = cell.name?.match(/^form-(\d+)-(\w+)$/) ?? [];
  return [Number(row), column];
}

// Answers that the record or the run's tick gives are passed over. Tab still reaches them.
function following(cell) {
  const typed = [...cell.closest("tr").querySelectorAll("input[type=text]")];
  const next = typed.includes(cell) && typed[typed.indexOf(cell) + 1];
  return next || cellAt(placeOf(cell)[0] + 1, "identifier");
}

grid.addEventListener("focusin", ({ target }) => growTo(form, placeOf(target)[0] + 3));

grid.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const [row, column] = placeOf(target);
  const step = target.type === "text" && { ArrowUp: -1, ArrowDown: 1 }[key];
  if (!column || event.isComposing || !(step || key === "Enter")) return;
  event.preventDefault();
  const next = step ? cellAt(row + step, column) : following(target);
  next?.focus();
  next?.select();
});

// The server reads several cells, as it reads a file.
grid.addEventListener("paste", (event) => {
  const text = event.clipboardData.getData("text");
  if (!/[\t\n]/.test(text.trim())) return;
  event.preventDefault();
  form.elements.pasted.value = text;
  form.elements.paste_at.value = event.target.name;
  form.requestSubmit(form.elements.paste_at);
});

// A name is looked up by one cell, so the other rows stay out of the request.
grid.addEventListener("htmx:configRequest", ({ detail, target }) => {
  const needed = [target.name, "csrfmiddlewaretoken", "at_clinic"];
  for (const name of new Set(detail.formData.keys())) {
    if (!needed.includes(name)) detail.formData.delete(name);
  }
});
