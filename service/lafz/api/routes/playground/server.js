// Calls to Lafz. Paths are relative, so the page also works below a proxy's prefix.

const PATIENCE = 10_000; // milliseconds, and one more for each character
const FIRST_RETRY = 500;
const LAST_RETRY = 4000;
const PLAIN_WORDS = {
  text_too_long: "The text is too long for this server. Try a part of it.",
  body_too_large: "The text is too long for this server. Try a part of it.",
  answer_too_large: "The text is too long for this server. Try a part of it.",
  wrong_script: "The text is not in this language's script.",
  other_language: "Much of this text is in another language, so there is no result.",
};

const waiting = new Set(); // the tasks that will try again
let key = "";

export const hasKey = () => Boolean(key);
export const inPlainWords = ({ code, detail }) => PLAIN_WORDS[code] ?? detail;
export const unread = ({ warnings }) => warnings?.find(({ code }) => code === "other_language");

export function useKey(given) {
  // A header holds bytes, and the server compares them with the key's UTF-8.
  key = String.fromCharCode(...new TextEncoder().encode(given.trim()));
  window.lafz.key = key;
}

async function call(route, fields, cancelled) {
  const headers = { "Content-Type": "application/json", ...(key && { Authorization: `Bearer ${key}` }) };
  const body = JSON.stringify(fields);
  const signal = AbortSignal.any([cancelled, AbortSignal.timeout(PATIENCE + (body?.length ?? 0))]);
  let response, answer;
  try {
    response = await fetch(route, { method: body ? "POST" : "GET", headers, signal, body });
    answer = response.status === 413 ? { code: "body_too_large" } : await response.json();
  } catch {
    throw { mayPass: true };
  }
  cancelled.throwIfAborted();
  if (!response.ok) throw { ...answer, mayPass: response.status === 429 || response.status >= 500 };
  return answer;
}

// Runs one task at a time, after a pause, until it is done or a newer one takes its place.
export class Latest {
  #current;

  // `fail` takes the reason, in words, and clears what `panel` showed.
  constructor(pause, panel, fail) {
    Object.assign(this, { pause, panel, fail });
  }

  cancel() {
    this.#current?.abort();
    this.#finish();
  }

  run(task) {
    this.#current?.abort();
    const { signal } = (this.#current = new AbortController());
    this.panel?.setAttribute("aria-busy", true);
    const attempt = async (retry) => {
      try {
        if (signal.aborted) return;
        await task((route, fields) => call(route, fields, signal));
        if (!signal.aborted) this.#finish();
      } catch (error) {
        if (signal.aborted) return;
        if (!error.mayPass) return this.#refuse(error);
        this.fail?.("Waiting for the server…");
        report(waiting.add(this));
        setTimeout(attempt, retry, Math.min(2 * retry, LAST_RETRY));
      }
    };
    setTimeout(attempt, this.pause, FIRST_RETRY);
  }

  #refuse(error) {
    this.#finish();
    if (error instanceof Error) throw error;
    if (error.code === "key_needed") dispatchEvent(new Event("locked"));
    else this.fail?.(inPlainWords(error));
  }

  #finish() {
    this.panel?.removeAttribute("aria-busy");
    if (waiting.delete(this)) report(waiting);
  }
}

const report = ({ size }) => dispatchEvent(new CustomEvent("waiting", { detail: size > 0 }));
