// Making elements. Text only ever goes in as text, so a pack's words cannot become markup.

export const byId = (id) => document.getElementById(id);

/** `spec` is a tag with classes, as in "span.muted". Children that are empty are left out. */
export function element(spec, properties = {}, ...children) {
  const [tag, ...classes] = spec.split(".");
  const made = Object.assign(document.createElement(tag), properties);
  made.classList.add(...classes);
  made.append(...children.flat().filter(Boolean));
  return made;
}

/** Replace the children. The keyboard's focus moves to the new element with the same `name`. */
export function refill(parent, children) {
  const focused = parent.contains(document.activeElement) && document.activeElement.name;
  parent.replaceChildren(...children.filter(Boolean));
  if (focused) {
    parent.querySelector(`[name="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
  }
}

/** Text from `explain`. A long line wraps under its own indent. */
export function explanation(text) {
  const lines = text.split("\n").map((line) => {
    const made = element("div", {}, line);
    made.style.setProperty("--hang", `${line.search(/\S|$/) + 2}ch`);
    made.classList.toggle("marked", line.startsWith(">"));
    return made;
  });
  return element("div.explanation", {}, lines);
}

/** A bar that is `share` full, from 0 to 1. */
export function meter(kind, share) {
  const made = element(`span.meter.${kind}`);
  made.style.setProperty("--share", share);
  return made;
}

/** A cleared context that draws in CSS pixels, with its `width` and `height`. */
export function surface(canvas, width = canvas.clientWidth, height = canvas.clientHeight) {
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `11px ${theme("font")}`;
  pen.textBaseline = "middle";
  return { pen, width, height };
}

/** Whether two lists hold the very same things. */
export const areSame = (one, other) =>
  one.length === other.length && one.every((each, index) => each === other[index]);

const themed = new Map();

/** A variable of the style sheet. */
export function theme(name) {
  if (!themed.has(name)) {
    themed.set(name, getComputedStyle(document.body).getPropertyValue(`--${name}`).trim());
  }
  return themed.get(name);
}
