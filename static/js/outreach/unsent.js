// On the site's other pages: sends what is unsent, and says how many are left, also at signing out.

const notice = document.getElementById("outreach-unsent");

async function watch() {
  const [store, { connect, send }] = await Promise.all([import("./store.js"), import("./sending.js")]);
  let count = 0;

  async function showCount() {
    count = (await store.all()).length;
    notice.querySelector("strong").textContent = count;
    notice.hidden = !count;
  }

  async function sendAll() {
    await showCount();
    if (!count || !notice.dataset.sendUrl) return;
    const { link, token } = await connect(notice.dataset.sendUrl);
    if (link === "online") await send(notice.dataset.sendUrl, token, showCount);
  }

  document.querySelector(`form[action="${notice.dataset.signOutUrl}"]`)?.addEventListener("submit", (event) => {
    if (count && !confirm(notice.dataset.question.replace("{count}", count))) event.preventDefault();
  });
  addEventListener("online", sendAll);
  addEventListener("focus", showCount);
  sendAll();
}

if (localStorage.outreach) watch();
