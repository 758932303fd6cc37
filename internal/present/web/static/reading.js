// Reads a chart's points by pointer or by key, and opens their runs.
import { clamp, on } from "./dom.js";
import { hasJustDragged } from "./drag.js";
import { mapOf, nearest, placeOf, shownSpots } from "./map.js";
import { hideTip, highlightRun, showTip } from "./tip.js";
import { query } from "./view.js";

/** @typedef {import("./map.js").Spot} Spot */

// In pixels: from how far a click opens a point, and from how far the pointer names one that is not on a curve.
const clickReach = 10;
const tipReach = 30;

/**
 * @param {Spot} spot
 * @returns {string} the address of its run, or "" if it has none or that is this page
 */
function runAddressOf({ run }) {
  const isHere = location.pathname === "/run" && query().get("id") === String(run);
  return run && !isHere ? `/run?id=${run}` : "";
}

/**
 * @param {HTMLElement} plot
 * @param {MouseEvent} event
 * @returns {string} the address that a click there opens, or ""
 */
function point(plot, event) {
  const map = mapOf(plot);
  const hit = nearest(map, placeOf(plot, event));
  if (!hit || plot.querySelector(".band") || (hit.distance > tipReach && !map.range)) {
    hideTip();
    return "";
  }
  const isOnHandle = event.target instanceof Element && event.target.closest(".handle") !== null;
  const address = hit.distance <= clickReach && !isOnHandle ? runAddressOf(hit.spot) : "";
  showTip(plot, hit.shape, hit.spot, address && `Click to open run ${hit.spot.run}`);
  return address;
}

/** A finger cannot hover, so its first tap names a point, and only a second one opens it. */
let tapped = "";
let isTouch = false;

on("pointerdown", ".plot", (_, event) => (isTouch = event.pointerType === "touch"));
on("pointermove", ".plot", (plot, event) => plot.classList.toggle("opens", point(plot, event) !== ""));
on("pointerout", ".plot, [data-run]", (_, event) => event.pointerType === "touch" || hideTip());
on("focusout", ".plot, [data-run]", hideTip);
on("pointerover", "[data-run]", (key) => highlightRun(Number(key.dataset.run)));
on("focusin", "[data-run]", (key) => highlightRun(Number(key.dataset.run)));
addEventListener("wheel", hideTip, { passive: true });
addEventListener("touchmove", hideTip, { passive: true });

/** A double click ends a zoom, so on a zoomed chart a click waits this many milliseconds for a second one. */
const doubleClickTime = 350;
let opening = 0;

on("click", ".plot", (plot, event) => {
  clearTimeout(opening);
  if (hasJustDragged() || (event.detail > 1 && !isTouch)) return;
  const address = point(plot, event);
  const isFirstTap = isTouch && address !== tapped;
  tapped = address;
  if (!address || isFirstTap) return;
  const isZoomed = plot.classList.contains("zooms") && query().has("from");
  if (event.ctrlKey || event.metaKey) open(address);
  else if (isZoomed) opening = setTimeout(() => location.assign(address), doubleClickTime);
  else location.assign(address);
});

/** @type {WeakMap<HTMLElement, {shape: number, spot: number}>} */
const cursors = new WeakMap();

/**
 * How far each key moves among the shapes, and along one.
 * @type {Record<string, [number, number]>}
 */
const moves = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [0, -20],
  PageDown: [0, 20],
  Home: [0, -Infinity],
  End: [0, Infinity],
  Enter: [0, 0],
};

/**
 * Returns the shapes from the top one down, each with its spots from left to right. A heatmap's boxes count as one.
 * @param {HTMLElement} plot
 * @returns {{shape: import("./map.js").Shape, spots: Spot[]}[]}
 */
function tracksOf(plot) {
  const map = mapOf(plot);
  const tracks = map.shapes.map((shape) => ({ shape, spots: [...shownSpots(map, shape)].sort((a, b) => a.x - b.x) }));
  if (map.shapes[0]?.spots[0].w) return [{ shape: map.shapes[0], spots: tracks.flatMap(({ spots }) => spots) }];
  return tracks.filter(({ spots }) => spots.length > 0).reverse();
}

/**
 * @param {HTMLElement} plot
 * @returns {Spot | undefined} the one that the keys have reached
 */
export function spotAtCursor(plot) {
  const cursor = cursors.get(plot);
  return cursor && tracksOf(plot)[cursor.shape]?.spots[cursor.spot];
}

on("keydown", ".plot", (plot, event) => {
  if (event.key === "Escape") hideTip();
  const move = moves[event.key];
  if (event.target !== plot || !move || event.altKey) return;
  const tracks = tracksOf(plot);
  if (tracks.length === 0) return;
  event.preventDefault();
  const before = cursors.get(plot);
  const lengths = tracks.map((track) => track.spots.length);
  const shape = clamp(before ? before.shape + move[0] : lengths.indexOf(Math.max(...lengths)), 0, tracks.length - 1);
  const { spots } = tracks[shape];
  const index = clamp((before?.spot ?? -1) + move[1], 0, spots.length - 1);
  cursors.set(plot, { shape, spot: index });
  const address = runAddressOf(spots[index]);
  if (event.key === "Enter" && before && address) location.assign(address);
  showTip(plot, tracks[shape].shape, spots[index], address && `Enter opens run ${spots[index].run}`);
});
