// Keeps the chosen runs, across pages, filters and the browser's tabs.
import { all, byId, on } from "./dom.js";
import { changeView, query } from "./view.js";

const storageKey = `chosen-${document.body.dataset.database}`;

/** A comparison shows the runs in its address, so there those are the chosen ones. */
const isComparison = location.pathname === "/overlay";

/** @returns {string[]} */
function chosen() {
  if (isComparison) return query().getAll("run");
  return (localStorage.getItem(storageKey) ?? "").split(" ").filter(Boolean);
}

/** @param {string[]} runs */
function choose(runs) {
  localStorage.setItem(storageKey, runs.join(" "));
  if (isComparison && runs.length === 0) location.assign("/runs");
  else if (isComparison) changeView(comparisonOf(runs));
  show();
}

/**
 * @param {string[]} runs
 * @returns {URLSearchParams}
 */
function comparisonOf(runs) {
  return new URLSearchParams(runs.map((run) => ["run", run]));
}

/**
 * @param {string} selector
 * @returns {HTMLInputElement[]}
 */
function boxes(selector) {
  return all(selector).filter((box) => box instanceof HTMLInputElement);
}

function show() {
  const runs = chosen();
  const shown = boxes("[data-choose]");
  for (const box of shown) box.checked = runs.includes(box.dataset.choose ?? "");
  for (const box of boxes("[data-choose-all]")) {
    box.checked = shown.every((other) => other.checked);
    box.indeterminate = !box.checked && shown.some((other) => other.checked);
  }
  byId("tray").hidden = runs.length === 0 || isComparison;
  byId("tray-count").textContent = runs.length === 1 ? "1 run chosen" : `${runs.length} runs chosen`;
  byId("overlay").setAttribute("href", `/overlay?${comparisonOf(runs)}`);
}

on("change", "[data-choose], [data-choose-all]", (box) => {
  if (!(box instanceof HTMLInputElement)) return;
  const affected = "chooseAll" in box.dataset ? boxes("[data-choose]") : [box];
  const runs = new Set(chosen());
  for (const { dataset } of affected) {
    if (box.checked) runs.add(dataset.choose ?? "");
    else runs.delete(dataset.choose ?? "");
  }
  choose([...runs]);
});

on("click", "#unchoose", () => choose([]));
document.addEventListener("rendered", show);
addEventListener("storage", show);
show();
