// A button or form with `data-api` calls that route, and the page then shows what changed.

import { call, Problem } from "./api.js";
import { attempt, fieldsOf, onUse } from "./controls.js";
import { refresh } from "./regions.js";
import { toast } from "./toasts.js";

onUse("data-api", (control) =>
  attempt(control, async () => {
    const { api, body, done } = control.dataset;
    const isForm = control instanceof HTMLFormElement;
    const given = body && JSON.parse(body);
    const answer = await call(api, isForm ? { ...given, ...fieldsOf(control) } : given);
    const warnings = isForm && answer?.warnings?.join(" ");
    if (isForm && !answer?.needs_reading) close(control);
    await refresh();
    if (answer?.needs_reading && control.isConnected) throw new Problem(answer.text); // shown in the form itself
    const news = warnings || (done ?? answer?.text);
    if (news) toast(news, { stays: Boolean(warnings || answer?.needs_reading) });
  }),
);

function close(form) {
  form.reset();
  form.closest("details")?.removeAttribute("open");
  form.closest(":popover-open")?.hidePopover();
}
