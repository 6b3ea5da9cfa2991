// Sends a message and streams its reply. When the turn ends, the server's transcript takes over.

import { stream } from "./api.js";
import { fill } from "./templates.js";
import { attempt, fieldsOf, onUse } from "./controls.js";
import { borrow } from "./regions.js";

const composer = document.getElementById("composer");
const transcript = document.getElementById("transcript");
const pen = composer.elements.text;

if (matchMedia("(pointer: fine)").matches) pen.focus(); // on a phone, the keyboard would cover the page

pen.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  composer.requestSubmit();
});

composer.addEventListener("submit", (event) => {
  event.preventDefault();
  if (pen.value.trim()) attempt(composer, send);
});

onUse("data-retry", (button) =>
  attempt(composer, () => {
    button.closest("article").remove();
    return takeTurn({ ...fieldsOf(composer), ...JSON.parse(button.dataset.retry) });
  }),
);

async function send() {
  const message = { ...fieldsOf(composer), episode: newId() };
  pen.value = "";
  transcript.querySelector(".empty")?.remove();
  transcript.append(fill("sent", { text: message.text }));
  try {
    await takeTurn(message);
  } catch (error) {
    // A stored message can be tried again from the transcript. Any other must not be lost.
    const isStored = transcript.querySelector(`[data-episode="${message.episode}"]`);
    if (!isStored) pen.value ||= message.text;
    throw error;
  }
  if (new URLSearchParams(location.search).has("offset")) {
    location.search = new URLSearchParams({ thread: message.thread });
  }
}

function takeTurn(message) {
  return borrow(transcript, async () => {
    const draft = transcript.appendChild(fill("draft"));
    const words = draft.firstElementChild;
    transcript.parentElement.scrollTop = 0; // it is laid out from the bottom
    try {
      for await (const [name, data] of stream(
        `POST /api/messages/stream?drafts=${transcript.dataset.drafts}`,
        message,
      )) {
        if (name === "token") words.append(data.text);
        if (name === "revised") words.replaceChildren();
        if (name === "reply") document.getElementById("spoken").textContent = data.text;
      }
    } catch (error) {
      draft.remove();
      throw error;
    }
  });
}

/** `crypto.randomUUID` is missing where the service is reached over plain HTTP. */
function newId() {
  return Array.from(crypto.getRandomValues(new Uint8Array(8)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
