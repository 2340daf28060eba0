// Ties the text box to the panels, for whichever languages the server has.

import { offerTargets, refreshConversion, suggestTarget } from "./conversion.js";
import { button, byId, element } from "./dom.js";
import { box, editor, typeOver } from "./editor.js";
import { refreshModeration } from "./moderation.js";
import { clearOffers, refreshOffers } from "./offers.js";
import { clearedText, keepCleared, save, saved, whenSavedElsewhere } from "./saving.js";
import { refreshFillings, refreshLabels } from "./scores.js";
import { hasKey, Latest, useKey } from "./server.js";
import { followEdit, refreshSpelling, stopSpelling } from "./spelling.js";

const UNITS_TO_DETECT = 2000;
const OTHER_SCRIPTS = ["Gujr", "Guru", "Knda", "Mlym", "Orya", "Sinh", "Taml", "Telu"];

const [masked, problem, unlock, roman, found] = ["masked", "problem", "unlock", "roman", "found"].map(byId);
const [restore, copy] = ["restore", "copy"].map(byId);
const page = document.querySelector("main");
const starting = new Latest(0, undefined, showProblem);
const detecting = new Latest(250, found, () => found.replaceChildren());
let models = [];
let tags = []; // of the languages that have a model
let languages = new Map(); // each tag's names and samples
let language;
let isPicked = false; // until then, the language follows the text
let isForeign = false; // the text is in a language that no model has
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
    const converted = (to) => switchTo([to, to === "hi-Latn" && "ur-Latn", language].find((tag) => tags.includes(tag)));
    offerTargets(tags.filter((tag) => can("transliterate", tag)), nameOf, converted);
    byId("moderating").hidden = !tags.some((tag) => can("moderate", tag));
    [unlock.hidden, page.hidden, problem.hidden] = [true, false, true];
    if (language) return switchTo(language);
    const state = saved();
    [box.value, roman.checked, isPicked] = [state.text ?? "", state.roman, state.isPicked];
    const tag = tags.includes(state.language) ? state.language : tags[0];
    if (state.text === undefined) showSample(tag);
    switchTo(tag);
  });
}

function showSample(tag) {
  box.value = Object.values(languages.get(tag)?.samples ?? {})[0] ?? "";
  box.setSelectionRange(box.value.length, box.value.length);
  save({ text: box.value });
}

// A sample gives way to the new language's, but the writer's own text stays.
function pick(tag) {
  if (tag !== language && box.value && !holdsOwnText()) showSample(tag);
  isPicked = true;
  switchTo(tag);
}

function switchTo(tag) {
  language = tag;
  box.dataset.lafz = isRoman() ? tag : "off";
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
  save({ language, roman: roman.checked, isPicked });
  suggestTarget(tag);
  refresh();
}

function refresh() {
  restore.hidden = !clearedText();
  byId("samples").classList.toggle("unseen", holdsOwnText());
  followEdit();
  offer();
  if (editor.isComposing) return; // the letters are not yet those that the writer means
  if (can("spellcheck")) refreshSpelling(language);
  else stopSpelling("This language has no spell checker.");
  refreshLabels(language, models);
  if (!byId("moderating").hidden) refreshModeration();
  refreshConversion();
  if (can("detect-language", "mul")) detecting.run(detect);
}

// The detector has no tag for these scripts, but each is mostly used for one language.
function byScript(text) {
  const script = OTHER_SCRIPTS.find((name) => new RegExp(`\\p{Script=${name}}`, "u").test(text));
  return script ? new Intl.Locale(`und-${script}`).maximize().language : "und";
}

async function detect(call) {
  const text = box.value.slice(0, UNITS_TO_DETECT).toWellFormed();
  const { language: detected } = await call("detect-language", { text });
  const tag = detected === "und" ? byScript(text) : detected;
  const wasForeign = isForeign;
  isForeign = tag !== "und" && !tags.includes(tag) && !(isRoman() && /^en$|-Latn$/.test(tag)) && text.trim().split(/\s+/).length > 2;
  if (isForeign !== wasForeign) offer();
  const isOther = tag !== language && tags.includes(tag) && !isRoman();
  if (isOther && !isPicked) return switchTo(tag);
  const change = isOther ? [button("Switch to it", () => pick(tag), "quiet")] : [];
  found.replaceChildren(tag === "und" ? "" : `Language found: ${nameOf(tag)}`, ...change);
  if (!isRoman()) suggestTarget(tag);
}

function offer() {
  offeredFor = selection();
  if (can("predict-next") && !isForeign) refreshOffers(language, isRoman());
  else clearOffers();
}

function showProblem(text) {
  [problem.textContent, problem.hidden] = [text, !text];
}

for (const type of ["input", "compositionend"]) {
  box.addEventListener(type, () => {
    save({ text: box.value });
    refresh();
  });
}
whenSavedElsewhere(({ text }) => {
  if (!language || text === undefined || text === box.value) return;
  box.value = text;
  refresh();
});
document.addEventListener("selectionchange", () => language && selection() !== offeredFor && offer());
masked.addEventListener("input", () => refreshFillings(language));
roman.addEventListener("change", () => {
  isPicked = true;
  box.focus();
  switchTo(language);
});
byId("clear").addEventListener("click", () => {
  isPicked = false;
  if (holdsOwnText()) keepCleared(box.value);
  if (box.value) typeOver(0, box.value.length, "");
});
restore.addEventListener("click", () => {
  const text = clearedText() + (box.value.trim() && "\n");
  keepCleared("");
  typeOver(0, 0, text);
});
copy.addEventListener("click", async () => {
  // A page that is not served over HTTPS has no `clipboard`.
  if (navigator.clipboard) await navigator.clipboard.writeText(box.value);
  else (box.select(), document.execCommand("copy"), box.setSelectionRange(box.value.length, box.value.length));
  copy.textContent = "Copied";
  setTimeout(() => (copy.textContent = "Copy"), 1500);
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
