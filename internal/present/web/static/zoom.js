// Zooms the curves of a page, all together, by a drag or by keys.
import { clamp, on } from "./dom.js";
import { followDrag } from "./drag.js";
import { mapOf } from "./map.js";
import { spotAtCursor } from "./reading.js";
import { hideTip } from "./tip.js";
import { changeView } from "./view.js";

/** A drag over fewer pixels than this was not meant as a zoom. */
const leastWidth = 4;

/**
 * @param {HTMLElement} plot
 * @param {number} fromPixel
 * @param {number} toPixel
 */
function zoom(plot, fromPixel, toPixel) {
  const { frame, range = [0, 0] } = mapOf(plot);
  const [left, , right] = frame;
  const perPixel = (range[1] - range[0]) / (right - left);
  // The address gets no more digits than a pixel of the zoomed chart can show.
  const decimals = clamp(Math.ceil(-Math.log10((perPixel * (toPixel - fromPixel)) / (right - left))), 0, 9);
  const [from, to] = [fromPixel, toPixel].map((x) => Number((range[0] + (x - left) * perPixel).toFixed(decimals)));
  hideTip();
  if (from < to) changeView(new URLSearchParams({ from: String(from), to: String(to) }));
}

function unzoom() {
  hideTip();
  changeView(new URLSearchParams({ from: "", to: "" }));
}

on("pointerdown", ".plot.zooms", async (plot, event) => {
  if (event.button !== 0) return;
  const [left, top, right, bottom] = mapOf(plot).frame;
  const corners = await followDrag(plot, event, (from, to) => [
    { x: clamp(from.x, left, right), y: top },
    { x: clamp(to.x, left, right), y: bottom },
  ]);
  if (corners && corners[1].x - corners[0].x >= leastWidth) zoom(plot, corners[0].x, corners[1].x);
});

on("dblclick", ".plot.zooms", unzoom);

on("keydown", ".plot.zooms", (plot, event) => {
  if (event.ctrlKey || event.metaKey) return; // those zoom the browser
  const [left, , right] = mapOf(plot).frame;
  const width = right - left;
  const middle = left + width / 2;
  if (event.key === "+" || event.key === "=") {
    const centre = clamp(spotAtCursor(plot)?.x ?? middle, left + width / 4, right - width / 4);
    zoom(plot, centre - width / 4, centre + width / 4);
  } else if (event.key === "-") {
    zoom(plot, middle - width, middle + width);
  } else if (event.key === "0") {
    unzoom();
  }
});
