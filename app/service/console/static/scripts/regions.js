// Keeps a page current: it is fetched again, and each element with `data-region` that changed is replaced.
// So the server's templates are the only place where a list is rendered.

const regions = [...document.querySelectorAll("[data-region]")];
const served = new Map(regions.map((region) => [region, region.outerHTML]));
const address = document.querySelector("main [data-region]") ? location.href : "/ui/frame";
const PAUSE = 250; // a busy mind must not spend the user's requests for the minute

let rested = Promise.resolve();
let waiting = null;

/** Calls that come while one is under way share the next. */
export function refresh() {
  if (!waiting) {
    waiting = rested.then(() => {
      waiting = null;
      return load();
    });
    rested = waiting.then(() => new Promise((resolve) => setTimeout(resolve, PAUSE)));
  }
  return waiting;
}

/** Lets a script write in a region. Refreshes leave it alone until the work ends, and then replace it. */
export async function borrow(region, work) {
  region.ariaBusy = "true";
  try {
    await work();
  } finally {
    region.ariaBusy = null;
    served.delete(region);
    await refresh();
  }
}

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
  for (const region of regions) {
    const fresh = page.getElementById(region.id);
    if (fresh && region.ariaBusy !== "true" && fresh.outerHTML !== served.get(region)) replace(region, fresh);
  }
}

function replace(region, fresh) {
  const controls = () => [...region.querySelectorAll("a, button")];
  const focused = region.contains(document.activeElement) ? document.activeElement : null;
  served.set(region, fresh.outerHTML);
  Object.assign(region.dataset, fresh.dataset);
  region.replaceChildren(...fresh.childNodes);
  if (!focused) return;
  // Never a neighbour: a second Enter would approve or remove something else.
  region.tabIndex = -1;
  (controls().find((control) => control.isEqualNode(focused)) ?? region).focus({ preventScroll: true });
}
