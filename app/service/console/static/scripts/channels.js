// Makes a pairing code, and shows it until a chat has used it.

import { call } from "./api.js";
import { attempt, onUse } from "./controls.js";
import { fill } from "./templates.js";

const offer = document.getElementById("offer");
const paired = () => document.querySelectorAll("#list li").length;
let pairedBefore = 0;

onUse("data-pair", (button) =>
  attempt(button, async () => {
    const { code, until, link, problem } = await call("POST /ui/pairings");
    const shown = fill("pairing", { code, until, link: link ?? false, problem: problem ?? false });
    if (link) shown.querySelector("a").href = link;
    shown.querySelector("[data-copy]").dataset.copy = code;
    offer.replaceChildren(shown);
    pairedBefore = paired();
  }),
);

document.addEventListener("refreshed", () => paired() > pairedBefore && offer.replaceChildren());
