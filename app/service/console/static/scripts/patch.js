// Brings an element up to date with new HTML. The children that did not change stay as they are, and so keep the
// user's focus, selection and half-filled forms.

const served = new WeakMap(); // each child's HTML, before any script or user changed it

const htmlOf = (node) => node.outerHTML ?? node.data;
const isRegion = (node) => node.matches?.("[data-region]");
const keyOf = (node) => (isRegion(node) ? `#${node.id}` : served.get(node));

export function remember(element) {
  for (const child of element.childNodes) served.set(child, htmlOf(child));
  for (const region of [...element.childNodes].filter(isRegion)) remember(region);
}

export function patch(element, fresh) {
  const focused = element.contains(document.activeElement) ? document.activeElement : null;
  remember(fresh);
  const unused = Map.groupBy(element.childNodes, keyOf);
  const wanted = [...fresh.childNodes].map((child) => {
    const kept = unused.get(keyOf(child))?.shift();
    if (kept && isRegion(kept)) patch(kept, child);
    return kept ?? child;
  });
  for (const child of [...unused.values()].flat()) child.remove();
  wanted.forEach((child, place) => {
    if (element.childNodes[place] !== child) element.insertBefore(child, element.childNodes[place] ?? null);
  });
  Object.assign(element.dataset, fresh.dataset);
  if (focused && !element.contains(document.activeElement)) refocus(element, focused);
}

/** Never on a neighbour: a second Enter would approve or remove something else. */
function refocus(element, lost) {
  element.tabIndex = -1;
  const same = [...element.querySelectorAll("a, button")].find((control) => control.isEqualNode(lost));
  (same ?? element).focus({ preventScroll: true });
}
