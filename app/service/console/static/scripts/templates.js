// Fills the page's <template>s. Text is only ever set as text.

/** A copy of a template. A slot takes text, a list of elements, a meter's number, or whether to be shown. */
export function fill(id, values = {}) {
  const copy = document.getElementById(id).content.cloneNode(true);
  for (const [name, value] of Object.entries(values)) {
    const slot = copy.querySelector(`[data-slot=${name}]`);
    if (typeof value === "boolean") slot.hidden = !value;
    else if (typeof value === "number") slot.value = value;
    else slot.replaceChildren(...[value].flat());
  }
  return copy.firstElementChild;
}

export const points = (texts) => texts.map((text) => fill("point", { text }));

export function counted(count, kind) {
  return `${count.toLocaleString("en")} ${count === 1 ? kind : `${kind.replace(/y$/, "ie")}s`}`;
}
