// Brushes the axes of parallel coordinates, by a drag or by keys.
import { clamp, on } from "./dom.js";
import { followDrag, hasJustDragged } from "./drag.js";
import { mapOf } from "./map.js";
import { changeView, query } from "./view.js";

/**
 * @typedef {import("./map.js").Axis} Axis
 * @typedef {{name: string, isMetric: boolean, from: string, to: string}} Brush
 */

/**
 * @param {HTMLElement} handle
 * @returns {{plot: HTMLElement, axis: Axis}}
 */
function axisOf(handle) {
  const plot = handle.parentElement ?? handle;
  return { plot, axis: (mapOf(plot).axes ?? [])[Number(handle.dataset.axis)] };
}

/**
 * @param {string} text from the address
 * @param {Axis} axis
 * @returns {Brush | null} the brush, if it is one on that axis
 */
function brushOn(text, axis) {
  try {
    const brush = JSON.parse(text);
    return brush.name === axis.name && brush.isMetric === axis.isMetric ? brush : null;
  } catch {
    return null;
  }
}

/**
 * Lets the axis' brush cover some of its stops. With none, it has no brush.
 * @param {Axis} axis
 * @param {Axis["stops"]} stops
 */
function setBrush(axis, stops) {
  const changes = new URLSearchParams({ page: "", brush: "" });
  for (const text of query().getAll("brush")) {
    if (!brushOn(text, axis)) changes.append("brush", text);
  }
  if (stops.length > 0) {
    const ends = { from: stops[0].literal, to: stops[stops.length - 1].literal };
    changes.append("brush", JSON.stringify({ name: axis.name, isMetric: axis.isMetric, ...ends }));
  }
  changeView(changes);
}

const halfWidth = 8;

on("pointerdown", ".handle", async (handle, event) => {
  if (event.button !== 0) return;
  const { plot, axis } = axisOf(handle);
  const corners = await followDrag(plot, event, (from, to) => [
    { x: axis.x - halfWidth, y: clamp(from.y, 0, plot.clientHeight) },
    { x: axis.x + halfWidth, y: clamp(to.y, 0, plot.clientHeight) },
  ]);
  if (corners) setBrush(axis, axis.stops.filter(({ y }) => y >= corners[0].y && y <= corners[1].y));
  else if (!hasJustDragged()) setBrush(axis, []);
});

/** A key moves a brush by this share of the axis' stops. */
const keyShare = 0.1;

on("keydown", ".handle", (handle, event) => {
  const { axis } = axisOf(handle);
  if (event.key === "Escape") setBrush(axis, []);
  if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
  event.preventDefault();
  const count = axis.stops.length;
  const stride = Math.ceil(count * keyShare);
  const isUp = event.key === "ArrowUp";
  const brush = query().getAll("brush").map((text) => brushOn(text, axis)).find(Boolean);
  const first = axis.stops.findIndex(({ literal }) => literal === brush?.from);
  const last = axis.stops.findIndex(({ literal }) => literal === brush?.to);
  const move = isUp ? stride : -stride;
  if (first < 0 || last < 0) {
    setBrush(axis, isUp ? axis.stops.slice(0, stride) : axis.stops.slice(-stride));
  } else if (event.shiftKey) {
    setBrush(axis, axis.stops.slice(first, Math.max(last + move, first) + 1));
  } else {
    const shift = clamp(move, -first, count - 1 - last);
    setBrush(axis, axis.stops.slice(first + shift, last + shift + 1));
  }
});
