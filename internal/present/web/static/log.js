// Opens a log at its end or at a marked line, and follows its end for as long as the reader stays there.

/** How near the end, in pixels, still counts as there. */
const slack = 24;

let shouldMove = false;
let isNewView = false;

/**
 * @param {Event} event
 * @returns {HTMLElement | null}
 */
function logIn({ target }) {
  return target instanceof Element && target.matches("[data-part]") ? target.querySelector(".log") : null;
}

document.addEventListener("part", (event) => {
  const log = logIn(event);
  isNewView = event instanceof CustomEvent && event.detail === true;
  shouldMove = !log || isNewView || log.scrollHeight - log.scrollTop - log.clientHeight < slack;
});

document.addEventListener("rendered", (event) => {
  const log = logIn(event);
  if (!log || !shouldMove) return;
  const marked = log.querySelector(".marked");
  if (isNewView && marked instanceof HTMLElement) log.scrollTop = marked.offsetTop - log.clientHeight / 4;
  else log.scrollTop = log.scrollHeight;
});
