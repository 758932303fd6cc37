// Lets forms and buttons change the address.
import { all, on } from "./dom.js";
import { isField } from "./morph.js";
import { changeView } from "./view.js";

/** Forms that send nothing themselves. */
const controls = "form:not([action])";

/**
 * @param {import("./morph.js").Field[]} fields
 * @returns {URLSearchParams}
 */
function changesOf(fields) {
  const changes = new URLSearchParams();
  for (const field of fields) {
    for (const name of (field.dataset.clears ?? "").split(" ").filter(Boolean)) changes.append(name, "");
    const isOff = field instanceof HTMLInputElement && field.type === "checkbox" && !field.checked;
    changes.append(field.name, isOff ? "" : field.value);
  }
  return changes;
}

/**
 * @param {HTMLElement} form
 * @returns {HTMLInputElement[]}
 */
function textFieldsOf(form) {
  return all("input:not([type]), input[type=search]", form).filter((field) => field instanceof HTMLInputElement);
}

on("change", controls, (form, { target }) => {
  const texts = textFieldsOf(form);
  if (!isField(target) || texts.some((field) => field === target)) return;
  const namesakes = all("input, select", form).filter(isField).filter((field) => field.name === target.name);
  namesakes.sort((a, b) => Number(a.dataset.place ?? 0) - Number(b.dataset.place ?? 0));
  const typed = texts.filter((field) => field.value !== field.defaultValue);
  changeView(changesOf([...namesakes, ...typed]));
});

on("submit", controls, (form, event) => {
  event.preventDefault();
  changeView(changesOf(textFieldsOf(form)));
});

// The cross in a search field empties it without a key.
on("input", "input[type=search]", (field) => {
  if (field instanceof HTMLInputElement && field.value === "") field.form?.requestSubmit();
});

on("click", "[data-change]", (button) => {
  changeView(new URLSearchParams(button.dataset.change));
  document.getElementById(button.dataset.reveal ?? "")?.scrollIntoView();
});

on("keydown", "textarea", (field, event) => {
  const isSend = event.key === "Enter" && (event.ctrlKey || event.metaKey);
  if (isSend && field instanceof HTMLTextAreaElement) field.form?.requestSubmit();
});

on("keydown", ".chooser", (chooser, event) => {
  if (event.key !== "Escape") return;
  chooser.removeAttribute("open");
  chooser.querySelector("summary")?.focus();
});

document.addEventListener("pointerdown", (event) => {
  for (const chooser of all(".chooser[open]")) {
    if (!event.composedPath().includes(chooser)) chooser.removeAttribute("open");
  }
});
