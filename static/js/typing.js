// What has been typed and not saved, taken from a page and put back into it.

// A form that came back with errors or a result holds typing that is not saved either.
const edited = new Set([...document.forms].filter((form) => form.matches("[data-answered], :has(.error-summary, .has-error)")));
document.addEventListener("input", ({ target }) => edited.add(target.form));

function keptForms() {
  const seen = {};
  const forms = [...document.querySelectorAll("main form[method=post]:not(.draft form, .language)")];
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

// Adds blank rows to a grid until it has this many.
export function growTo(form, count) {
  const blank = form.querySelector("template[data-blank-row]");
  const total = form.elements["form-TOTAL_FORMS"];
  while (blank && Number(total.value) < Math.min(count, blank.dataset.most)) {
    const body = blank.nextElementSibling.tBodies[0];
    body.insertAdjacentHTML("beforeend", blank.innerHTML.replaceAll("__prefix__", total.value++));
    htmx.process(body.lastElementChild);
  }
}

function fill(form, answers) {
  growTo(form, Number(answers["form-TOTAL_FORMS"]));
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

export function unsaved() {
  const typed = keptForms().filter(([, form]) => edited.has(form) && !form.querySelector("[type=password]"));
  return Object.fromEntries(typed.map(([key, form]) => [key, answersIn(form)]));
}

// Returns whether this page had a place for all of it.
export function putBack(kept) {
  const forms = keptForms().filter(([key]) => key in kept);
  for (const [key, form] of forms) fill(form, kept[key]);
  return forms.length === Object.keys(kept).length;
}
