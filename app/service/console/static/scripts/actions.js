// A button or form with `data-api` calls that route, and the page then shows what changed.

import { call } from "./api.js";
import { attempt, fieldsOf, onUse } from "./controls.js";
import { refresh } from "./regions.js";
import { toast } from "./toasts.js";

onUse("data-api", (control) =>
  attempt(control, async () => {
    const { api, body, done } = control.dataset;
    const isForm = control instanceof HTMLFormElement;
    const answer = await call(api, isForm ? fieldsOf(control) : body && JSON.parse(body));
    if (isForm) control.reset();
    await refresh();
    const warnings = isForm && answer?.warnings?.join(" ");
    const news = warnings || (done ?? answer?.text);
    if (news) toast(news);
  }),
);
