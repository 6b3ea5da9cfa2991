// Short messages in the corner. One about a failure stays until it is dismissed.

import { fill } from "./templates.js";

const MOST = 3;
const MILLISECONDS = 6000;
const tray = document.getElementById("toasts");

export function toast(text, { isFailure = false } = {}) {
  const note = fill("toast", { text });
  note.classList.toggle("bad", isFailure);
  note.querySelector("button").addEventListener("click", () => note.remove());
  tray.append(note);
  if (tray.children.length > MOST) tray.firstElementChild.remove();
  if (!isFailure) setTimeout(() => note.remove(), MILLISECONDS);
}
