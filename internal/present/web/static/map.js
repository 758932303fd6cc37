// Finds what lies where in a chart, from the map that the server sends with it.

/**
 * @typedef {{x: number, y: number}} Place in pixels from a plot's top left corner
 * @typedef {Place & {w?: number, h?: number, run?: number, text: string}} Spot
 * @typedef {{name: string, colour: string, joined: boolean, spots: Spot[]}} Shape
 * @typedef {{name: string, isMetric: boolean, x: number, stops: {y: number, literal: string}[]}} Axis
 * @typedef {{frame: number[], range?: number[], axes?: Axis[], shapes: Shape[]}} ChartMap
 * @typedef {{shape: Shape, spot: Spot, distance: number}} Hit
 */

/** @type {WeakMap<Element, ChartMap>} */
const maps = new WeakMap();

/**
 * @param {HTMLElement} plot
 * @returns {ChartMap}
 */
export function mapOf(plot) {
  const drawing = plot.querySelector("svg") ?? plot; // it is replaced whenever the map is
  const map = maps.get(drawing) ?? JSON.parse(plot.querySelector("script")?.textContent ?? "");
  maps.set(drawing, map);
  return map;
}

/**
 * @param {HTMLElement} plot
 * @param {MouseEvent} event
 * @returns {Place}
 */
export function placeOf(plot, event) {
  const box = plot.getBoundingClientRect();
  return { x: event.clientX - box.left, y: event.clientY - box.top };
}

/** A pointer within this many pixels of a mark is on it, even if a line is nearer. */
const markReach = 6;

/**
 * Returns the spot that a pointer means. Of several at one place it is the one on top.
 * @param {ChartMap} map
 * @param {Place} place
 * @returns {Hit | null}
 */
export function nearest(map, place) {
  /** @type {Hit | null} */
  let best = null;
  for (const shape of map.shapes) {
    for (const hit of hitsOf(map, shape, place)) {
      if (!best || rankOf(hit) <= rankOf(best)) best = hit;
    }
  }
  return best;
}

/**
 * @param {Hit} hit
 * @returns {number}
 */
function rankOf({ shape, distance }) {
  return !shape.joined && distance <= markReach ? distance - markReach - 1 : distance;
}

/**
 * A line has one hit: its nearest point, at the distance of the line itself.
 * @param {ChartMap} map
 * @param {Shape} shape
 * @param {Place} place
 * @returns {Hit[]}
 */
function hitsOf(map, shape, place) {
  if (!shape.joined) return shape.spots.map((spot) => ({ shape, spot, distance: distanceToSpot(spot, place) }));
  const shown = shownSpots(map, shape);
  if (shown.length === 0) return [];
  const spot = shown.reduce((a, b) => (distanceToSpot(b, place) < distanceToSpot(a, place) ? b : a));
  let distance = distanceToSpot(spot, place);
  for (let i = 1; i < shape.spots.length; i++) {
    distance = Math.min(distance, distanceToSegment(shape.spots[i - 1], shape.spots[i], place));
  }
  return [{ shape, spot, distance }];
}

/**
 * Leaves out the points of a line that lie outside the frame.
 * @param {ChartMap} map
 * @param {Shape} shape
 * @returns {Spot[]}
 */
export function shownSpots(map, shape) {
  const [left, top, right, bottom] = map.frame;
  if (!shape.joined) return shape.spots;
  return shape.spots.filter(({ x, y }) => x >= left && x <= right && y >= top && y <= bottom);
}

/**
 * @param {Spot} spot
 * @param {Place} place
 * @returns {number}
 */
function distanceToSpot(spot, place) {
  const across = Math.max(Math.abs(place.x - spot.x) - (spot.w ?? 0) / 2, 0);
  const down = Math.max(Math.abs(place.y - spot.y) - (spot.h ?? 0) / 2, 0);
  return Math.sqrt(across * across + down * down);
}

/**
 * @param {Place} from
 * @param {Place} to
 * @param {Place} place
 * @returns {number}
 */
function distanceToSegment(from, to, place) {
  const run = to.x - from.x;
  const rise = to.y - from.y;
  const along = ((place.x - from.x) * run + (place.y - from.y) * rise) / (run * run + rise * rise || 1);
  const share = Math.min(Math.max(along, 0), 1);
  return Math.hypot(from.x + share * run - place.x, from.y + share * rise - place.y);
}
