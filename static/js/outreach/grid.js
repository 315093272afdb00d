// The paper forms' grid: a digit moves on by itself, and Enter never saves half a row.

const form = document.getElementById("main-form");
const NOT_ANSWERED = "-";

const typedIn = (cell) => cell.value.normalize("NFKC").trim();
const wordsOf = (cell) => JSON.parse(cell.dataset.words ?? "{}");

// Few forms have a new phone number, so only Tab goes there.
function moveOn(cell) {
  const stops = [...form.querySelectorAll("input[type=text], #save")];
  const next = stops.slice(stops.indexOf(cell) + 1).find((each) => !each.name.endsWith("-phone"));
  next.focus();
  next.select?.();
}

// The answer in words, so that a slip is seen.
function explain(cell) {
  const digits = [...typedIn(cell)];
  const { alarms } = cell.dataset;
  if (cell.dataset.words) cell.nextElementSibling.value = digits.map((each) => wordsOf(cell)[each] ?? each).join("; ");
  if (alarms) cell.closest(".paper-row").querySelector(".tag").hidden = !digits.some((each) => alarms.includes(each));
}

function isFinished(cell) {
  const typed = typedIn(cell);
  const isAnswer = "several" in cell.dataset ? typed === "0" : typed in wordsOf(cell);
  return isAnswer || (typed === NOT_ANSWERED && cell.dataset.words);
}

const cells = () => [...form.querySelectorAll(".cell input")];

form.addEventListener("input", ({ target, inputType, isComposing }) => {
  // Answers that are put back after a time-out come with one event for all.
  if (!inputType) return cells().forEach(explain);
  explain(target);
  if (inputType === "insertText" && !isComposing && isFinished(target)) moveOn(target);
});

form.addEventListener("keydown", (event) => {
  const { key, target, isComposing } = event;
  if (key !== "Enter" || isComposing || target.type !== "text") return;
  event.preventDefault();
  if (target.name.endsWith("-number") && !target.value) document.getElementById("save").focus();
  // A needless Enter must not skip a question, which would put every later answer one place out.
  else if (target.value || !target.dataset.words) moveOn(target);
});

form.addEventListener("click", ({ target }) => {
  const row = target.closest(".whose button")?.closest(".paper-row");
  if (!row) return;
  for (const each of row.querySelectorAll("input, output")) each.value = "";
  for (const each of row.querySelectorAll(".error")) each.remove();
  row.querySelector("[aria-live]").replaceChildren();
  row.querySelector(".tag").hidden = true;
  row.querySelector("input").focus();
});

cells().forEach(explain);
if (!form.querySelector(".error-summary")) [...form.querySelectorAll("input[type=text]")].find((each) => !each.value).focus();
