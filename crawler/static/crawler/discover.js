// The preview follows each edit of a selector. Without this script, "Update the preview" does the same.
for (const form of document.querySelectorAll("form.asking")) {
  const waiting = form.querySelector(".waiting");
  form.addEventListener("submit", () => (waiting.hidden = false));
  addEventListener("pageshow", () => (waiting.hidden = true));
}

const form = document.getElementById("adjust");
let timer, isBusy, isStale;

async function follow() {
  // One request at a time, so that a slow selector cannot take up the server's threads.
  isStale = isBusy;
  if (isBusy) return;
  isBusy = true;
  try {
    const body = new FormData(form);
    body.set("live", "1");
    const reply = await fetch(location.href, { method: "POST", body });
    if (reply.redirected) return location.assign(reply.url);
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    for (const part of page.querySelectorAll("[data-follows]")) {
      document.getElementById(part.id)?.replaceChildren(...part.childNodes);
    }
  } finally {
    isBusy = false;
    if (isStale) follow();
  }
}

form?.addEventListener("input", ({ target }) => {
  if (target.name === "kind") return form.requestSubmit();
  if (!/^(list|detail)\./.test(target.name)) return;
  clearTimeout(timer);
  timer = setTimeout(follow, 300);
});
