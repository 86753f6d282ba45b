// Follows search links and forms without a full reload. The server draws every page; this swaps the parts marked
// data-live, so that the address, Back and the page without JavaScript all behave alike.

let loading;
let shownAddress = location.pathname + location.search;

export async function fetchPage(url, signal, headers = {}) {
  const reply = await fetch(url, { signal, headers, cache: "no-store" });
  return new DOMParser().parseFromString(await reply.text(), "text/html");
}

export function swap(page, selector) {
  const focused = document.activeElement;
  for (const old of document.querySelectorAll(selector)) {
    const fresh = page.getElementById(old.id);
    for (const details of old.querySelectorAll("details[id][open]")) page.getElementById(details.id)?.setAttribute("open", "");
    if (fresh) old.replaceChildren(...fresh.childNodes);
  }
  if (focused.id && !focused.isConnected) document.getElementById(focused.id)?.focus({ preventScroll: true });
}

async function show(url, { remember = true, toTop = false } = {}) {
  loading?.abort();
  const { signal } = (loading = new AbortController());
  const main = document.querySelector("main");
  main.setAttribute("aria-busy", "true");
  const box = document.getElementById("q");
  const typed = box?.value;
  const page = await fetchPage(url, signal).catch(() => null);
  if (signal.aborted) return;
  main.removeAttribute("aria-busy");
  // Anything else, such as the sign-in page or no answer, is for the browser to show.
  if (!page?.querySelector("[data-live]")) return location.assign(url);
  if (remember) history.pushState(null, "", url);
  shownAddress = location.pathname + location.search;
  document.title = page.title;
  if (box && box.value === typed) box.value = page.getElementById("q").value;
  swap(page, "[data-live], #messages");
  const status = document.getElementById("announcement");
  if (status) status.textContent = document.getElementById("total").textContent;
  if (toTop) scrollTo(0, 0);
  document.dispatchEvent(new Event("swapped"));
}

export function follow(link) {
  return show(link.href, { toTop: Boolean(link.closest(".pager")) });
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='?']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  follow(link);
});

document.addEventListener("submit", (event) => {
  if (event.target.id !== "filters") return;
  event.preventDefault();
  const filled = [...new FormData(event.target)].filter(([, value]) => value);
  show(filled.length ? `?${new URLSearchParams(filled)}` : location.pathname);
});

document.addEventListener("change", ({ target }) => {
  if (target.form?.id === "filters" && target.matches("[type=checkbox], select")) target.form.requestSubmit();
});

addEventListener("popstate", () => {
  if (location.pathname + location.search !== shownAddress) show(location.href, { remember: false });
});

let typing;
document.getElementById("q")?.addEventListener("input", ({ target, inputType }) => {
  clearTimeout(typing);
  // Browsers differ in how they say that a suggestion was picked.
  const picked = !inputType || inputType === "insertReplacementText";
  if (picked && [...target.list.options].some((option) => option.value === target.value)) return target.form.requestSubmit();
  typing = setTimeout(async () => {
    const typed = target.value;
    const reply = await fetch(`${target.dataset.suggest}?${new URLSearchParams({ q: typed })}`).catch(() => null);
    if (!reply?.ok || reply.redirected) return;
    const { suggestions } = await reply.json();
    if (typed === target.value) target.list.replaceChildren(...suggestions.map((text) => new Option(text, text)));
  }, 150);
});

document.documentElement.classList.add("scripted");
