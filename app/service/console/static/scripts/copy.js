// A button with `data-copy` copies that text, or with none, the code block that it heads.

import { onUse } from "./controls.js";
import { toast } from "./toasts.js";

onUse("data-copy", (button) => {
  const text = button.dataset.copy || button.closest(".code").querySelector("code").textContent;
  toast(copy(text) ? "Copied." : "The browser does not allow copying here. Select the text instead.");
});

/** `navigator.clipboard` is missing where the service is reached over plain HTTP, and this works everywhere. */
function copy(text) {
  const fill = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const done = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  return done;
}
