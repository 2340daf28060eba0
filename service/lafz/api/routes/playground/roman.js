// Typing in Roman letters: each finished word turns into the script.

import { box, editor, typeOver } from "./editor.js";
import { Latest } from "./server.js";

const UNITS_OF_CONTEXT = 100;
const JUST_FINISHED = /(?<=^|[\s\p{Ps}\p{Pi}"'])[a-z']+[\s,!?;)]$|(?<=^|\s)[a-z']+[.:] $/i;
const ROMAN_WORD = /[a-z']+/gi;

const latest = new Latest(0);
let first; // where the words begin that are finished and not yet converted

export function convertTyped({ type, inputType }, to) {
  if (editor.isComposing || editor.isTypingOver) return;
  if (type === "input" && !inputType?.startsWith("insert")) return stopConverting();
  const before = box.value.slice(0, box.selectionEnd);
  const reach = Math.max(0, before.length - UNITS_OF_CONTEXT);
  const finished = before.slice(reach).match(JUST_FINISHED);
  if (!finished) return;
  const start = (first = Math.min(first ?? Infinity, reach + finished.index));
  // Roman words that the writer left earlier stay as they are, so they are no context.
  const context = before.slice(Math.max(0, start - UNITS_OF_CONTEXT), start).replace(ROMAN_WORD, "").toWellFormed();
  latest.run(async (call) => {
    const text = context + before.slice(start).toWellFormed();
    const { transliterated } = await call("transliterate", { text, to, top_k: 1 });
    if (editor.isComposing) return; // the next word's end asks again
    first = undefined;
    if (!box.value.startsWith(before) || !transliterated.startsWith(context)) return;
    if (document.activeElement !== box || box.selectionStart < before.length) return;
    const end = box.selectionEnd;
    typeOver(start, end, transliterated.slice(context.length) + box.value.slice(before.length, end));
  });
}

export function stopConverting() {
  latest.cancel();
  first = undefined;
}
