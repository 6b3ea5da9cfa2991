// What every form and button does around its request.

import { Problem, Unreachable } from "./api.js";
import { onLive } from "./live.js";
import { refresh } from "./regions.js";
import { clearStaying, toast } from "./toasts.js";

// The second click of a double click may land on whatever the first has put there.
document.addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || !event.target.closest("button")) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

let untilReachable = [];
onLive("resumed", () => {
  for (const shown of untilReachable) shown.hidden = true;
  untilReachable = [];
});

/** Runs a control's work, once at a time. Work that is aborted ends quietly. */
export async function attempt(control, work) {
  if (control.ariaBusy === "true") return;
  clearProblem(control);
  clearStaying();
  control.ariaBusy = "true";
  try {
    await work();
  } catch (error) {
    if (error.name === "AbortError") return;
    if (!(error instanceof Problem)) throw error;
    showProblem(control, error);
    refresh(); // the page may have been out of date, or another user's
  } finally {
    control.ariaBusy = null;
  }
}

/** In the form's alert, or else as a toast. */
export function showProblem(control, problem) {
  const alert = control.querySelector("[role=alert]");
  const shown = alert ?? toast(problem.message, { stays: true });
  if (alert) Object.assign(alert, { textContent: problem.message, hidden: false });
  untilReachable = untilReachable.filter((other) => other !== shown);
  if (problem instanceof Unreachable) untilReachable.push(shown);
}

export function clearProblem(control) {
  const alert = control.querySelector("[role=alert]");
  if (alert) alert.hidden = true;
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
