// Fetches the parts of a page when they come near the screen, and a chart at the width that it has there.
import { all } from "./dom.js";
import { morphChildren } from "./morph.js";
import { textAt } from "./server.js";

/**
 * @typedef {object} State
 * @property {string} address that was last asked for
 * @property {number} edition of the data at that time
 * @property {string} html that is shown
 * @property {Promise<void>} loading
 */

/** @type {WeakMap<HTMLElement, State>} */
const states = new WeakMap();

/** Rises whenever the data may have changed. */
let edition = 0;

/** How far outside the screen a part is fetched, in pixels. */
const reach = 400;

// A part that comes onto the screen must not wait for the others there.
const arriving = new IntersectionObserver(() => loadParts());
const approaching = new IntersectionObserver(() => loadParts(), { rootMargin: `${reach}px` });

let resizing = 0;
const resized = new ResizeObserver(() => {
  const pause = 100;
  clearTimeout(resizing);
  resizing = setTimeout(loadParts, pause);
});

/** @returns {Promise<unknown>} */
export function reloadParts() {
  edition++;
  return loadParts();
}

/**
 * Fetches the parts near the screen that are out of date. Those on it come first, and are painted before the rest.
 * @returns {Promise<unknown>}
 */
export async function loadParts() {
  const parts = all("[data-part]");
  for (const part of parts.filter((candidate) => !states.has(candidate))) {
    states.set(part, { address: "", edition, html: "", loading: Promise.resolve() });
    arriving.observe(part);
    approaching.observe(part);
    if ("sized" in part.dataset) resized.observe(part);
  }
  await Promise.all(parts.map((part) => update(part, 0)));
  await painted();
  return Promise.all(all("[data-part]").map((part) => update(part, reach)));
}

/**
 * Lasts until the next frame has been painted. A hidden page has none, so there it ends at once.
 * @returns {Promise<void>}
 */
function painted() {
  return new Promise((resolve) => (document.hidden ? resolve() : requestAnimationFrame(() => setTimeout(resolve))));
}

/**
 * @param {HTMLElement} part
 * @param {number} margin around the screen, beyond which it is not fetched
 * @returns {Promise<void> | undefined}
 */
function update(part, margin) {
  const state = states.get(part);
  const address = addressOf(part);
  if (!state || (state.address === address && state.edition === edition)) return state?.loading;
  if (state.address !== address) part.setAttribute("aria-busy", "true");
  if (!isNear(part, margin)) return undefined;
  const isNewView = state.address !== address || part.hasAttribute("aria-busy");
  state.address = address;
  state.edition = edition;
  state.loading = load(part, state, isNewView);
  return state.loading;
}

/**
 * Fetches a part again at once.
 * @param {HTMLElement} part
 * @returns {Promise<void> | undefined}
 */
export function reloadPart(part) {
  const state = states.get(part);
  if (state) state.edition = -1;
  return update(part, reach);
}

/**
 * @param {HTMLElement} part
 * @param {number} margin
 * @returns {boolean}
 */
function isNear(part, margin) {
  const box = part.getBoundingClientRect();
  return !part.closest("details:not([open])") && box.bottom >= -margin && box.top <= innerHeight + margin;
}

/**
 * @param {HTMLElement} part
 * @returns {string}
 */
function addressOf(part) {
  const address = part.dataset.part ?? "";
  if (!("sized" in part.dataset)) return address;
  const style = getComputedStyle(part);
  const width = part.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight);
  return `${address}&w=${Math.floor(width) - 1}`; // clientWidth may be rounded up
}

/**
 * Sends the event "part" before it changes the element, and "rendered" after.
 * @param {HTMLElement} part
 * @param {State} state
 * @param {boolean} isNewView
 */
async function load(part, state, isNewView) {
  const asked = { ...state };
  const html = await textAt(asked.address);
  if (state.address !== asked.address || state.edition !== asked.edition) return; // a later request has taken over
  const isDragged = part.querySelector(".band") !== null;
  if (html === null || isDragged) {
    state.edition = -1;
    return;
  }
  if (html !== state.html) {
    state.html = html;
    const fresh = document.createElement("div");
    fresh.innerHTML = html;
    part.dispatchEvent(new CustomEvent("part", { bubbles: true, detail: isNewView }));
    morphChildren(part, fresh, !isNewView);
    part.dispatchEvent(new Event("rendered", { bubbles: true }));
  }
  part.removeAttribute("aria-busy");
  if (part.querySelector("[data-part]")) loadParts();
}

document.addEventListener("toggle", () => loadParts(), true);
