// Short messages in the corner. One that needs reading stays until it is dismissed, or the user does something else.

import { fill } from "./templates.js";

const MOST = 3;
const MILLISECONDS = 6000;
const tray = document.getElementById("toasts");

export function toast(text, { stays = false } = {}) {
  const note = fill("toast", { text });
  note.classList.toggle("bad", stays);
  note.querySelector("button").addEventListener("click", () => note.remove());
  tray.append(note);
  if (tray.children.length > MOST) tray.firstElementChild.remove();
  if (!stays) setTimeout(() => note.remove(), MILLISECONDS);
  return note;
}

export function clearStaying() {
  for (const note of tray.querySelectorAll(".bad")) note.remove();
}
