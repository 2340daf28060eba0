// The whole text in another script.

import { button, byId, element, note } from "./dom.js";
import { box, typeOver } from "./editor.js";
import { Latest } from "./server.js";

const [target, panel] = ["target", "converted"].map(byId);
const latest = new Latest(250, panel, (reason) => panel.replaceChildren(note(reason)));
let use;

// `useConverted` is told the language of a text that has taken the writer's place.
export function offerTargets(tags, nameOf, useConverted) {
  const both = tags.flatMap((tag) => [tag, `${tag}-Latn`]);
  target.replaceChildren(...both.map((value) => element("option", { value }, nameOf(value))));
  byId("converting").hidden = !tags.length;
  use = useConverted;
}

// The other script of the text's language.
export function suggestTarget(language) {
  const other = language.endsWith("-Latn") ? language.replace("-Latn", "") : `${language}-Latn`;
  const isUseless = target.value === language || target.value.endsWith("-Latn") || other.endsWith("-Latn");
  if (target.value === other || !isUseless || ![...target.options].some(({ value }) => value === other)) return;
  target.value = other;
  refreshConversion();
}

export function refreshConversion() {
  if (!target.value) return;
  latest.run(async (call) => {
    const [text, to] = [box.value, target.value];
    const { transliterated, words } = await call("transliterate", { text: text.toWellFormed(), to, top_k: 1 });
    if (!words.length) return latest.fail("There is nothing to convert.");
    const replace = () => {
      if (box.value !== text) return;
      typeOver(0, text.length, transliterated);
      use(to);
    };
    const shown = element("p", { className: "converted", lang: to, dir: "auto", tabIndex: 0 }, transliterated);
    panel.replaceChildren(shown, button("Put it in the box", replace));
  });
}

target.addEventListener("change", refreshConversion);
