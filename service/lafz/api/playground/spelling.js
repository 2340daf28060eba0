// Underlines, the menu of a clicked word, and the list of errors.

import { button, byId, element, typeOver } from "./dom.js";
import { Latest } from "./server.js";

const MOST_LISTED = 50;

const [box, mirror, menu, list, verdict] = ["text", "mirror", "menu", "errors", "verdict"].map(byId);
const latest = new Latest(250);
const knownWords = [];
let drawn = "";
let errors = []; // their offsets count UTF-16 units in `drawn`
let recheck;

// Until the next answer, the errors that an edit did not touch move with the text.
export function followEdit() {
  latest.cancel();
  const text = box.value;
  const shortest = Math.min(text.length, drawn.length);
  let [head, tail] = [0, 0];
  while (head < shortest && text[head] === drawn[head]) head++;
  while (tail < shortest - head && text.at(-1 - tail) === drawn.at(-1 - tail)) tail++;
  const shift = text.length - drawn.length;
  const moved = (error) => ({ ...error, start: error.start + shift, end: error.end + shift });
  draw([
    ...errors.filter(({ end }) => end < head),
    ...errors.filter(({ start }) => start > drawn.length - tail).map(moved),
  ]);
}

export function refreshSpelling(language, switchTo) {
  recheck = () => refreshSpelling(language, switchTo);
  latest.run(async (call) => {
    const text = box.value.toWellFormed();
    const body = { text, top_k: 4, known_words: knownWords };
    try {
      draw(inUnits(text, (await call("spellcheck", { ...body, language })).errors));
      verdict.textContent = summary(text);
    } catch (error) {
      if (error.code !== "wrong_script") throw error;
      switchTo((await call("spellcheck", body)).language);
    }
  });
}

export function stopSpelling(reason) {
  latest.cancel();
  draw([]);
  verdict.textContent = reason;
}

function summary(text) {
  if (!text.trim()) return "Misspelt words are underlined as you type.";
  const count = errors.length;
  if (!count) return "No errors found.";
  return `${count} ${count === 1 ? "word looks" : "words look"} wrong. Pick a correction, here or in the text.`;
}

// Lafz counts code points, and JavaScript UTF-16 units.
function inUnits(text, found) {
  const units = [0];
  for (const character of text) units.push(units.at(-1) + character.length);
  return found.map((error) => ({ ...error, start: units[error.start], end: units[error.end] }));
}

function draw(found) {
  [errors, drawn, menu.hidden] = [found, box.value, true];
  let at = 0;
  const pieces = errors.flatMap(({ start, end }) => {
    const before = drawn.slice(at, start);
    at = end;
    return [before, element("mark", {}, drawn.slice(start, end))];
  });
  mirror.replaceChildren(...pieces, `${drawn.slice(at)}\n`);
  const row = (error) =>
    element("li", { className: "chips" }, element("span", { className: "typed" }, error.word), ...choices(error));
  list.replaceChildren(...errors.slice(0, MOST_LISTED).map(row));
}

function choices({ word, start, end, suggestions }) {
  const keep = () => {
    knownWords.push(word);
    draw(errors.filter((error) => error.word !== word));
    box.focus();
    recheck();
  };
  return [
    ...suggestions.map((offer) => button(offer.word, () => typeOver(box, start, end, offer.word))),
    button("Keep", keep, "quiet"),
  ];
}

box.addEventListener("click", ({ clientX: x, clientY: y }) => {
  const holdsPointer = (area) => x >= area.left && x <= area.right && y >= area.top && y <= area.bottom;
  const areas = [...mirror.children].map((mark) => [...mark.getClientRects()].find(holdsPointer));
  const at = areas.findIndex(Boolean);
  menu.hidden = at < 0;
  if (menu.hidden) return;
  const frame = mirror.getBoundingClientRect();
  menu.replaceChildren(...choices(errors[at]));
  menu.style.top = `${areas[at].bottom - frame.top + 8}px`;
  menu.style.left = `${Math.min(areas[at].left - frame.left, frame.width - menu.offsetWidth)}px`;
});

addEventListener("keydown", ({ key }) => (menu.hidden ||= key === "Escape"));
addEventListener("pointerdown", ({ target }) => (menu.hidden ||= !menu.contains(target)));
