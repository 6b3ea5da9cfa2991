// Uploads a file, and shows the import's report.

import { call } from "./api.js";
import { counted, fill, points } from "./templates.js";
import { attempt, fieldsOf } from "./controls.js";
import { refresh } from "./regions.js";

const REMARKS = 20;
const form = document.getElementById("upload");

form.addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(form, async () => {
    const [file] = form.elements.file.files;
    const { file: _, ...options } = fieldsOf(form);
    const report = await call(`POST /api/imports?${new URLSearchParams({ name: file.name, ...options })}`, file);
    const shown = fill("report", { summary: summary(report), remarks: points(remarks(report).slice(0, REMARKS)) });
    document.getElementById("outcome").replaceChildren(shown);
    if (!report.dry_run) form.reset();
    await refresh();
  });
});

function summary(report) {
  const others = ["already_there", "erased_before", "skipped"].filter((name) => report[name]);
  const added = `${report.dry_run ? "Would add" : "Added"} ${counted(report.added, "record")}`;
  return [added, ...others.map((name) => `${report[name]} ${name.replace("_", " ")}`)].join(", ");
}

function remarks({ warnings, files }) {
  const ofFile = (file) => [...file.warnings, ...file.skipped.map(({ place, reason }) => `${place} ${reason}`)];
  return [...warnings, ...files.flatMap((file) => ofFile(file).map((remark) => `${file.path}: ${remark}`))];
}
