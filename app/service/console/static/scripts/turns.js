// Streams one turn into the transcript, and stops it. When it ends, the server's transcript takes over.

import { call, stream, Unreachable } from "./api.js";
import { toTheEnd } from "./follow.js";
import { patch } from "./patch.js";
import { borrow, refresh, sleep } from "./regions.js";
import { fill } from "./templates.js";

export const transcript = document.getElementById("transcript");
export const thread = JSON.parse(transcript.dataset.thread);
let streaming = null;

/** Whether a turn is running on this thread, whoever began it. */
export const isRunning = () => Boolean(transcript.querySelector(".draft"));

// A turn that this page did not begin has no stream here, so its text comes with the page.
setInterval(() => isRunning() && !streaming && !document.hidden && refresh(), 1000);

/** `shown` stands in for the user's message until the server's transcript has it. `onText` hears of each draft. */
export function takeTurn(route, body, shown, onText = () => {}) {
  return borrow(transcript, async () => {
    const draft = fill("draft");
    transcript.querySelector(".empty")?.remove();
    transcript.append(...[shown, draft].filter(Boolean));
    toTheEnd();
    streaming = new AbortController();
    try {
      await read(stream(route, await body, streaming.signal), draft.querySelector(".said"), onText);
    } catch (error) {
      if (error.name !== "AbortError") draft.remove(); // what was stopped stays, as it will in the server's
      throw error;
    } finally {
      streaming = null;
    }
  });
}

async function read(events, words, onText) {
  for await (const [name, data] of events) {
    if (name === "reply") return announce(data.text);
    onText();
    patch(words, new DOMParser().parseFromString(data.html, "text/html").body);
  }
  throw new Unreachable();
}

/** For a screen reader. The copy does not stay, or an erasure would miss it. */
function announce(text) {
  const spoken = document.getElementById("spoken");
  spoken.textContent = text;
  setTimeout(() => spoken.textContent === text && spoken.replaceChildren(), 3000);
}

/** A message that has only just been sent may have no episode to cancel yet. */
export async function stop() {
  const cancel = () => call(`POST /api/cancel?${new URLSearchParams({ thread })}`);
  const turn = streaming;
  while (!(await cancel()).length && turn && turn === streaming) await sleep(200);
  turn?.abort(); // a tool that is running is left to end by itself
  await refresh();
}
