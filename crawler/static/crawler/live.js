// While a run is under way, fetches the page again and swaps in the parts marked data-live.
async function refresh() {
  if (!document.querySelector("[data-running]")) return;
  try {
    const fresh = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
    for (const part of document.querySelectorAll("[data-live]")) {
      const twin = fresh.getElementById(part.id);
      // Replacing a button between press and release would swallow the click.
      if (twin && !part.matches(":active")) part.replaceWith(twin);
    }
  } catch {
    // The server is restarting; the next round will find it.
  }
  setTimeout(refresh, 1000);
}
setTimeout(refresh, 1000);
