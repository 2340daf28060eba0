// Next words and completions at the caret.

import { button, byId } from "./dom.js";
import { acceptWord, box, isAfterWholeWord } from "./editor.js";
import { Latest, unread } from "./server.js";

const UNITS_SENT = 2000;
const LAST_WORD = /(?:\p{L}[\p{L}\p{M}\u200c\u200d]{0,63})?$/u; // a mark may also end an emoji
const STARTS_IN_WORD = /^[\p{L}\p{M}\p{N}]/u;

const list = byId("offers");
const latest = new Latest(30, list, () => list.replaceChildren());
let chosen = 0;
let rest; // the text after the caret, when the caret was last between two words
let isTabFree = false;
let acceptsNext = false; // Tab came before the offers did

export function clearOffers() {
  latest.cancel();
  list.replaceChildren();
}

// The old offers stay in view until the new ones come, but cannot be taken.
export function refreshOffers(language, transliterate) {
  const caret = box.selectionEnd;
  acceptsNext = false;
  const before = box.value.slice(Math.max(0, caret - UNITS_SENT), caret).toWellFormed();
  const [prefix] = isAfterWholeWord() ? [""] : before.slice(-128).match(LAST_WORD);
  // A word that is typed just before another touches it, but is not within it.
  const after = box.value.slice(caret);
  if (!prefix) rest = after;
  if (box.selectionStart !== caret || (STARTS_IN_WORD.test(after) && after !== rest)) return clearOffers();
  const text = before.slice(0, before.length - prefix.length);
  const options = { fuzzy: true, transliterate, english: !transliterate };
  latest.run(async (call) => {
    const answer = await call("predict-next", { text, prefix, language, ...options });
    const predictions = unread(answer) && !transliterate ? [] : answer.predictions;
    const accept = (word) => acceptWord(word, caret - prefix.length, caret);
    list.replaceChildren(...predictions.map(({ word }) => button(word, () => isStale() || accept(word))));
    choose(0);
    if (acceptsNext && predictions.length) accept(predictions[0].word);
  });
}

const isStale = () => list.hasAttribute("aria-busy");

function choose(place) {
  chosen = place;
  [...list.children].forEach((offer, at) => {
    offer.classList.toggle("primary", at === place);
    offer.tabIndex = -1; // the text box's own keys reach them
  });
  list.scrollLeft += list.children[place] ? overhang(list.children[place]) : 0;
}

function overhang(offer) {
  const [own, frame] = [offer, list].map((one) => one.getBoundingClientRect());
  return Math.max(0, own.right - frame.right) + Math.min(0, own.left - frame.left);
}

// A tap must not take the focus, which would close a phone's keyboard.
list.addEventListener("mousedown", (event) => event.preventDefault());

box.addEventListener("keydown", (event) => {
  // Safari ends a composition before the key that ended it, which then has code 229.
  if (event.isComposing || event.keyCode === 229) return;
  const [count, mayLeave] = [list.children.length, isTabFree];
  if ((isTabFree = event.key === "Escape")) clearOffers();
  if (event.shiftKey || event.ctrlKey || event.metaKey) return;
  const step = { ArrowDown: 1, ArrowUp: count - 1 }[event.key];
  if (event.altKey && count && step !== undefined) choose((chosen + step) % count);
  // Even with nothing to accept, Tab stays: a writer who types on would press some button.
  else if (event.key !== "Tab" || event.altKey || mayLeave) return;
  else if (isStale()) acceptsNext = true;
  else list.children[chosen]?.click();
  event.preventDefault();
});
