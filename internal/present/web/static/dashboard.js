// @ts-check
"use strict";

const root = document.documentElement;
root.dataset.theme = localStorage.getItem("theme") ?? "";

// MLflow's client prints links in the form of its own pages.
const linkedRun = /^#\/experiments\/\d+\/runs\/(\d+)/.exec(location.hash);
if (linkedRun) location.replace(`/run?id=${linkedRun[1]}`);

function switchTheme() {
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
  localStorage.setItem("theme", root.dataset.theme);
}

/**
 * @param {string} address
 * @returns {Promise<string>}
 */
async function textAt(address) {
  return (await fetch(address, { cache: "no-store" })).text();
}

/**
 * Replaces an element's content with HTML from our server, and keeps the ticks, the focus and the scrolling.
 * @param {Element} element
 * @param {string} html
 */
function replace(element, html) {
  const focused = element.contains(document.activeElement) ? document.activeElement : null;
  const ticked = [...element.querySelectorAll("input:checked")].map((box) => box.id);
  const scrolled = [...element.querySelectorAll(".scroll")].map((box) => box.scrollLeft);
  const reachable = "a, button, input, select, [tabindex]";
  const place = focused ? [...element.querySelectorAll(reachable)].indexOf(focused) : -1;
  element.innerHTML = html;
  for (const id of ticked) document.getElementById(id)?.setAttribute("checked", "");
  element.querySelectorAll(".scroll").forEach((box, i) => (box.scrollLeft = scrolled[i] ?? 0));
  const again = element.querySelectorAll(reachable)[place];
  if (again instanceof HTMLElement || again instanceof SVGElement) again.focus({ preventScroll: true });
}

/** @returns {Promise<unknown>} */
function loadParts() {
  return Promise.all(
    [...document.querySelectorAll("[data-part]")].map(async (part) => {
      replace(part, await textAt(part.getAttribute("data-part") ?? ""));
      part.removeAttribute("aria-busy");
    }),
  );
}

/**
 * @param {ParentNode} page
 * @returns {string}
 */
function partsOf(page) {
  return [...page.querySelectorAll("[data-part]")].map((part) => part.getAttribute("data-part")).join();
}

async function refresh() {
  const fresh = new DOMParser().parseFromString(await textAt(location.href), "text/html");
  document.body.dataset.pulse = fresh.body.dataset.pulse;
  const stale = partsOf(fresh) === partsOf(document) ? "[data-live]" : "[data-live], [data-parts]";
  for (const region of document.querySelectorAll(stale)) {
    const html = fresh.getElementById(region.id)?.innerHTML;
    const inUse = region.querySelector("select") && region.contains(document.activeElement);
    if (html !== undefined && html !== region.innerHTML && !inUse) replace(region, html);
  }
  await loadParts();
}

/**
 * Refreshes the page when the database changes, and now and then while something runs, since a process that dies
 * changes nothing. The longer that takes, the longer it rests, which leaves a running sweep its cores.
 */
async function follow() {
  for (let rest = 1000, turn = 1; ; turn++) {
    await new Promise((resolve) => setTimeout(resolve, rest));
    const began = performance.now();
    try {
      const due = turn % 10 === 0 && document.querySelector(".status.running");
      if (!document.hidden && (due || (await textAt("/pulse")) !== document.body.dataset.pulse)) await refresh();
    } catch {
      // The server is away for now.
    }
    rest = Math.min(Math.max(1000, 20 * (performance.now() - began)), 30_000);
  }
}

/** @param {PointerEvent | FocusEvent} event */
function showTip(event) {
  document.getElementById("tip")?.remove();
  const spot = event.target instanceof Element ? event.target.closest(".spot") : null;
  if (!spot) return;
  const tip = Object.assign(document.createElement("div"), { id: "tip", textContent: spot.getAttribute("aria-label") });
  document.body.append(tip);
  const box = spot.getBoundingClientRect();
  const [x, y] = event instanceof PointerEvent ? [event.clientX, event.clientY] : [box.right, box.bottom];
  tip.style.left = `${Math.max(0, Math.min(x + 12, innerWidth - tip.offsetWidth - 20))}px`;
  tip.style.top = `${Math.min(y + 16, innerHeight - tip.offsetHeight)}px`;
}

document.addEventListener("pointerover", showTip);
document.addEventListener("focusin", showTip);
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && event.target instanceof HTMLTextAreaElement) event.target.form?.requestSubmit();
});
document.addEventListener("DOMContentLoaded", () => {
  document.getElementById("theme")?.addEventListener("click", switchTheme);
  loadParts();
  if (document.querySelector("[data-live]")) follow();
});
