// Keeps a page current: it is fetched again, and each element with `data-region` is patched.
// So the server's templates are the only place where a list is rendered.

import { token } from "./api.js";
import { patch, remember } from "./patch.js";

const regions = [...document.querySelectorAll("[data-region]:not([data-region] *)")];
const address = document.querySelector("main [data-region]:not(#problems)") ? location.href : "/ui/frame";
const PAUSE = 250; // a busy mind must not spend the user's requests for the minute
const DOUBLE_CLICK = 450;

let rested = Promise.resolve();
let waiting = null;
let pressed = -DOUBLE_CLICK;

regions.forEach(remember);
document.addEventListener("pointerdown", ({ target, timeStamp }) => {
  if (target.closest("[data-region] button")) pressed = timeStamp;
});

/** Calls that come while one is under way share the next. The document then gets a "refreshed" event. */
export function refresh() {
  if (!waiting) {
    waiting = rested.then(() => {
      waiting = null;
      return load();
    });
    rested = waiting.then(() => sleep(PAUSE));
  }
  return waiting;
}

/** Lets a script write in a region. Refreshes leave it alone until the work ends, and then patch it. */
export async function borrow(region, work) {
  region.ariaBusy = "true";
  try {
    await work();
  } finally {
    region.ariaBusy = null;
    await refresh();
  }
}

export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

async function load() {
  let response, html;
  try {
    response = await fetch(address);
    html = await response.text();
  } catch {
    return; // live.js tells the user, and refreshes when the service is back
  }
  if (response.redirected) return location.assign(response.url); // signed out
  const page = new DOMParser().parseFromString(html, "text/html");
  if ((page.querySelector("meta[name=csrf]")?.content ?? token) !== token) return followSignIn(page);
  await sleep(pressed + DOUBLE_CLICK - performance.now()); // or another row would slide under a second click
  for (const region of regions) {
    const fresh = page.getElementById(region.id);
    if (fresh && region.ariaBusy !== "true") patch(region, fresh);
  }
  document.dispatchEvent(new Event("refreshed"));
}

/** Someone has signed in in another tab. If it is another user, the thread or search in the address is not theirs. */
function followSignIn(page) {
  const userOf = (shown) => shown.getElementById("main")?.dataset.user;
  if (userOf(page) === userOf(document)) location.reload();
  else location.replace(document.querySelector("#side [aria-current]")?.href ?? "/ui");
}
