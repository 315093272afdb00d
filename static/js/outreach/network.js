// A form is sent only once the site has answered. Otherwise the browser's error page would take
// the place of what was typed. Nothing is stored: the typing stays in the open page.

const PATIENCE_MS = 8000;
const notice = document.getElementById("no-network");
const form = notice.closest("form");
let step = "typing";

async function isReachable() {
  const options = { headers: { Accept: "application/json" }, signal: AbortSignal.timeout(PATIENCE_MS) };
  const response = await fetch(notice.dataset.url, options).catch(() => null);
  notice.hidden = Boolean(response?.ok);
  return notice.hidden;
}

async function sendIfReachable(event) {
  if (event.target !== form || step === "sending") return;
  event.preventDefault();
  event.stopPropagation();
  if (step === "asking") return;
  step = "asking";
  if (await isReachable()) {
    step = "sending";
    form.requestSubmit(event.submitter);
  } else {
    notice.focus();
  }
  step = "typing";
}

addEventListener("submit", sendIfReachable, true);
addEventListener("offline", isReachable);
addEventListener("online", isReachable);
addEventListener("beforeunload", (event) => notice.hidden || event.preventDefault());
