// Brings an element up to date with new HTML. The children that did not change stay as they are, and so keep the
// user's focus, selection and half-filled forms.

const served = new WeakMap(); // each child's HTML, before any script or user changed it

const isRegion = (element) => element.matches("[data-region]");
const keyOf = (element) => (isRegion(element) ? `#${element.id}` : served.get(element));

export function remember(element) {
  for (const child of element.children) served.set(child, child.outerHTML);
  for (const region of [...element.children].filter(isRegion)) remember(region);
}

export function patch(element, fresh) {
  const focused = element.contains(document.activeElement) ? document.activeElement : null;
  remember(fresh);
  const unused = Map.groupBy(element.children, keyOf);
  const wanted = [...fresh.childNodes].map((child) => {
    const kept = child instanceof Element && unused.get(keyOf(child))?.shift();
    if (kept && isRegion(kept)) patch(kept, child);
    return kept || child;
  });
  for (const child of new Set(element.childNodes).difference(new Set(wanted))) child.remove();
  wanted.forEach((child, place) => {
    if (element.childNodes[place] !== child) element.insertBefore(child, element.childNodes[place] ?? null);
  });
  Object.assign(element.dataset, fresh.dataset);
  if (focused && !element.contains(document.activeElement)) refocus(element, focused);
}

/** Never on a neighbour: a second Enter would approve or remove something else. */
function refocus(element, lost) {
  element.tabIndex = -1;
  const same = [...element.querySelectorAll("a, button")].find(
    (control) => (lost.id ? control.id === lost.id : control.isEqualNode(lost)),
  );
  (same ?? element).focus({ preventScroll: true });
}
