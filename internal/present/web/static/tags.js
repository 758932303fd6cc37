// Saves a run's tags and its note.
import { all, byId, on } from "./dom.js";
import { render } from "./view.js";

on("submit", "form[method=post]", async (form, event) => {
  if (!(form instanceof HTMLFormElement)) return;
  event.preventDefault();
  const failure = await send(form);
  byId("saved").textContent = failure ? `Not saved: ${failure}` : "Saved.";
  byId("saved").classList.toggle("failed", failure !== "");
  if (failure) return; // what was typed stays
  for (const note of form.querySelectorAll("textarea")) note.defaultValue = note.value;
  form.reset();
  await render(true);
});

/**
 * @param {HTMLFormElement} form
 * @returns {Promise<string>} why it failed, or ""
 */
async function send(form) {
  const body = new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)]));
  try {
    const response = await fetch("/tags", { method: "POST", body });
    return response.ok ? "" : (await response.text()) || response.statusText;
  } catch {
    return "the server does not answer";
  }
}

on("click", "[data-edit-name]", ({ dataset }) => {
  const [name, value] = all("#new-tag input:not([type])");
  if (!(name instanceof HTMLInputElement && value instanceof HTMLInputElement)) return;
  name.value = dataset.editName ?? "";
  value.value = dataset.editValue ?? "";
  value.focus();
  value.select();
});
