// Preview, confirm, receipt. The words to erase are posted, so that they stay out of the browser's history.

import { call } from "./api.js";
import { counted, fill, points } from "./templates.js";
import { attempt, fieldsOf, onUse } from "./controls.js";
import { tellErased } from "./tabs.js";

const PREVIEWED = 100;
const dialog = document.getElementById("erase-dialog");

onUse("data-erase", (control) =>
  attempt(control, async () => {
    const choice = control instanceof HTMLFormElement ? fieldsOf(control) : JSON.parse(control.dataset.erase);
    const { route, question = "Erase this for good?", confirm = "Erase for good" } = control.dataset;
    const dryRun = route ? [`${route}?dry_run=true`, choice] : ["POST /api/erase", { ...choice, dry_run: true }];
    const preview = show(await call(...dryRun), { question, confirm, evenIfEmpty: Boolean(route) });
    preview.querySelector("[data-slot=confirm]").addEventListener("click", () =>
      attempt(preview, async () => {
        show(await call(route ?? "POST /api/erase", choice));
        tellErased();
        // The page behind may still show what has gone.
        dialog.addEventListener("close", () => location.reload());
      }),
    );
  }),
);

function show({ dry_run: isPreview, counts, preview, unreached }, { question, confirm, evenIfEmpty } = {}) {
  const taken = Object.entries(counts).map(([kind, count]) => counted(count, kind));
  const listed = preview.filter(({ kind }, place) => place < PREVIEWED || kind === "fact");
  const cut = preview.length > listed.length ? ` The first ${PREVIEWED} are shown, and every fact.` : "";
  const rows = listed.map(({ kind, text }) => fill("to-erase", { kind, text: text.slice(0, 300) }));
  const canErase = isPreview && (taken.length > 0 || evenIfEmpty);
  const form = fill("erasure", {
    title: isPreview ? (canErase ? question : "Nothing matches") : "Receipt",
    summary: `${isPreview ? "This would erase" : "Erased"} ${taken.join(", ") || "nothing"}.${cut}`,
    preview: rows.length > 0 && rows,
    unreached: points(unreached),
    leave: canErase ? "Keep it" : "Close",
    confirm: canErase && confirm,
  });
  dialog.replaceChildren(form);
  if (!dialog.open) dialog.showModal();
  form.querySelector("[autofocus]").focus();
  return form;
}
