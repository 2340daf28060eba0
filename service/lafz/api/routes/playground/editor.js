// Edits of the text box that undo like typing, and the spaces round an accepted word.

import { byId } from "./dom.js";

const CLOSING = /^[,.!?;:।॥۔؟،\p{Pe}\p{Pf}]/u;
const NEEDS_NO_SPACE = /^(?:[\s/-]|["'](?![\p{L}\p{N}]))/u;
const NEEDS_NO_GAP = /(^|[\s\p{Ps}\p{Pi}/-]|(^|\s)["'])$/u;

export const box = byId("text");
export const editor = { isComposing: false, isTypingOver: false };
let accepted; // the text on each side of the caret, just after a word was accepted

// As if typed, so that undo works and `input` fires. No other API keeps the undo history.
export function typeOver(start, end, text, field = box) {
  if (editor.isComposing) field.blur(); // ends the composition
  field.focus({ preventScroll: true });
  field.setSelectionRange(start, end);
  // What the page itself puts in is not for lafz.js to convert.
  const { lafz = "off" } = field.dataset;
  [editor.isTypingOver, field.dataset.lafz] = [true, "off"];
  document.execCommand(text ? "insertText" : "delete", false, text);
  [editor.isTypingOver, field.dataset.lafz] = [false, lafz];
}

// Before a space or a mark, an accepted word gets no space until another word follows it.
export const isAfterWholeWord = () => accepted?.before === box.value.slice(0, box.selectionEnd);

export function acceptWord(word, start, end) {
  const [before, after] = [box.value.slice(0, start), box.value.slice(end)];
  const gap = start < end || NEEDS_NO_GAP.test(before) ? "" : " ";
  const typed = gap + word + (NEEDS_NO_SPACE.test(after) || CLOSING.test(after) ? "" : " ");
  accepted = { before: before + typed, after };
  typeOver(start, end, typed);
}

function mendSpacing() {
  if (!accepted || editor.isComposing || editor.isTypingOver) return;
  const { before, after } = accepted;
  const [start, end] = [before.length, box.selectionEnd];
  const typed = box.value.slice(start, end);
  accepted = undefined;
  if (box.value !== before + typed + after) return;
  if (before.endsWith(" ") && (typed === " " || CLOSING.test(typed))) typeOver(start - 1, end, typed);
  else if (typed === " " && after.startsWith(" ")) typeOver(start, end + 1, typed);
  else if (!before.endsWith(" ") && /^[\p{L}\p{N}]/u.test(typed)) typeOver(start, end, ` ${typed}`);
}

box.addEventListener("input", ({ inputType }) => {
  // An undo selects what it brought back, which the next key would then delete.
  if (inputType === "historyUndo") box.setSelectionRange(box.selectionEnd, box.selectionEnd);
  mendSpacing();
});
box.addEventListener("compositionstart", () => (editor.isComposing = true));
box.addEventListener("compositionend", () => {
  editor.isComposing = false;
  mendSpacing();
});
