// Calls to Lafz. Paths are relative, so the page also works below a proxy's prefix.

let key = "";

export function useKey(given) {
  // A header holds bytes, and the server compares them with the key's UTF-8.
  key = String.fromCharCode(...new TextEncoder().encode(given.trim()));
}

export async function call(route, body, signal) {
  const headers = { "Content-Type": "application/json", ...(key && { Authorization: `Bearer ${key}` }) };
  const method = body ? "POST" : "GET";
  const response = await fetch(route, { method, headers, signal, body: JSON.stringify(body) });
  const answer = await response.json();
  signal?.throwIfAborted();
  if (!response.ok) throw Object.assign(new Error(answer.detail), { code: answer.code });
  return answer;
}

// Runs one task at a time, after a pause. A newer task aborts the last, so no answer comes late.
export class Latest {
  #current;

  constructor(pauseMilliseconds) {
    this.pause = pauseMilliseconds;
  }

  cancel() {
    this.#current?.abort();
  }

  run(task) {
    this.cancel();
    const { signal } = (this.#current = new AbortController());
    setTimeout(async () => {
      try {
        if (!signal.aborted) await task((route, body) => call(route, body, signal));
      } catch (error) {
        if (!signal.aborted) dispatchEvent(new CustomEvent("problem", { detail: error }));
      }
    }, this.pause);
  }
}
