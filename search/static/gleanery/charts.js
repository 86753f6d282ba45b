// What a dashboard gains from a script: arrow keys within a chart, PNG files, and refreshing in place.
import { fetchPage, swap } from "./live.js";

const STEPS = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1, Home: -Infinity, End: Infinity };
const chosenPanels = new Map();
let timer;

// A chart is one stop for Tab, or there would be hundreds.
function prepare() {
  document.querySelectorAll(".drawing").forEach((drawing) => {
    drawing.querySelectorAll("a").forEach((bar, number) => bar.setAttribute("tabindex", number ? -1 : 0));
  });
  for (const id of chosenPanels.values()) {
    const choice = document.getElementById(id);
    if (choice) choice.checked = true;
  }
  clearTimeout(timer);
  const seconds = Number(document.getElementById("refresh").value);
  if (seconds) timer = setTimeout(refresh, seconds * 1000);
}

async function refresh() {
  if (document.hidden) return document.addEventListener("visibilitychange", refresh, { once: true });
  const address = location.href;
  const page = await fetchPage(address).catch(() => null);
  if (address !== location.href) return;
  const isFresh = Boolean(page?.getElementById("charts"));
  const bar = document.activeElement.closest(".drawing a")?.getAttribute("href");
  document.getElementById("stale").hidden = isFresh;
  if (isFresh) swap(page, "#charts");
  prepare();
  if (bar) document.querySelector(`.drawing a[href="${CSS.escape(bar)}"]`)?.focus({ preventScroll: true });
}

async function savePng(address) {
  const reply = await fetch(address);
  if (!reply.ok || reply.redirected) return location.reload();
  const image = new Image();
  image.src = URL.createObjectURL(await reply.blob());
  await image.decode();
  const canvas = new OffscreenCanvas(2 * image.width, 2 * image.height);
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await canvas.convertToBlob());
  link.download = `${reply.headers.get("Content-Disposition").match(/"(.*)\.svg"/)[1]}.png`;
  link.click();
}

document.addEventListener("keydown", (event) => {
  const drawing = event.target.closest(".drawing");
  if (!drawing || !(event.key in STEPS) || event.altKey || event.metaKey) return;
  event.preventDefault();
  const bars = [...drawing.querySelectorAll("a")];
  const next = bars[Math.max(0, Math.min(bars.length - 1, bars.indexOf(event.target) + STEPS[event.key]))];
  for (const bar of bars) bar.setAttribute("tabindex", bar === next ? 0 : -1);
  next.focus();
});

document.addEventListener("click", ({ target }) => {
  if (target.dataset.png) savePng(target.dataset.png);
});
document.addEventListener("change", ({ target }) => {
  if (target.matches(".panels input")) chosenPanels.set(target.name, target.id);
});
document.addEventListener("swapped", prepare);
prepare();
