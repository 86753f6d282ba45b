// j and k move through the results, / goes to the search box, and any other key presses the control of the
// current result (or of a record's page) whose data-key it is.
import { follow } from "./live.js";

const current = () => document.activeElement.closest(".result");
const results = () => [...document.querySelectorAll(".result")];

async function move(step) {
  const index = results().indexOf(current());
  // With no current result, start from the first one in sight.
  let next = index < 0 ? results().find((result) => result.getBoundingClientRect().top >= 0) : results()[index + step];
  const pageLink = document.querySelector(step > 0 ? "a[rel=next]" : "a[rel=prev]");
  if (!next && pageLink) {
    await follow(pageLink);
    next = results().at(step > 0 ? 0 : -1);
  }
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.target.matches("input:not([type=checkbox]), textarea, select")) {
    if (event.key === "Escape") {
      // Or the browser would empty the search box.
      event.preventDefault();
      event.target.blur();
    }
    return;
  }
  if (event.key === "j" || event.key === "k") move(event.key === "j" ? 1 : -1);
  else if (event.key === "/" && document.getElementById("q")) {
    event.preventDefault();
    document.getElementById("q").select();
  } else if (/^[a-z]$/.test(event.key)) {
    (current() ?? document.querySelector(".record"))?.querySelector(`[data-key=${event.key}]`)?.click();
  }
});

// Back from a record's page carries on from that result.
document.addEventListener("click", ({ target }) => {
  const opened = target.closest("[data-key=o]")?.closest(".result");
  if (opened) history.replaceState({ opened: opened.id }, "");
});
addEventListener("pageshow", () => document.getElementById(history.state?.opened)?.focus({ preventScroll: true }));
