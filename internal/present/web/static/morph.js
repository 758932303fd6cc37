// Brings elements into line with the server's, and keeps those that stay, with their focus and scrolling.

/**
 * @param {Element} element
 * @param {Element} fresh is taken apart
 * @param {boolean} keepsTyping is set for a refresh that the user did not ask for
 */
export function morphChildren(element, fresh, keepsTyping) {
  const wanted = [...fresh.childNodes];
  const ids = new Set(wanted.map(idOf));
  /** @type {ChildNode | null} */
  let next = element.firstChild;
  for (const node of wanted) {
    const match = findMatch(next, node, ids);
    if (!match) {
      element.insertBefore(node, next);
      continue;
    }
    removeUntil(next, match);
    next = match.nextSibling;
    morph(match, node, keepsTyping);
  }
  removeUntil(next, null);
}

/**
 * @param {Node} node
 * @returns {string}
 */
function idOf(node) {
  return node instanceof Element ? (node.getAttribute("id") ?? "") : "";
}

/**
 * Finds the node that can become the wanted one. It never passes one whose id is wanted later.
 * @param {ChildNode | null} first
 * @param {Node} wanted
 * @param {Set<string>} ids
 * @returns {ChildNode | null}
 */
function findMatch(first, wanted, ids) {
  for (let node = first; node; node = node.nextSibling) {
    const isSameKind = node.nodeName === wanted.nodeName && isPart(node) === isPart(wanted);
    if (isSameKind && idOf(node) === idOf(wanted)) return node;
    if (!(wanted instanceof Element) || (idOf(node) && ids.has(idOf(node)))) return null;
  }
  return null;
}

/**
 * @param {Node} node
 * @returns {boolean}
 */
function isPart(node) {
  return node instanceof Element && node.hasAttribute("data-part");
}

/**
 * @param {ChildNode | null} first
 * @param {ChildNode | null} end
 */
function removeUntil(first, end) {
  for (let node = first; node && node !== end; ) {
    const removed = node;
    node = node.nextSibling;
    removed.remove();
  }
}

/**
 * @param {ChildNode} node
 * @param {ChildNode} fresh
 * @param {boolean} keepsTyping
 */
function morph(node, fresh, keepsTyping) {
  if (!(node instanceof Element && fresh instanceof Element)) {
    if (node.nodeValue !== fresh.nodeValue) node.nodeValue = fresh.nodeValue;
  } else if (node instanceof SVGElement) {
    node.replaceWith(fresh);
  } else if (isField(node) && isField(fresh)) {
    morphField(node, fresh, keepsTyping);
  } else if (!node.hasAttribute("data-own")) {
    copyAttributes(node, fresh);
    if (!isPart(node)) morphChildren(node, fresh, keepsTyping);
  }
}

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Field */

/**
 * @param {unknown} node
 * @returns {node is Field}
 */
export function isField(node) {
  return node instanceof HTMLInputElement || node instanceof HTMLSelectElement || node instanceof HTMLTextAreaElement;
}

/**
 * @param {Field} field
 * @param {Field} fresh
 * @param {boolean} keepsTyping
 */
function morphField(field, fresh, keepsTyping) {
  const isInUse = field instanceof HTMLSelectElement ? field === document.activeElement : isEdited(field);
  const isDraft = field.form?.method === "post"; // it is no part of the address, so no other view replaces it
  if (isInUse && (keepsTyping || isDraft)) return;
  const value = fresh.value;
  copyAttributes(field, fresh);
  if (field.innerHTML !== fresh.innerHTML) field.replaceChildren(...fresh.childNodes);
  if (field.value !== value) field.value = value;
  if (field instanceof HTMLInputElement && fresh instanceof HTMLInputElement) field.checked = fresh.checked;
}

/**
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @returns {boolean}
 */
function isEdited(field) {
  return field.type !== "checkbox" && field.value !== field.defaultValue;
}

/** These are the user's or a script's, once an element is on the page. */
const ownAttributes = ["open", "aria-busy"];

/**
 * @param {Element} element
 * @param {Element} fresh
 */
function copyAttributes(element, fresh) {
  for (const name of new Set([...element.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (ownAttributes.includes(name) || value === element.getAttribute(name)) continue;
    if (value === null) element.removeAttribute(name);
    else element.setAttribute(name, value);
  }
}
