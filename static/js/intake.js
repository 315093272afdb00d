// An ID finds the person, and fills in what is known of them.

const form = document.getElementById("main-form");
const found = document.getElementById("found");
const idField = form.elements.national_id;
const hasAnswers = found && "hasAnswers" in found.dataset;
const REGISTER_NUMBER = /^GR\d{9,}$/i;
const WHOLE_ID = /^\d{17}[\dX]$/i;
const ASKED_WITH = ["national_id", "name", "birth_date"];

// What this script has put in the form, so that the next person's ID can take it out again.
const filled = new Map();
// The register number of whoever was found last. Someone with no resident ID has nothing else.
let number = form.elements.patient_id.value;
let latest = { question: null, answered: Promise.resolve() };

function setValue(name, value) {
  const field = form.elements[name];
  if (field instanceof RadioNodeList) for (const each of field) each.checked = value !== "" && each.value === value;
  else field.value = value;
}

const isOurs = (name) => filled.get(name) === form.elements[name].value;

function fill(known) {
  const isFoundByNumber = known.has("name") && REGISTER_NUMBER.test(idField.value.trim());
  if (isFoundByNumber) idField.value = known.get("national_id") ?? "";
  number = known.get("number") ?? "";
  known.delete("national_id");
  for (const name of filled.keys()) if (isOurs(name)) setValue(name, "");
  filled.clear();
  for (const [name, value] of known) {
    if (!form.elements[name]) continue;
    const before = form.elements[name].value;
    if (!before) setValue(name, value);
    // What a patient answered on their phone is never taken out.
    if (!before || (before === value && !hasAnswers)) filled.set(name, value);
  }
  form.dispatchEvent(new Event("input"));
}

async function ask(body) {
  const reply = await fetch(found.dataset.url, { method: "POST", body });
  if (!reply.ok || reply.redirected) throw new Error(reply.statusText);
  return reply.text();
}

function lookUp() {
  // A name that came from one ID says nothing about the next.
  const typed = [["number", number], ...ASKED_WITH.map((name) => [name, isOurs(name) ? "" : form.elements[name].value])];
  const question = JSON.stringify(typed);
  if (question === latest.question) return latest.answered;
  const body = new URLSearchParams([...typed, ...["csrfmiddlewaretoken", "at_clinic"].map((name) => [name, form.elements[name].value])]);
  if (hasAnswers) body.set("has_answers", "yes");
  const show = (html) => {
    if (latest.question !== question) return;
    found.innerHTML = html;
    fill(new Map([...found.querySelectorAll("[data-known]")].map(({ dataset }) => [dataset.known, dataset.value])));
  };
  // With no answer, nothing of an earlier ID's person may stay.
  const answered = ask(body).then(show, () => {
    show("");
    latest.question = null;
  });
  latest = { question, answered };
  return answered;
}

function focusFirstOpenQuestion() {
  const needed = [...form.querySelectorAll(".field:has(.required)")].map((field) => [...field.querySelectorAll("input")]);
  const isOpen = (inputs) => !inputs.some((each) => (each.type === "text" ? each.value : each.checked));
  (needed.find(isOpen)?.[0] ?? form.querySelector(".form-actions button")).focus();
}

// A scanner ends with Enter, which must not save the form.
idField.addEventListener("keydown", async (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  if (found) await lookUp();
  if (document.activeElement === idField) focusFirstOpenQuestion();
});

if (found) {
  idField.addEventListener("input", () => WHOLE_ID.test(idField.value.trim()) && lookUp());
  form.addEventListener("change", ({ target }) => ASKED_WITH.includes(target.name) && lookUp());
  found.addEventListener("click", async ({ target }) => {
    const answers = target.closest("[data-answers]");
    if (answers) sessionStorage.scanned = JSON.stringify({ [answers.pathname]: idField.value || number });
    const button = target.closest("button");
    if (!button) return;
    if (idField.value) number = button.value;
    else idField.value = button.value;
    await lookUp();
    focusFirstOpenQuestion();
  });
  // The ID that led to a patient's own answers goes with them. It is stored only until that page opens.
  idField.value ||= JSON.parse(sessionStorage.scanned ?? "{}")[location.pathname] ?? "";
  sessionStorage.removeItem("scanned");
  if (number || ASKED_WITH.some((name) => form.elements[name].value)) lookUp();
}
