// Every string goes into the page as a text node, never as HTML.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// The second click of a double click would land on whatever took the button's place.
export const button = (text, act, className = "") =>
  element("button", { type: "button", className, onclick: (event) => event.detail > 1 || act(event) }, text);

export const note = (...parts) => element("p", { className: "note" }, ...parts);

// Each share is a name, which may be a button, and a number up to 1. The highest stands
// out, or else each that reaches `threshold`.
export function bars(shares, threshold) {
  const highest = Math.max(...shares.map(([, share]) => share));
  return shares.map(([name, share]) => {
    const fill = element("div");
    fill.style.width = `${100 * share}%`;
    return element(
      "div",
      { className: share && share >= (threshold ?? highest) ? "bar best" : "bar" },
      element("span", {}, name),
      element("div", { className: "track" }, fill),
      element("span", {}, highest ? `${Math.round(100 * share)}%` : "–"),
    );
  });
}
