// The bars: each classifier's scores, and the words that fill a mask.

import { bars, byId, element, note } from "./dom.js";
import { Latest } from "./server.js";

const [box, panel, masked, fillings] = ["text", "tasks", "masked", "fillings"].map(byId);
const labelling = new Latest(250);
const filling = new Latest(150);

export const pauseLabels = () => labelling.cancel();

export function refreshLabels(language, models) {
  const tasks = new Map(models.flatMap((model) => Object.entries(model.tasks)));
  labelling.run(async (call) => {
    const text = box.value.toWellFormed();
    const requests = [...tasks.keys()].map((task) => ({ text, language, task }));
    const { results } = await call("classify/batch", { requests });
    const groups = [...tasks].flatMap(([task, { labels }], at) => {
      const { scores, code, detail } = results[at];
      const shares = scores ? Object.entries(scores) : labels.map((label) => [label, 0]);
      shares.sort(([a], [b]) => a.localeCompare(b)); // so that bars stay in place
      return [element("h3", {}, task), ...(code && code !== "no_words" ? [note(detail)] : bars(shares))];
    });
    panel.replaceChildren(...(tasks.size ? groups : [note("This language has no classifier.")]));
  });
}

export function refreshFillings(language) {
  filling.run(async (call) => {
    const text = masked.value.toWellFormed();
    if (text.split("[MASK]").length !== 2) {
      return fillings.replaceChildren(note("Write [MASK] once, in the place of a word."));
    }
    const { predictions } = await call("fill-mask", { text, language });
    fillings.replaceChildren(...bars(predictions.map(({ word, probability }) => [word, probability])));
  });
}
