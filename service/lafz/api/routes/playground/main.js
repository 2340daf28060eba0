// Ties the text box to the panels, for whichever languages the server has.

import { offerTargets, refreshConversion, suggestTarget } from "./conversion.js";
import { button, byId, element } from "./dom.js";
import { box, editor, typeOver } from "./editor.js";
import { clearOffers, refreshOffers } from "./offers.js";
import { convertTyped, stopConverting } from "./roman.js";
import { refreshFillings, refreshLabels } from "./scores.js";
import { hasKey, Latest, useKey } from "./server.js";
import { followEdit, refreshSpelling, stopSpelling } from "./spelling.js";

const SAVED = "lafz-playground";
const UNITS_TO_DETECT = 2000;

const [masked, problem, unlock, roman, found] = ["masked", "problem", "unlock", "roman", "found"].map(byId);
const page = document.querySelector("main");
const starting = new Latest(0, undefined, showProblem);
const detecting = new Latest(250, found, () => found.replaceChildren());
let models = [];
let tags = []; // of the languages that have a model
let languages = new Map(); // each tag's names and samples
let language;
let isPicked = false; // until then, the language follows the text
let offeredFor; // the selection that the offers were last asked for

const ownModels = (tag = language) => models.filter((model) => model.language === tag);
const can = (job, tag) => ownModels(tag).some((model) => model.jobs.includes(job));
const samples = () => languages.get(language)?.samples ?? {};
const holdsOwnText = () => Boolean(box.value) && !Object.values(samples()).includes(box.value);
const isRoman = () => roman.checked && can("transliterate");
const selection = () => `${box.selectionStart} ${box.selectionEnd}`;

function nameOf(tag) {
  const base = tag.replace("-Latn", "");
  const name = languages.get(base)?.name ?? new Intl.DisplayNames("en", { type: "language" }).of(base);
  return base === tag ? name : `${name}, in Roman letters`;
}

function start() {
  starting.run(async (call) => {
    languages = new Map(Object.entries(await call("playground/languages.json")));
    ({ models } = await call("models"));
    tags = [...new Set(models.map((model) => model.language))].filter((tag) => tag !== "mul");
    const choice = (tag) => {
      const radio = element("input", { type: "radio", name: "language", value: tag, onclick: () => pick(tag) });
      return element("label", { lang: tag }, radio, languages.get(tag)?.own_name ?? tag);
    };
    byId("languages").replaceChildren(...tags.map(choice));
    const converted = (to) => switchTo([to, "ur-Latn", language].find((tag) => tags.includes(tag)));
    offerTargets(tags.filter((tag) => can("transliterate", tag)), nameOf, converted);
    [unlock.hidden, page.hidden, problem.hidden] = [true, false, true];
    if (language) return switchTo(language);
    const saved = JSON.parse(storage((store) => store.getItem(SAVED)) ?? "{}");
    [box.value, roman.checked, isPicked] = [saved.text ?? "", saved.roman, saved.isPicked];
    const tag = tags.includes(saved.language) ? saved.language : tags[0];
    if (saved.text === undefined) showSample(tag);
    switchTo(tag);
  });
}

// A browser may refuse storage, or have too little.
function storage(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

function showSample(tag) {
  box.value = Object.values(languages.get(tag)?.samples ?? {})[0] ?? "";
  box.setSelectionRange(box.value.length, box.value.length);
}

// A sample gives way to the new language's, but the writer's own text stays.
function pick(tag) {
  if (tag !== language && box.value && !holdsOwnText()) showSample(tag);
  isPicked = true;
  switchTo(tag);
}

function switchTo(tag) {
  language = tag;
  stopConverting();
  for (const radio of byId("languages").querySelectorAll("input")) radio.checked = radio.value === tag;
  const dir = languages.get(tag)?.right_to_left ? "rtl" : "ltr";
  for (const id of ["sheet", "offers", "errors"]) Object.assign(byId(id), { lang: tag, dir });
  box.dir = dir;
  const sample = ([name, text]) => button(name, () => typeOver(0, box.value.length, text));
  byId("samples").replaceChildren(...Object.entries(samples()).map(sample));
  byId("roman-choice").hidden = !can("transliterate");
  byId("filling").hidden = !can("fill-mask");
  masked.value ||= languages.get(tag)?.masked_sample ?? "";
  if (can("fill-mask")) refreshFillings(language);
  suggestTarget(tag);
  refresh();
}

function refresh() {
  const state = { text: box.value, language, roman: roman.checked, isPicked };
  storage((store) => store.setItem(SAVED, JSON.stringify(state)));
  byId("samples").classList.toggle("unseen", holdsOwnText());
  followEdit();
  offer();
  if (editor.isComposing) return; // the letters are not yet those that the writer means
  if (can("spellcheck")) refreshSpelling(language);
  else stopSpelling("This language has no spell checker.");
  refreshLabels(language, ownModels());
  refreshConversion();
  if (can("detect-language", "mul")) detecting.run(detect);
}

async function detect(call) {
  const text = box.value.slice(0, UNITS_TO_DETECT).toWellFormed();
  const { language: tag } = await call("detect-language", { text });
  const isOther = tag !== language && tags.includes(tag) && !isRoman();
  if (isOther && !isPicked) return switchTo(tag);
  const change = isOther ? [button("Switch to it", () => pick(tag), "quiet")] : [];
  found.replaceChildren(tag === "und" ? "" : `Language found: ${nameOf(tag)}`, ...change);
  if (!isRoman()) suggestTarget(tag);
}

function offer() {
  offeredFor = selection();
  if (can("predict-next")) refreshOffers(language, isRoman());
  else clearOffers();
}

function showProblem(text) {
  [problem.textContent, problem.hidden] = [text, !text];
}

for (const type of ["input", "compositionend"]) {
  box.addEventListener(type, (event) => {
    if (isRoman()) convertTyped(event, language);
    refresh();
  });
}
document.addEventListener("selectionchange", () => language && selection() !== offeredFor && offer());
masked.addEventListener("input", () => refreshFillings(language));
roman.addEventListener("change", () => {
  isPicked = true;
  box.focus();
  switchTo(language);
});
byId("clear").addEventListener("click", () => {
  isPicked = false;
  if (box.value) typeOver(0, box.value.length, "");
  storage((store) => store.removeItem(SAVED));
});
addEventListener("waiting", ({ detail }) => showProblem(detail ? "The server does not answer. Trying again…" : ""));
addEventListener("locked", () => {
  [unlock.hidden, page.hidden] = [false, true];
  byId("key").select();
  showProblem(hasKey() ? "That key is not this server's." : "");
});
unlock.addEventListener("submit", (event) => {
  event.preventDefault();
  useKey(byId("key").value);
  start();
});

start();
