// The files that go with the next message: chosen, pasted or dropped.

import { Problem } from "./api.js";
import { clearProblem, showProblem } from "./controls.js";
import { fill } from "./templates.js";

const composer = document.getElementById("composer");
const picker = document.getElementById("picker");
const tray = document.getElementById("attached");
const limits = JSON.parse(picker.dataset.limits);

export let files = [];

document.getElementById("attach").addEventListener("click", () => picker.click());
picker.addEventListener("change", () => {
  add(picker.files);
  picker.value = "";
});
composer.addEventListener("paste", ({ clipboardData }) => {
  if (!clipboardData.getData("text/plain")) add(clipboardData.files); // a spreadsheet's cells come as a picture too
});
document.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
document.addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  add(event.dataTransfer.files);
});

export function setFiles(chosen) {
  files = chosen;
  tray.replaceChildren(...files.map(chip));
}

/** As the API takes them. */
export const encoded = (chosen) => Promise.all(chosen.map(encode));

function add(more) {
  const all = [...files, ...more];
  const problem = overTheLimit(all);
  if (problem) return showProblem(composer, new Problem(problem));
  clearProblem(composer);
  setFiles(all);
}

function overTheLimit(all) {
  const megabytes = (bytes) => `${Math.floor(bytes / 1e6)} MB`;
  const large = all.find((file) => file.size > limits.each);
  if (large) return `${large.name} is over the limit of ${megabytes(limits.each)}. The Import page takes larger files.`;
  if (all.length > limits.count) return `A message may have ${limits.count} attachments at most.`;
  const size = all.reduce((sum, file) => sum + file.size, 0);
  return size > limits.together && `The files of one message may have ${megabytes(limits.together)} together.`;
}

function chip(file) {
  const shown = fill("chip", { name: file.name });
  const button = shown.querySelector("button");
  button.ariaLabel = `Remove ${file.name}`;
  button.addEventListener("click", () => {
    setFiles(files.filter((other) => other !== file));
    clearProblem(composer);
    composer.elements.text.focus();
  });
  return shown;
}

function encode(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, data: reader.result });
    reader.onerror = () => reject(new Problem(`Cannot read ${file.name}. It may be a folder, or have been moved.`));
    reader.readAsDataURL(file);
  });
}
