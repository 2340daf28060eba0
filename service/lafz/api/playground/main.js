// Ties the text box to the panels, for whichever languages the server has.

import { button, byId, element, typeOver } from "./dom.js";
import { clearOffers, refreshOffers } from "./offers.js";
import { pauseLabels, refreshFillings, refreshLabels } from "./scores.js";
import { call, useKey } from "./server.js";
import { followEdit, refreshSpelling, stopSpelling } from "./spelling.js";

const [box, masked, problem, unlock] = ["text", "masked", "problem", "unlock"].map(byId);
const page = document.querySelector("main");
let models = [];
let languages = new Map(); // each tag's own name and samples
let language;
let isComposing = false;
let offeredFor; // the selection that the offers were last asked for

const ownModels = () => models.filter((model) => model.language === language);
const can = (job) => ownModels().some((model) => model.jobs.includes(job));
const samples = () => languages.get(language)?.samples ?? {};
const selection = () => `${box.selectionStart} ${box.selectionEnd}`;

async function start() {
  languages = new Map(Object.entries(await call("playground/languages.json")));
  ({ models } = await call("models"));
  const tags = [...new Set(models.map((model) => model.language))].filter((tag) => tag !== "mul");
  const choice = (tag) => {
    const radio = element("input", { type: "radio", name: "language", value: tag, onchange: () => pick(tag) });
    return element("label", { lang: tag }, radio, languages.get(tag)?.own_name ?? tag);
  };
  byId("languages").replaceChildren(...tags.map(choice));
  [unlock.hidden, page.hidden] = [true, false];
  pick(language ?? tags[0]);
}

// A sample gives way to the new language's, but the user's own text stays.
function pick(tag) {
  if (!box.value || Object.values(samples()).includes(box.value)) {
    box.value = Object.values(languages.get(tag)?.samples ?? {})[0] ?? "";
    box.setSelectionRange(box.value.length, box.value.length);
  }
  switchTo(tag);
}

function switchTo(tag) {
  language = tag;
  for (const radio of byId("languages").querySelectorAll("input")) radio.checked = radio.value === tag;
  const dir = languages.get(tag)?.right_to_left ? "rtl" : "ltr";
  for (const id of ["editor", "offers", "errors"]) Object.assign(byId(id), { lang: tag, dir });
  const sample = ([name, text]) => button(name, () => typeOver(box, 0, box.value.length, text));
  byId("samples").replaceChildren(...Object.entries(samples()).map(sample));
  byId("filling").hidden = !can("fill-mask");
  masked.value ||= languages.get(tag)?.masked_sample ?? "";
  if (can("fill-mask")) refreshFillings(language);
  refresh();
}

function refresh() {
  problem.hidden = true;
  followEdit();
  offer();
  if (isComposing) return pauseLabels(); // the letters are not yet those that the writer means
  if (can("spellcheck")) refreshSpelling(language, switchTo);
  else stopSpelling("This language has no spell checker.");
  refreshLabels(language, ownModels());
}

function offer() {
  offeredFor = selection();
  if (can("predict-next") && !isComposing) refreshOffers(language);
  else clearOffers();
}

function show(error) {
  const isLocked = error.code === "key_needed";
  const wasAsked = !unlock.hidden;
  if (isLocked) {
    [unlock.hidden, page.hidden] = [false, true];
    byId("key").select();
  }
  const cause = error.code ? error.message : "The server does not answer. Check that Lafz is running.";
  problem.textContent = isLocked ? "That key is not this server's." : cause;
  problem.hidden = isLocked && !wasAsked;
}

box.addEventListener("input", refresh);
box.addEventListener("compositionstart", () => (isComposing = true));
box.addEventListener("compositionend", () => {
  isComposing = false;
  refresh();
});
document.addEventListener("selectionchange", () => selection() !== offeredFor && offer());
masked.addEventListener("input", () => refreshFillings(language));
addEventListener("problem", ({ detail }) => show(detail));
unlock.addEventListener("submit", (event) => {
  event.preventDefault();
  useKey(byId("key").value);
  start().then(() => box.focus(), show);
});

start().catch(show);
