// Asks the server, and says when it does not answer.
import { byId } from "./dom.js";

/** Longer than the server lets any request take, in milliseconds. */
const patience = 15_000;

/** The server answers so when it has been started anew with another token. */
const refusals = [401, 403];

/**
 * Returns null if the server is lost. An error that it sends as a page is an answer like any other.
 * @param {string} address
 * @returns {Promise<string | null>}
 */
export async function textAt(address) {
  try {
    const response = await fetch(address, { cache: "no-store", signal: AbortSignal.timeout(patience) });
    const text = await response.text();
    const isProxyError = response.status > 500;
    return noteAnswer(refusals.includes(response.status) || isProxyError ? null : text);
  } catch {
    return noteAnswer(null);
  }
}

/** @returns {boolean} */
export function isLost() {
  return !byId("lost").hidden;
}

let isLeaving = false;
addEventListener("pagehide", () => (isLeaving = true));
addEventListener("pageshow", () => (isLeaving = false));

/**
 * @param {string | null} text
 * @returns {string | null}
 */
function noteAnswer(text) {
  if (!isLeaving) byId("lost").hidden = text !== null;
  return text;
}
