// Shows a trace's path on the diagram, and replays it on request.

import { light, paced } from "./cycle.js";

const button = document.getElementById("replay");
const path = button?.dataset.path.split(" ") ?? [];

light(path);
button?.addEventListener("click", () => {
  path.forEach((_, step) => paced(() => light(path.slice(0, step + 1), { running: true })));
  paced(() => light(path));
});
