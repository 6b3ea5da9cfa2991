// Shows a trace's path on the diagram, and replays it on request.

import { onUse } from "./controls.js";
import { light, paced } from "./cycle.js";

const pathOf = () => document.getElementById("replay")?.dataset.path.split(" ") ?? [];

light(pathOf());
document.addEventListener("refreshed", () => paced(() => light(pathOf())));
onUse("data-path", () => {
  const path = pathOf();
  path.forEach((_, step) => paced(() => light(path.slice(0, step + 1), { running: true })));
  paced(() => light(path));
});
