// What every form and button does around its request.

import { Problem } from "./api.js";
import { toast } from "./toasts.js";

/** Runs a control's work, once at a time. A problem is shown in the form's alert, or else as a toast. */
export async function attempt(control, work) {
  if (control.ariaBusy === "true") return;
  const alert = control.querySelector("[role=alert]");
  if (alert) alert.hidden = true;
  control.ariaBusy = "true";
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    if (alert) Object.assign(alert, { textContent: error.message, hidden: false });
    else toast(error.message, { isFailure: true });
  } finally {
    control.ariaBusy = null;
  }
}

/** A form's fields as the API takes them. Blank ones are left to their defaults. */
export function fieldsOf(form) {
  const read = (field) => ({ checkbox: field.checked, range: field.valueAsNumber })[field.type] ?? field.value;
  const filled = [...form.elements].filter((field) => field.name && field.value);
  return Object.fromEntries(filled.map((field) => [field.name, read(field)]));
}

/** Handles the buttons and forms that have a data attribute, including those that a refresh brings later. */
export function onUse(attribute, handle) {
  document.addEventListener("click", ({ target }) => {
    const button = target.closest(`button[${attribute}]`);
    if (button) handle(button);
  });
  document.addEventListener("submit", (event) => {
    if (!event.target.hasAttribute(attribute)) return;
    event.preventDefault();
    handle(event.target);
  });
}
