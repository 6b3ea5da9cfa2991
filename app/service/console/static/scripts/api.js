// Calls the service as the signed-in user.

export const token = document.querySelector("meta[name=csrf]").content;

/** A failure whose message is for the user to read. */
export class Problem extends Error {
  episode = null; // the turn that it interrupted
}

/** A problem that is over as soon as the service answers again. */
export class Unreachable extends Problem {
  message = "The service cannot be reached. Is it still running?";
}

/** Sends a body to a route such as "POST /api/rules", and returns the answer. A file goes as it is. */
export async function call(route, body, signal) {
  const text = await (await send(route, body, signal)).text().catch(unreachable);
  return text ? JSON.parse(text) : null;
}

/** Yields the name and data of each event. `EventSource` cannot post. */
export async function* stream(route, body, signal) {
  const reader = (await send(route, body, signal)).body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const { done, value } = await reader.read().catch(unreachable);
    if (done) return;
    const events = (rest + value).split("\n\n");
    rest = events.pop();
    for (const event of events) {
      const [, name, json] = event.match(/^event: (\w+)\ndata: (.*)$/s) ?? [];
      if (name === "error") throw Object.assign(new Problem(), JSON.parse(json).error);
      if (name) yield [name, JSON.parse(json)];
    }
  }
}

async function send(route, body, signal) {
  const [method, path] = route.split(" ");
  const isFile = body instanceof File;
  const response = await fetch(path, {
    method,
    headers: { "X-CSRF-Token": token, "Content-Type": isFile ? "application/octet-stream" : "application/json" },
    body: isFile ? body : JSON.stringify(body),
    signal,
  }).catch(unreachable);
  if (response.ok) return response;
  if (response.status === 401) throw new Problem("You have been signed out. Load the page again to sign in.");
  const answer = await response.json().catch(() => null); // a proxy's errors are not JSON
  throw new Problem(answer?.error?.message ?? `The service answered with status ${response.status}.`);
}

function unreachable(error) {
  throw error.name === "AbortError" ? error : new Unreachable();
}
