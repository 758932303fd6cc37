// Follows a drag over a chart, and shows it as a band.
import { placeOf } from "./map.js";

/** @typedef {import("./map.js").Place} Place */

/** A pointer that moves fewer pixels than this has clicked. */
const leastDrag = 4;

let dragged = false;
document.addEventListener("pointerdown", () => (dragged = false), true);

/** @returns {boolean} whether the present click only ends a drag */
export function hasJustDragged() {
  return dragged;
}

/**
 * @param {HTMLElement} plot
 * @param {PointerEvent} down
 * @param {(from: Place, to: Place) => [Place, Place]} cornersOf the band
 * @returns {Promise<[Place, Place] | null>} its top left and bottom right corner, or null after a click or Escape
 */
export function followDrag(plot, down, cornersOf) {
  const from = placeOf(plot, down);
  const band = Object.assign(document.createElement("i"), { className: "band" });
  const listening = new AbortController();
  const options = { signal: listening.signal };
  /** @type {[Place, Place] | null} */
  let corners = null;

  /** @param {PointerEvent} event */
  const move = (event) => {
    const to = placeOf(plot, event);
    if (!dragged && Math.hypot(to.x - from.x, to.y - from.y) < leastDrag) return;
    dragged = true;
    const [a, b] = cornersOf(from, to);
    const x = Math.min(a.x, b.x);
    const y = Math.min(a.y, b.y);
    corners = [{ x, y }, { x: Math.max(a.x, b.x), y: Math.max(a.y, b.y) }];
    band.style.cssText = `left: ${x}px; top: ${y}px; width: ${corners[1].x - x}px; height: ${corners[1].y - y}px`;
    plot.append(band);
  };

  return new Promise((resolve) => {
    /** @param {[Place, Place] | null} result */
    const end = (result) => {
      listening.abort();
      band.remove();
      resolve(result);
    };
    addEventListener("pointermove", move, options);
    addEventListener("pointerup", () => end(corners), options);
    addEventListener("pointercancel", () => end(null), options);
    addEventListener("keydown", (event) => event.key === "Escape" && end(null), options);
  });
}
