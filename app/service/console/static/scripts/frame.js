// What every page does once the user is signed in.

import "./actions.js";
import "./copy.js";
import "./erase.js";
import "./zone.js";
import { call } from "./api.js";
import { attempt } from "./controls.js";
import { onLive } from "./live.js";
import { refresh } from "./regions.js";
import { tellSignedOut } from "./tabs.js";
import { toast } from "./toasts.js";

const YEAR = 365 * 24 * 3600;
const opened = new Date(document.getElementById("main").dataset.now);
const told = new Set();

for (const name of ["state", "changed", "end"]) onLive(name, refresh);

// Each connection begins with all the unseen notices. Those are in the inbox's count already.
onLive("notice", (notice) => {
  if (new Date(notice.time) < opened || told.has(notice.id)) return;
  told.add(notice.id);
  const kind = `New ${notice.kind}${notice.trust === "untrusted" ? " (untrusted)" : ""}`;
  toast(notice.kind === "reminder" ? `${kind}: ${notice.text}` : `${kind} in the Inbox.`);
});

// Switching back to the system's theme means following the system again.
document.getElementById("theme").addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (dataset.theme || system) === "dark" ? "light" : "dark";
  dataset.theme = next === system ? "" : next;
  document.cookie = `wakeful_theme=${dataset.theme}; path=/ui; max-age=${YEAR}; samesite=lax`;
});

document.getElementById("sign-out").addEventListener("click", ({ currentTarget }) =>
  attempt(currentTarget, async () => {
    await call("POST /ui/sign-out");
    tellSignedOut();
    addEventListener("pagehide", () => sessionStorage.clear()); // unsent messages
    location.assign("/ui/sign-in");
  }),
);
