// The panel beside the chat: the cycle and the workspace of whichever episode moved last.

import { fill } from "./templates.js";
import { light, paced } from "./cycle.js";
import { onLive } from "./live.js";
import { refresh } from "./regions.js";
import { thread as ownThread } from "./turns.js";

const panel = document.getElementById("watch");
const doing = document.getElementById("doing");
const plain = JSON.parse(panel.dataset.plain);
const episodes = new Map(); // several may run at once
const stored = document.getElementById("last-episode");
let drawn = null;
let shown = null;

showStored();
onLive("resumed", () => refresh().then(() => paced(showStored)));
// An erasure changes the stored trace, and must take its text off this panel too.
document.addEventListener("refreshed", () => {
  if (stored.dataset.trace !== shown) paced(() => episodes.size || showStored());
});
onLive("node", (event) => paced(() => enter(event)));
onLive("broadcast", (event) => paced(() => broadcast(event)));
onLive("end", (event) => {
  if (event.thread === ownThread) shown = null; // the panel now shows something later than the stored trace
  paced(() => end(event));
});

/** The thread's last episode, which the stream did not tell of. */
function showStored() {
  const trace = JSON.parse((shown = stored.dataset.trace));
  if (!trace) return draw({ path: [], entries: [] }, "At rest", false);
  Object.assign(episodeOf(trace), { path: trace.path, entries: trace.passes.flatMap((pass) => pass.entries) });
  end(trace);
}

function episodeOf({ episode, thread, kind }) {
  const name = kind && kind !== "message" ? "Background" : thread === ownThread ? "" : "Another thread";
  if (!episodes.has(episode)) episodes.set(episode, { name, path: [], entries: [] });
  return episodes.get(episode);
}

function enter(event) {
  const episode = episodeOf(event);
  episode.path.push(event.node);
  draw(episode, `${plain[event.node]}…`, true);
}

function broadcast(event) {
  const episode = episodeOf(event);
  episode.entries = [...episode.entries, ...event.entries];
  drawWorkspace(episode.entries);
}

function end(event) {
  const isHeld = event.stop_reason === "awaiting_approval";
  draw(episodeOf(event), plain[event.stop_reason] ?? event.stop_reason?.replaceAll("_", " ") ?? "running", isHeld);
  if (!isHeld) episodes.delete(event.episode);
}

function draw({ name, path, entries }, state, running) {
  doing.textContent = name ? `${name} · ${state}` : state;
  light(path, { running });
  drawWorkspace(entries);
}

function drawWorkspace(entries) {
  if (entries === drawn) return;
  drawn = entries;
  const won = entries.filter((entry) => entry.won);
  panel.querySelector(".won ol").replaceChildren(...won.map(row));
  const texts = new Set(won.map(({ bid }) => bid.text)); // a note that was offered twice is not left out
  panel.querySelector(".lost ol").replaceChildren(...entries.filter(({ bid }) => !texts.has(bid.text)).map(row));
}

function row({ bid: { text, specialist, trust }, score, reason }) {
  const untrusted = trust === "untrusted";
  const words = { specialist: plain[specialist] ?? specialist, reason: plain[reason] ?? reason };
  return fill("bid", { text, untrusted, ...words, strength: score, score: score.toFixed(2) });
}
