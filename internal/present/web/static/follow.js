// Keeps a page up to date with its database.
import { all } from "./dom.js";
import { reloadPart } from "./parts.js";
import { isLost, textAt } from "./server.js";
import { render } from "./view.js";

// The longer a refresh takes, the longer the rest after it, which leaves a running sweep its cores.
const leastRest = 1000;
const mostRest = 30_000;
const restFactor = 10;

/** A process that dies changes nothing, so a page that shows one as running is refreshed every so many turns. */
const turnsToCheck = 10;

export async function follow() {
  for (let rest = leastRest, turn = 1; ; turn++) {
    await new Promise((resolve) => setTimeout(resolve, rest));
    const began = performance.now();
    if (!document.hidden) await catchUp(turn % turnsToCheck === 0);
    rest = isLost() ? leastRest : Math.min(Math.max(leastRest, restFactor * (performance.now() - began)), mostRest);
  }
}

/** @param {boolean} isCheck */
async function catchUp(isCheck) {
  const wasLost = isLost();
  const pulse = await textAt("/pulse");
  if (pulse === null) return;
  const isDue = isCheck && document.querySelector(".status.running") !== null;
  if (wasLost || isDue || pulse !== document.body.dataset.pulse) await render(true);
  else await Promise.all(all("[data-follow]").map(reloadPart)); // a log grows without a change to the database
}
