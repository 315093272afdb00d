// Shows faults as the site's own forms do: beside each field, and in a summary that takes focus.

const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

// With no fault, it clears the field's.
export function showBeside(form, name, fault) {
  const input = form.querySelector(`#id_${name}`);
  const field = input.closest(".field");
  field.querySelector(".error")?.remove();
  field.classList.toggle("has-error", Boolean(fault));
  input.ariaInvalid = fault && input.matches("input") ? "true" : null;
  if (!fault) return;
  field.append(element("p", { className: "error", role: "alert", textContent: fault }));
  field.closest("details")?.setAttribute("open", "");
}

export function showAll(form, fields, faults) {
  const summary = form.querySelector(".error-summary");
  const lines = [];
  for (const name of new Set([...form.elements].map((each) => each.name).filter((each) => each in fields))) {
    showBeside(form, name, faults[name]);
    if (!faults[name]) continue;
    const textContent = fields[name].label + summary.dataset.colon + faults[name];
    lines.push(element("li"));
    lines.at(-1).append(element("a", { href: `#id_${name}`, textContent }));
  }
  summary.querySelector("ul").replaceChildren(...lines);
  summary.hidden = !lines.length;
  summary.focus();
}
