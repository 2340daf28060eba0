// Next words and completions at the caret.

import { button, byId, typeOver } from "./dom.js";
import { Latest } from "./server.js";

const UNITS_SENT = 2000;
const LAST_WORD = /[\p{L}\p{M}\u200c\u200d]{0,64}$/u;
const STARTS_IN_WORD = /^[\p{L}\p{M}\p{N}]/u;

const box = byId("text");
const list = byId("offers");
const latest = new Latest(30);
let chosen = 0;

export function clearOffers() {
  latest.cancel();
  list.replaceChildren();
}

export function refreshOffers(language) {
  clearOffers();
  const caret = box.selectionEnd;
  const after = box.value.slice(caret);
  if (box.selectionStart !== caret || STARTS_IN_WORD.test(after)) return;
  const before = box.value.slice(Math.max(0, caret - UNITS_SENT), caret).toWellFormed();
  const [prefix] = before.match(LAST_WORD);
  const text = before.slice(0, before.length - prefix.length);
  const gap = !prefix && /[.,!?;:।॥\p{N}]$/u.test(text) ? " " : "";
  const end = caret + after.startsWith(" ");
  latest.run(async (call) => {
    const { predictions } = await call("predict-next", { text, prefix, language });
    const accept = (word) => () => typeOver(box, caret - prefix.length, end, `${gap}${word} `);
    list.replaceChildren(...predictions.map(({ word }) => button(word, accept(word))));
    choose(0);
  });
}

function choose(place) {
  chosen = place;
  [...list.children].forEach((offer, at) => {
    offer.classList.toggle("primary", at === place);
    offer.tabIndex = -1; // the text box's own keys reach them
  });
}

box.addEventListener("keydown", (event) => {
  const count = list.children.length;
  // Safari ends a composition before the key that ended it, which then has code 229.
  if (event.isComposing || event.keyCode === 229) return;
  if (event.key === "Escape") clearOffers();
  if (!count || event.shiftKey || event.ctrlKey || event.metaKey) return;
  const step = { ArrowDown: 1, ArrowUp: count - 1 }[event.key];
  if (event.altKey && step !== undefined) choose((chosen + step) % count);
  else if (event.key === "Tab" && !event.altKey) list.children[chosen].click();
  else return;
  event.preventDefault();
});
