// The bars: each classifier's scores, and the words that fill a mask.

import { bars, button, byId, element, note } from "./dom.js";
import { box, typeOver } from "./editor.js";
import { inPlainWords, Latest, unread } from "./server.js";

const MASK = "[MASK]";

const [panel, masked, fillings] = ["tasks", "masked", "fillings"].map(byId);
const labelling = new Latest(250, panel, (reason) => panel.replaceChildren(note(reason)));
const filling = new Latest(150, fillings, (reason) => fillings.replaceChildren(note(reason)));

const readable = (name) => name.replaceAll("_", " ");

export function refreshLabels(language, models) {
  const reads = (model) => ([, task]) => model.language === language || task.languages.includes(language);
  const tasks = new Map(models.flatMap((model) => Object.entries(model.tasks).filter(reads(model))));
  labelling.run(async (call) => {
    const text = box.value.toWellFormed();
    const requests = [...tasks.keys()].map((task) => ({ text, language, task, explain: true }));
    if (!tasks.size) return labelling.fail("This language has no classifier.");
    const { results } = await call("classify/batch", { requests });
    const fault = results.map((one) => (one.code && one.code !== "no_words" ? one : unread(one))).find(Boolean);
    if (fault) return labelling.fail(inPlainWords(fault));
    panel.replaceChildren(...[...tasks].flatMap(([task, { labels }], at) => group(task, labels, results[at])));
  });
}

function group(task, labels, { scores, evidence }) {
  const shares = labels.map((label) => [readable(label), scores?.[label] ?? 0]);
  const words = evidence?.map(({ word }) => element("bdi", { className: "evidence" }, word)) ?? [];
  return [element("h3", {}, readable(task)), ...bars(shares), ...(words.length ? [note("Because of", ...words)] : [])];
}

export function refreshFillings(language) {
  filling.run(async (call) => {
    const text = masked.value.toWellFormed();
    if (text.split(MASK).length !== 2) return filling.fail(`Write ${MASK} once, in the place of a word.`);
    const { predictions } = await call("fill-mask", { text, language });
    const start = text.indexOf(MASK);
    const fill = (word) => () => masked.value === text && typeOver(start, start + MASK.length, word, masked);
    fillings.replaceChildren(...bars(predictions.map(({ word, probability }) => [button(word, fill(word)), probability])));
  });
}
