// Sets marks in place, and keeps the counts beside them true.
import { fetchPage, swap } from "./live.js";

let recounting;
async function recount(selector) {
  if (!document.querySelector(selector)) return;
  recounting?.abort();
  recounting = new AbortController();
  const page = await fetchPage(location.href, recounting.signal, { "X-Counts": "1" }).catch(() => null);
  if (page) swap(page, selector);
}

function countIfPutOff() {
  // Counts that are still on their way belong to the search before this one.
  recounting?.abort();
  if (document.querySelector("[data-later]")) recount("[data-counts]");
}
document.addEventListener("swapped", countIfPutOff);
countIfPutOff();

async function press(button) {
  const { form } = button;
  const options = { method: "POST", body: new FormData(form, button), headers: { "X-Fragment": "1" }, keepalive: true };
  const reply = await fetch(form.action, options).catch(() => null);
  // Sent the ordinary way, the form brings up whatever is wrong, and the mark is not lost in silence.
  if (!reply?.ok || reply.redirected) {
    form.dataset.plain = "true";
    return form.requestSubmit(button);
  }
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  const hadFocus = document.activeElement === button;
  swap(page, `#${form.id}`);
  if (hadFocus) form.elements[button.name].focus();
  recount("[data-counts]");
}

document.addEventListener("submit", (event) => {
  if (!event.target.matches(".marks:not([data-plain])")) return;
  event.preventDefault();
  press(event.submitter);
});

// Reading a record at its source is reading it.
for (const type of ["click", "auxclick"]) {
  document.addEventListener(type, ({ target, button }) => {
    const unread = target.closest("[data-key=v]")?.closest(".result")?.querySelector("[name=read][value=on]");
    if (unread && button < 2) press(unread);
  });
}

// Back shows the list as it was left, which is before the record was read.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted || performance.getEntriesByType("navigation")[0]?.type === "back_forward") recount("[data-counts], .result .marks");
});
