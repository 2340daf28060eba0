// The moderation of the text: its categories, and the text with its abuse masked.

import { bars, byId, element, note } from "./dom.js";
import { box } from "./editor.js";
import { Latest } from "./server.js";

const panel = byId("moderation");
const latest = new Latest(250, panel, (reason) => panel.replaceChildren(note(reason)));

export function refreshModeration() {
  latest.run(async (call) => {
    const text = box.value.toWellFormed();
    if (!text.trim()) return latest.fail("Abuse is marked here as you type.");
    const { flagged, scores, spans, masked } = await call("moderate", { text });
    const characters = [...text];
    const found = spans.map(({ start, end, category }) =>
      note(`${category.replaceAll("_", " ")}:`, element("bdi", { className: "evidence" }, characters.slice(start, end).join(""))),
    );
    const shown = masked === text ? [] : [element("p", { className: "converted", dir: "auto", tabIndex: 0 }, masked)];
    const shares = Object.entries(scores).map(([name, score]) => [name.replaceAll("_", " "), score]);
    panel.replaceChildren(note(flagged ? "Flagged for a person to read." : "Not flagged."), ...bars(shares, 0.5), ...found, ...shown);
  });
}
