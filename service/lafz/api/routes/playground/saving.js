// What outlives a reload: the text with its settings, and for this tab alone the last cleared text.

const SAVED = "lafz-playground";
const CLEARED = "lafz-cleared";

// A browser may refuse storage, or have too little.
function attempt(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

export const saved = () => attempt(() => JSON.parse(localStorage.getItem(SAVED))) ?? {};
// Only what changed here is written, since another tab may have saved a newer text.
export const save = (changes) => attempt(() => localStorage.setItem(SAVED, JSON.stringify({ ...saved(), ...changes })));
export const whenSavedElsewhere = (act) => addEventListener("storage", ({ key }) => key === SAVED && act(saved()));

let cleared = attempt(() => sessionStorage.getItem(CLEARED)) ?? "";
export const clearedText = () => cleared;

export function keepCleared(text) {
  cleared = text;
  attempt(() => sessionStorage.setItem(CLEARED, text));
}
