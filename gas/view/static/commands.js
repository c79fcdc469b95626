// What each key does. Buttons run the same commands, and the list of keys is made from them.

import { byId, element } from "dom";
import { countUpTo, entryAt, isEnd } from "fight";
import { isDrawn, lanesOf } from "rows";

function moveRow(view, distance) {
  const { rows } = view.layout;
  const index = rows.indexOf(view.row) + distance;
  view.change({ rowId: rows[Math.min(Math.max(index, 0), rows.length - 1)]?.id });
  byId("scroller").focus();
}

/** Explain the next or the previous thing in the chosen row, or else the next or previous hit. */
function moveAlongRow(view, direction) {
  const { row, moment, selection } = view;
  const lane = row && lanesOf(view, row).at(-1);
  const entries = (lane ? [...lane.entries, ...lane.marks] : view.fight.hits)
    .filter((each) => !isEnd(each) && isDrawn(each))
    .filter((each) => each.kind !== "press" || each === each.span.first)
    .filter((each) => each.kind === "value" || view.filter.allows(each))
    .sort((one, other) => one.step.number - other.step.number);
  const chosen = selection?.step.number === moment.number ? entries.indexOf(selection) : -1;
  const passed = countUpTo(entries, moment.number);
  const entry = entries[chosen >= 0 ? chosen + direction : direction > 0 ? passed : passed - 1];
  if (entry) view.select(entry, entry.step);
}

function openRow(view) {
  const { row, moment } = view;
  if (!row?.lane) return row && view.toggleFold(row);
  const held = entryAt(row.lane, moment.number);
  const latest = row.lane.entries[countUpTo(row.lane.entries, moment.number) - 1];
  if (latest) view.select(held ?? latest.span?.first ?? latest);
}

function setStretchEnd(view, side) {
  const stretch = [...(view.stretch ?? [view.axis.start, view.axis.end])];
  stretch[side] = view.axis.place(view.moment);
  view.freeze();
  view.change({ stretch: stretch.sort((one, other) => one - other), tab: "totals" });
}

const byFrame = (direction) => (view) => view.goTo(view.axis.frameFrom(view.moment, direction));
const byEvent = (direction) => (view) => view.goTo(view.axis.eventFrom(view.moment, direction));

function toEnd(view) {
  view.goTo({ number: view.fight.steps.at(-1)?.number ?? 0, time: view.header.end });
}

/** Each has its key, what it does, and the function that does it. */
const COMMANDS = {
  previousFrame: ["←", "Back one frame", byFrame(-1)],
  nextFrame: ["→", "On one frame", byFrame(1)],
  previousEvent: ["Shift+←", "Back one event", byEvent(-1)],
  nextEvent: ["Shift+→", "On one event", byEvent(1)],
  start: ["Home", "Go to the start", (view) => view.goTo(view.axis.momentAt(0))],
  end: ["End", "Go to the end", toEnd],
  rowAbove: ["↑", "Choose the row above", (view) => moveRow(view, -1)],
  rowBelow: ["↓", "Choose the row below", (view) => moveRow(view, 1)],
  open: ["Enter", "Explain the row at this moment, or fold the actor", openRow],
  previous: ["P", "Explain the previous thing in the row", (view) => moveAlongRow(view, -1)],
  next: ["N", "Explain the next thing in the row", (view) => moveAlongRow(view, 1)],
  zoomIn: ["+", "Zoom in", (view) => view.zoom(2)],
  zoomOut: ["-", "Zoom out", (view) => view.zoom(0.5)],
  fit: ["0", "Show the whole fight", (view) => view.fit()],
  stretchStart: ["[", "Start the totals here", (view) => setStretchEnd(view, 0)],
  stretchEnd: ["]", "End the totals here", (view) => setStretchEnd(view, 1)],
  clear: [
    "Escape",
    "Clear the selection",
    (view) => view.change({ stretch: null, selection: null }),
  ],
  state: ["S", "Show the state", (view) => view.change({ tab: "state" })],
  freeze: ["F", "Freeze or follow a running game", (view) => view.freeze(!view.frozen)],
  filter: ["/", "Filter by name", () => byId("name").focus()],
  help: ["?", "List the keys", () => byId("help").showModal()],
};

const GESTURES = [
  ["Click", "Explain what is there, or go to that moment"],
  ["Double click", "Zoom in on it"],
  ["Drag", "Pan. On the scale, scrub"],
  ["Shift+drag", "Select a stretch for the totals"],
  ["Ctrl+wheel", "Zoom"],
];

const KEY_NAMES = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓", "=": "+" };

function keyOf({ key, shiftKey }) {
  const name = KEY_NAMES[key] ?? (key.length === 1 ? key.toUpperCase() : key);
  return shiftKey && key.startsWith("Arrow") ? `Shift+${name}` : name;
}

/** Fields keep their keys, a button keeps Enter, and the panel keeps those that scroll it. */
function isTaken(event, key) {
  const within = (selector) => event.target.closest(selector);
  const isAltGraph = event.getModifierState("AltGraph"); // Many keyboards need it for brackets.
  return (
    (!isAltGraph && (event.ctrlKey || event.metaKey || event.altKey)) ||
    within("input, select, dialog") ||
    (key === "Enter" && within("button, summary")) ||
    (["↑", "↓", "Home", "End"].includes(key) && within("#panel"))
  );
}

export function listenToCommands(view) {
  const commands = Object.values(COMMANDS);
  document.onkeydown = (event) => {
    const key = keyOf(event);
    if (key === "Escape") byId("menu").open = false;
    if (["Enter", "Escape"].includes(key) && event.target.type === "search") {
      return byId("scroller").focus();
    }
    const run = commands.find(([own]) => own === key)?.[2];
    if (!run || isTaken(event, key)) return;
    event.preventDefault();
    run(view);
  };
  for (const button of document.querySelectorAll("[data-command]")) {
    const [key, text, run] = COMMANDS[button.dataset.command];
    button.title = `${text} (${key})`;
    if (button.textContent.length === 1) button.setAttribute("aria-label", text);
    button.onclick = () => run(view);
  }
  const line = ([key, text]) =>
    element("tr", {}, element("th", {}, element("kbd", {}, key)), element("td", {}, text));
  byId("keys").append(...[...commands, ...GESTURES].map(line));
}
