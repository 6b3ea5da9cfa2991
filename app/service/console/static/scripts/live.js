// The live stream. A browser has six connections to a host, so a hidden tab gives its own up.

import { refresh } from "./regions.js";

const RETRY = 3000;
const offline = document.getElementById("offline");
const live = new EventTarget();
let source, retry;
let hasMissed = document.hidden;

/** Beside the stream's own events there is "resumed", after a gap in which some may have been missed. */
export function onLive(name, handle) {
  live.addEventListener(name, ({ detail }) => handle(detail));
}

function disconnect() {
  clearTimeout(retry);
  source?.close();
}

function connect() {
  disconnect();
  if (document.hidden) return;
  source = new EventSource("/api/live?changes=true");
  for (const name of ["node", "broadcast", "end", "state", "changed", "notice"]) {
    source.addEventListener(name, ({ data }) =>
      live.dispatchEvent(new CustomEvent(name, { detail: JSON.parse(data) })),
    );
  }
  source.addEventListener("open", () => {
    offline.hidden = true;
    if (hasMissed) live.dispatchEvent(new CustomEvent("resumed"));
    hasMissed = true; // by the time it opens again
  });
  source.addEventListener("error", () => {
    disconnect();
    hasMissed = true;
    retry = setTimeout(reconnect, RETRY);
  });
}

async function reconnect() {
  offline.hidden = false;
  await refresh(); // this finds out if the session has ended
  connect();
}

document.addEventListener("visibilitychange", connect);
addEventListener("pagehide", disconnect);
addEventListener("pageshow", ({ persisted }) => persisted && connect());
connect();
