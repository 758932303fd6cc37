// Shows what a point of a chart is: a highlight on the chart, and a box of text beside it.
import { all, byId, clamp } from "./dom.js";
import { mapOf } from "./map.js";

/**
 * @typedef {import("./map.js").Shape} Shape
 * @typedef {import("./map.js").Spot} Spot
 */

export function hideTip() {
  byId("tip").hidden = true;
  for (const highlight of document.querySelectorAll(".highlight")) highlight.remove();
}

/**
 * @param {HTMLElement} plot
 * @param {Shape} shape
 * @param {Spot} spot
 * @param {string} footer
 */
export function showTip(plot, shape, spot, footer) {
  hideTip();
  const layer = highlight(plot, shape);
  if (spot.w && spot.h) {
    layer.append(drawn("rect", { x: spot.x - spot.w / 2, y: spot.y - spot.h / 2, width: spot.w, height: spot.h }));
  } else {
    layer.append(drawn("circle", { cx: spot.x, cy: spot.y, r: 5 }));
  }
  const tip = byId("tip");
  const lines = { b: spot.text, span: shape.name, small: footer };
  tip.replaceChildren(
    ...Object.entries(lines).map(([tag, textContent]) => Object.assign(document.createElement(tag), { textContent })),
  );
  tip.hidden = false;
  placeBeside(tip, plot, spot);
}

/**
 * @param {HTMLElement} tip
 * @param {HTMLElement} plot
 * @param {Spot} spot
 */
function placeBeside(tip, plot, spot) {
  const gap = 14;
  const box = plot.getBoundingClientRect();
  const x = box.left + spot.x;
  const y = box.top + spot.y;
  const room = document.documentElement.clientWidth - tip.offsetWidth;
  const fitsBelow = y + gap + tip.offsetHeight < innerHeight;
  tip.style.left = `${clamp(x + gap < room ? x + gap : x - gap - tip.offsetWidth, 0, room)}px`;
  tip.style.top = `${fitsBelow ? y + gap : y - gap - tip.offsetHeight}px`;
}

/**
 * Sets a run's lines apart in every chart.
 * @param {number} run
 */
export function highlightRun(run) {
  hideTip();
  for (const plot of all(".plot")) {
    for (const shape of mapOf(plot).shapes) {
      if (shape.joined && shape.spots[0].run === run) highlight(plot, shape);
    }
  }
}

/**
 * Adds a layer in a shape's colour, with its line if there are others to tell it from.
 * @param {HTMLElement} plot
 * @param {Shape} shape
 * @returns {SVGElement}
 */
function highlight(plot, shape) {
  const { frame, shapes } = mapOf(plot);
  const layer = drawn("svg", { class: "highlight" });
  layer.style.color = shape.colour;
  if (shape.joined && shapes.some((other) => other.name !== shape.name)) {
    const [x, y, right, bottom] = frame;
    const area = { x, y, width: right - x, height: bottom - y };
    const clipped = drawn("svg", { ...area, viewBox: Object.values(area).join(" ") });
    const d = `M${shape.spots.map((spot) => `${spot.x},${spot.y}`).join("L")}`;
    clipped.append(drawn("path", { d, class: "halo" }), drawn("path", { d }));
    layer.append(clipped);
  }
  plot.append(layer);
  return layer;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @returns {SVGElement}
 */
function drawn(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}
