// Lights the cycle's diagram. Nodes run in milliseconds, so what is shown is paced for the eye.

const BEAT = 280;
const BEHIND = 20;
const calm = matchMedia("(prefers-reduced-motion: reduce)");
const queue = [];

/** Lights the nodes and arrows of a path. While it is `running`, its last node glows. */
export function light(path, { running = false } = {}) {
  const edges = path.slice(1).map((node, before) => `${path[before]} ${node}`);
  for (const edge of document.querySelectorAll("[data-edge]")) {
    edge.classList.toggle("lit", edges.includes(edge.dataset.edge));
  }
  for (const node of document.querySelectorAll("[data-node]")) {
    node.classList.toggle("lit", path.includes(node.dataset.node));
    node.classList.toggle("running", running && node.dataset.node === path.at(-1));
  }
}

/** Runs a step a beat after the one before, or at once if many are waiting. */
export async function paced(step) {
  if (queue.push(step) > 1) return;
  while (queue.length) {
    queue[0]();
    if (!calm.matches && queue.length < BEHIND) await new Promise((resolve) => setTimeout(resolve, BEAT));
    queue.shift();
  }
}
