// Changes the address, and brings the page into line with it.
import { byId } from "./dom.js";
import { morphChildren } from "./morph.js";
import { loadParts, reloadParts } from "./parts.js";
import { textAt } from "./server.js";

/** @returns {URLSearchParams} */
export function query() {
  return new URLSearchParams(location.search);
}

/**
 * Gives each name in the changes its values there. A name with only an empty one is taken out.
 * @param {URLSearchParams} changes
 * @returns {Promise<void>}
 */
export function changeView(changes) {
  const next = query();
  for (const name of changes.keys()) next.delete(name);
  for (const [name, value] of changes) {
    if (value !== "") next.append(name, value);
  }
  if (String(next) !== String(query())) history.pushState(null, "", `${location.pathname}?${next}`);
  return render(false);
}

/** Counts the requests for the page, of which only the latest is shown. */
let requests = 0;

/** Is set until the page has been shown for an address that the user changed. */
let isBehind = false;

/**
 * @param {boolean} isRefresh is set if the data may have changed, and not the address
 * @returns {Promise<void>}
 */
export async function render(isRefresh) {
  const request = ++requests;
  const main = byId("main");
  isBehind ||= !isRefresh;
  if (isBehind) main.setAttribute("aria-busy", "true");
  const html = await textAt(location.href);
  if (request !== requests || html === null) return;
  const fresh = new DOMParser().parseFromString(html, "text/html");
  const hasNewData = isRefresh || fresh.body.dataset.pulse !== document.body.dataset.pulse;
  document.body.dataset.pulse = fresh.body.dataset.pulse;
  morphChildren(main, fresh.getElementById("main") ?? fresh.body, !isBehind);
  isBehind = false;
  main.dispatchEvent(new Event("rendered", { bubbles: true }));
  const loading = hasNewData ? reloadParts() : loadParts();
  main.removeAttribute("aria-busy");
  await loading;
}

addEventListener("popstate", () => render(false));
addEventListener("pageshow", (event) => event.persisted && render(false));
