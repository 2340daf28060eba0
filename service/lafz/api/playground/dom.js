// Every string goes into the page as a text node, never as HTML.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const button = (text, onclick, className = "") =>
  element("button", { type: "button", onclick, className }, text);

export const note = (text) => element("p", { className: "note" }, text);

export function bars(shares) {
  const highest = Math.max(...shares.map(([, share]) => share));
  return shares.map(([name, share]) => {
    const fill = element("div");
    fill.style.width = `${100 * share}%`;
    return element(
      "div",
      { className: share && share === highest ? "bar best" : "bar" },
      element("span", {}, name),
      element("div", { className: "track" }, fill),
      element("span", {}, highest ? `${Math.round(100 * share)}%` : "–"),
    );
  });
}

// As if typed, so that undo works and `input` fires. No other API keeps the undo history.
export function typeOver(box, start, end, text) {
  box.blur(); // ends an input method's composition
  box.focus();
  box.setSelectionRange(start, end);
  document.execCommand("insertText", false, text);
}
