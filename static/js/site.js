// Small conveniences. Every page works without them.

// "None of these" excludes the other boxes, and Tab then skips them.
function keepNoneExclusive(box) {
  const boxes = [...box.closest("fieldset").querySelectorAll("input")];
  const none = boxes.find((each) => each.value === "none");
  if (!none) return;
  for (const other of boxes.filter((each) => each !== none)) {
    if (box === none && none.checked) other.checked = false;
    if (box === other && other.checked) none.checked = false;
  }
  for (const other of boxes) other.tabIndex = none.checked && other !== none ? -1 : 0;
}

document.addEventListener("change", ({ target }) => {
  if (target.matches("fieldset input[type=checkbox]")) keepNoneExclusive(target);
}, true);

document.addEventListener("click", (event) => {
  if (event.target.closest("[data-print]")) window.print();
  const link = event.target.closest(".error-summary a");
  const field = link && document.querySelector(link.hash);
  if (field) {
    event.preventDefault();
    field.scrollIntoView({ block: "center" });
    (field.querySelector(".options input") ?? field).focus();
  }
});

// The server reads a birth date and sex from a resident ID; show them in the blank fields.
document.addEventListener("htmx:afterSwap", ({ target }) => {
  for (const { dataset } of target.querySelectorAll("[data-fills]")) {
    for (const input of document.getElementsByName(dataset.fills)) {
      if (input.type === "radio") input.checked = input.value === dataset.value;
      else if (!input.value && input !== document.activeElement) input.value = dataset.value;
    }
  }
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key === "/" && !target.matches("input, textarea, select")) {
    event.preventDefault();
    document.getElementById("search")?.focus();
  }
  // The keyboard's way to clear an answer.
  if (["Backspace", "Delete"].includes(key) && target.matches("input[type=radio]")) {
    target.checked = false;
    target.dispatchEvent(new Event("input", { bubbles: true }));
  }
});

// A patient who was opened from a worklist leads back to it, however many forms later.
if (document.querySelector("[data-worklist]")) sessionStorage.worklist = location.href;
else if (!document.querySelector(".banner, .letter")) sessionStorage.removeItem("worklist");
const backToList = document.getElementById("back-to-list");
if (backToList && sessionStorage.worklist) {
  backToList.href = sessionStorage.worklist;
  backToList.hidden = false;
}

// The second half of a double click must not decide for the patients on the next page.
for (const button of document.querySelectorAll("[data-pauses]")) {
  button.disabled = true;
  setTimeout(() => (button.disabled = false), 500);
}

// A long list of boxes can be narrowed by typing. What is ticked stays in view.
for (const search of document.querySelectorAll(".narrows")) {
  search.hidden = false;
  search.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  search.addEventListener("input", () => {
    const typed = search.value.trim().toLowerCase();
    for (const label of search.parentElement.querySelectorAll("label")) {
      label.hidden = !label.control.checked && !label.textContent.toLowerCase().includes(typed);
    }
  });
}
