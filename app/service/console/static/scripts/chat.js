// The chat's controls: send, try again, regenerate and stop. A message is neither lost nor sent twice.

import { Problem, Unreachable } from "./api.js";
import { encoded, files, setFiles } from "./attachments.js";
import { attempt, clearProblem, onUse, showProblem } from "./controls.js";
import { sleep } from "./regions.js";
import { fill } from "./templates.js";
import { isRunning, stop, takeTurn, thread, transcript } from "./turns.js";

const composer = document.getElementById("composer");
const { text: textBox, deliberate } = composer.elements;
const queued = document.getElementById("queued");
const ASKED_MEANWHILE = "Your message was not sent, because the reply asks for your approval. Read that first.";
const approvals = () => [...transcript.querySelectorAll("[data-approval]")].map(({ dataset }) => dataset.approval);
const KEY = JSON.stringify([document.getElementById("main").dataset.user, thread]);

// `inDoubt` is the last message sent, until it is known to be stored. It outlasts a reload, as typed text does.
let { written = "", inDoubt = null } = JSON.parse(sessionStorage.getItem(KEY)) ?? {};

textBox.value = written || (inDoubt?.text ?? "");
settleDoubt();
document.addEventListener("refreshed", settleDoubt);
addEventListener("pagehide", keep);
focusTextBox();

document.addEventListener("keydown", ({ key, isComposing }) => {
  const isFree = !(isComposing || document.querySelector("dialog[open], :popover-open"));
  if (key === "Escape" && isFree && isRunning()) document.getElementById("stop").click();
});

textBox.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  composer.requestSubmit();
});

// A message that is sent during a reply waits for its end. Editing it cancels the send.
textBox.addEventListener("input", () => (queued.hidden = true));
composer.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (!(textBox.value.trim() || files.length) || !queued.hidden) return;
  const seen = approvals();
  queued.hidden = false;
  while (!queued.hidden && (isRunning() || composer.ariaBusy === "true")) await sleep(100);
  if (queued.hidden) return;
  queued.hidden = true;
  // It was written before the question, so it must not count as the answer.
  if (approvals().some((id) => !seen.includes(id))) showProblem(composer, new Problem(ASKED_MEANWHILE));
  else attempt(composer, send);
});

onUse("data-stop", async (button) => {
  await attempt(button, stop);
  focusTextBox();
});

onUse("data-retry", (button) =>
  answerAgain(button, "POST /ui/turn", { thread, ...JSON.parse(button.dataset.retry) }),
);

onUse("data-regenerate", (button) =>
  answerAgain(button, `POST /ui/regenerate?${new URLSearchParams({ episode: button.dataset.regenerate })}`),
);

function answerAgain(button, route, body) {
  attempt(button, async () => {
    while (composer.ariaBusy === "true" && !isRunning()) await sleep(50); // the last turn is still ending
    if (isRunning()) return;
    button.closest("article").remove();
    focusTextBox();
    await attempt(composer, () => takeTurn(route, body).catch(unlessShown));
  });
}

async function send() {
  const [text, chosen] = [textBox.value, files];
  const episode = (!chosen.length && unfinishedWith(text)) || (inDoubt?.text === text ? inDoubt.episode : newId());
  const message = { text, thread, episode, deliberate: deliberate.checked };
  const shown = isStored(episode) ? null : fill("sent", { text: [text, ...chosen.map(({ name }) => name)].join("\n") });
  inDoubt = { text, episode };
  textBox.value = "";
  setFiles([]);
  try {
    const body = encoded(chosen).then((attachments) => ({ ...message, attachments }));
    await takeTurn("POST /ui/turn", body, shown, () => shown && (shown.dataset.episode = episode));
    inDoubt = null;
  } catch (error) {
    if (isStored(episode)) return; // and the transcript says what became of it
    shown?.remove();
    textBox.value = [text, textBox.value].filter(Boolean).join("\n");
    setFiles([...chosen, ...files]);
    throw error;
  }
  if (new URLSearchParams(location.search).has("offset")) location.search = new URLSearchParams({ thread });
}

/** The transcript shows a turn that was interrupted, and unlike the form's alert it is kept current. */
function unlessShown(error) {
  if (!(error.episode || error instanceof Unreachable)) throw error;
}

/** The message in doubt may turn out to be stored, as when the service comes back. Then it leaves the text box. */
function settleDoubt() {
  if (!inDoubt || transcript.ariaBusy === "true" || !isStored(inDoubt.episode)) return;
  if (textBox.value === inDoubt.text) {
    textBox.value = "";
    setFiles([]);
  }
  clearProblem(composer);
  inDoubt = null;
}

/** On a phone, the keyboard would cover the page. */
function focusTextBox() {
  if (matchMedia("(pointer: fine)").matches) textBox.focus();
}

function keep() {
  if (textBox.value || inDoubt) sessionStorage.setItem(KEY, JSON.stringify({ written: textBox.value, inDoubt }));
  else sessionStorage.removeItem(KEY);
}

function isStored(episode) {
  return Boolean(transcript.querySelector(`[data-episode="${CSS.escape(episode)}"]`));
}

/** Sending the text of an unfinished turn again retries that turn. */
function unfinishedWith(text) {
  const unfinished = JSON.parse(transcript.querySelector("[data-retry]")?.dataset.retry ?? null);
  return unfinished?.text === text && unfinished.episode;
}

/** `crypto.randomUUID` is missing where the service is reached over plain HTTP. */
function newId() {
  return Array.from(crypto.getRandomValues(new Uint8Array(8)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
