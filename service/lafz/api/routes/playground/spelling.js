// Underlines, the menu of a clicked word, and the list of errors.

import { button, byId, element, note } from "./dom.js";
import { box, typeOver } from "./editor.js";
import { inPlainWords, Latest, unread } from "./server.js";

const MOST_LISTED = 50;
const [LONG_TEXT, SMALL_EDIT] = [2000, 60]; // UTF-16 units

const [mirror, menu, list, verdict, kept] = ["mirror", "menu", "errors", "verdict", "kept"].map(byId);
const latest = new Latest(250, verdict, (reason) => {
  draw([]);
  verdict.textContent = reason;
});
const [knownWords, disabledRules] = [new Set(), new Set()];
let drawn = "";
let errors = []; // their offsets count UTF-16 units in `drawn`
let mirrored = ""; // the text that the underlines are drawn for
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
  if (text === drawn) return draw(errors);
  const untouched = [
    ...errors.filter(({ end }) => end < head),
    ...errors.filter(({ start }) => start > drawn.length - tail).map(moved),
  ];
  // To lay out a long text again would slow each key, so its underlines wait for the next answer.
  const isSmall = Math.abs(text.length - mirrored.length) < SMALL_EDIT && !text.slice(head, text.length - tail).includes("\n");
  draw(untouched, text.length > LONG_TEXT && isSmall);
}

export function refreshSpelling(language) {
  recheck = () => refreshSpelling(language);
  latest.run(async (call) => {
    const text = box.value.toWellFormed();
    const lists = { known_words: [...knownWords], disabled_rules: [...disabledRules] };
    const answer = await call("spellcheck", { text, language, top_k: 4, ...lists });
    draw(inUnits(text, answer.errors));
    verdict.textContent = unread(answer) && !errors.length ? inPlainWords(unread(answer)) : summary(text);
  });
}

export function stopSpelling(reason) {
  latest.cancel();
  latest.fail(reason);
}

function summary(text) {
  if (!text.trim()) return "Errors are underlined as you type.";
  const count = errors.length;
  if (!count) return "No errors found.";
  const listed = count > MOST_LISTED ? `The first ${MOST_LISTED} are listed here.` : "Pick a correction, here or in the text.";
  return `${count} ${count === 1 ? "place looks" : "places look"} wrong. ${listed}`;
}

// Lafz counts code points, and JavaScript UTF-16 units.
function inUnits(text, found) {
  const units = [0];
  for (const character of text) units.push(units.at(-1) + character.length);
  return found.map((error) => ({ ...error, start: units[error.start], end: units[error.end] }));
}

function underline() {
  let at = 0;
  const pieces = errors.flatMap(({ start, end }) => {
    const before = drawn.slice(at, start);
    at = end;
    return [before, element("mark", {}, drawn.slice(start, end))];
  });
  // A long text gets spare lines, into which it can grow while the mirror waits.
  mirror.replaceChildren(...pieces, drawn.slice(at) + "\n".repeat(drawn.length > LONG_TEXT ? 4 : 1));
  mirrored = drawn;
}

function draw(found, mayWait = false) {
  [errors, drawn, menu.hidden] = [found, box.value, true];
  mirror.style.opacity = mayWait ? 0 : "";
  if (!mayWait) underline();

  const focused = [...list.children].findIndex((row) => row.contains(document.activeElement));
  const place = [...(list.children[focused]?.children ?? [])].indexOf(document.activeElement);
  list.replaceChildren(...errors.slice(0, MOST_LISTED).map(row));
  if (focused >= 0) focusRow(focused, place);
}

function row(error, at) {
  // From the keyboard, the next Tab goes to the next error.
  const stay = ({ detail }) => detail || focusRow(at);
  const typed = element("span", { className: "typed" }, error.word);
  return element("li", { className: "chips", tabIndex: -1 }, typed, ...choices(error, stay));
}

function focusRow(at, place) {
  const next = list.children[at] ?? list.children[0];
  (next?.children[place] ?? next ?? verdict).focus();
}

function choices({ word, start, end, suggestions, rule, message }, then) {
  const choice = (text, act, className) => button(text, (event) => (act(), then(event)), className);
  const offers = suggestions.map((offer) => choice(offer.word, () => typeOver(start, end, offer.word)));
  if (rule === "spelling") return [...offers, choice("Keep", () => leave(knownWords, word, `Stop keeping ${word}`), "quiet")];
  const switchOff = choice("Switch the rule off", () => leave(disabledRules, rule, `Switch ${rule} on`), "quiet");
  return [...offers, switchOff, note(`${message} (${rule})`)];
}

// Leaves a word or a rule out of the checks, until the writer presses the button named `undoing`.
function leave(names, name, undoing) {
  names.add(name);
  draw(errors.filter((error) => (names === knownWords ? error.word : error.rule) !== name));
  const undo = ({ target }) => {
    names.delete(name);
    target.remove();
    verdict.focus();
    recheck();
  };
  kept.append(button(undoing, undo, "quiet"));
  recheck();
}

box.addEventListener("click", ({ clientX: x, clientY: y }) => {
  const holdsPointer = (area) => x >= area.left && x <= area.right && y >= area.top && y <= area.bottom;
  if (mirrored !== drawn) draw(errors);
  const areas = [...mirror.children].map((mark) => [...mark.getClientRects()].find(holdsPointer));
  const at = areas.findIndex(Boolean);
  menu.hidden = at < 0;
  if (menu.hidden) return;
  const frame = menu.offsetParent.getBoundingClientRect();
  menu.replaceChildren(...choices(errors[at], () => box.focus()));
  menu.style.top = `${areas[at].bottom - frame.top + 8}px`;
  menu.style.left = `${Math.min(areas[at].left - frame.left, frame.width - menu.offsetWidth)}px`;
});

addEventListener("keydown", ({ key }) => (menu.hidden ||= key === "Escape"));
addEventListener("pointerdown", ({ target }) => (menu.hidden ||= !menu.contains(target)));
