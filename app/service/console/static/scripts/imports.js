// Uploads a file, cancels it, and shows the import's report. Its progress comes with the page.

import { call, Problem } from "./api.js";
import { counted, fill, points } from "./templates.js";
import { attempt, clearProblem, fieldsOf, onUse, showProblem } from "./controls.js";
import { refresh } from "./regions.js";

const MAX_LINES = 20;
const MAX_PLACES = 3;
const form = document.getElementById("upload");
const outcome = document.getElementById("outcome");
let sending = null;

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (form.ariaBusy) return showProblem(form, new Problem(`Wait until ${sending.name} is imported, or cancel it.`));
  attempt(form, async () => {
    const [file] = form.elements.file.files;
    const { file: _, ...options } = fieldsOf(form);
    const query = new URLSearchParams({ name: file.name, wording: "console", ...options });
    outcome.replaceChildren();
    sending = { name: file.name, request: new AbortController() };
    const upload = call(`POST /api/imports?${query}`, file, sending.request.signal);
    const report = await upload.finally(() => clearProblem(form));
    // The report comes last, since the form takes no click until the list is refreshed.
    await refresh().finally(() => show(report));
  });
});

onUse("data-cancel", (button) =>
  attempt(button, async () => {
    const { id, name } = JSON.parse(button.dataset.cancel);
    await call(`DELETE /api/uploads/${id}`);
    if (sending?.name === name) sending.request.abort();
    outcome.replaceChildren(fill("cancelled", { name }));
    await refresh();
  }),
);

onUse("data-estimate", (button) =>
  attempt(button, async () => {
    const { text, calls } = await call("GET /ui/distil");
    const shown = fill("estimate", { text, learn: calls > 0 });
    shown.querySelector("button").addEventListener("click", ({ currentTarget }) =>
      attempt(currentTarget, async () => {
        const learned = await call("POST /ui/distil");
        outcome.replaceChildren(fill("estimate", { text: learned.text, learn: false }));
      }),
    );
    outcome.replaceChildren(shown);
  }),
);

function show(report) {
  const [failures, remarks] = [failuresOf(report), remarksOf(report)];
  const shown = fill("report", {
    summary: summary(report),
    failed: failures.length > 0,
    failures: points(failures),
    remarked: remarks.length > 0,
    remarks: points(remarks),
  });
  outcome.replaceChildren(shown);
  // After a failure the file stays chosen, to be sent again with the option that the report asks for.
  if (failures.length > 0) document.getElementById("options").open = true;
  else if (!report.dry_run && form.elements.file.files[0]?.name === sending.name) form.reset();
}

function summary(report) {
  const others = ["already_there", "erased_before", "skipped"].filter((name) => report[name]);
  const added = `${report.dry_run ? "Would add" : "Added"} ${counted(report.added, "record")}`;
  return [added, ...others.map((name) => `${report[name]} ${name.replace("_", " ")}`)].join(", ");
}

/** Every reason that a whole file failed for is shown, however many there are. */
function failuresOf(report) {
  const failed = skipsOf(report).filter(({ faulty }) => faulty);
  return [...grouped(failed.filter(({ place }) => !place)), ...cut(grouped(failed.filter(({ place }) => place)))];
}

function remarksOf(report) {
  const doubts = report.files.flatMap(({ path, warnings }) => warnings.map((reason) => ({ path, reason })));
  const leftOut = skipsOf(report).filter(({ faulty }) => !faulty);
  return [...report.warnings, ...cut(grouped(doubts)), ...cut(grouped(leftOut))];
}

function skipsOf({ files }) {
  return files.flatMap(({ path, skipped }) => skipped.map((skip) => ({ path, ...skip })));
}

/** A line for each reason, with the first few places where it applied. */
function grouped(remarks) {
  const byReason = new Map(remarks.map(({ reason }) => [reason, []]));
  for (const { path, place, reason } of remarks) byReason.get(reason).push(place ? `${path}, ${place}` : path);
  return [...byReason].map(([reason, places]) => {
    const more = places.length > MAX_PLACES ? ` and ${places.length - MAX_PLACES} more` : "";
    return `${places.slice(0, MAX_PLACES).join("; ")}${more}: ${reason}`;
  });
}

function cut(lines) {
  const more = lines.length - MAX_LINES;
  return more > 0 ? [...lines.slice(0, MAX_LINES), `and ${counted(more, "more reason")}`] : lines;
}
