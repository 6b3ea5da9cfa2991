// Keeps the end of the conversation in view as it grows, unless the reader has scrolled up.

const NEAR = 32;
const scroller = document.getElementById("scroller");
const latest = document.getElementById("latest");
let isFollowing = true;
let before = 0;

export function toTheEnd() {
  isFollowing = latest.hidden = true;
  scroller.scrollTop = scroller.scrollHeight;
  before = scroller.scrollTop;
}

function look() {
  const { scrollTop, scrollHeight, clientHeight } = scroller;
  const gap = scrollHeight - scrollTop - clientHeight;
  if (scrollTop < before && gap > 1) isFollowing = false;
  else if (gap < NEAR) isFollowing = true;
  before = scrollTop;
  latest.hidden = isFollowing;
}

scroller.addEventListener("scroll", look);
latest.addEventListener("click", () => {
  toTheEnd();
  scroller.focus();
});
const growth = new ResizeObserver(() => isFollowing && toTheEnd());
for (const element of [scroller, scroller.firstElementChild]) growth.observe(element);

// The back button returns to the place that was being read.
addEventListener("pagehide", () => history.replaceState(isFollowing ? null : { place: scroller.scrollTop }, ""));
if (history.state?.place !== undefined) {
  isFollowing = latest.hidden = false;
  before = scroller.scrollTop = history.state.place;
}
