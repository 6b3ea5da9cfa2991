// What the browser's other tabs must hear of at once. They share one session.

import { token } from "./api.js";
import { refresh } from "./regions.js";

const tabs = new BroadcastChannel("wakeful");

tabs.addEventListener("message", ({ data }) => {
  if (data.erased) location.reload(); // a streaming reply or a toast may still show it
  else if (data.token !== token) refresh();
});
tabs.postMessage({ token });

export const tellErased = () => tabs.postMessage({ erased: true });
export const tellSignedOut = () => tabs.postMessage({ token: null });
