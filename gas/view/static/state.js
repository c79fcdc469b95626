// The panel of each actor's state at the chosen moment.

import { element } from "dom";
import { entryAt } from "fight";
import { timeLeft } from "moments";
import { actorName, counted, number, timerUnit } from "words";

const MOST_ACTORS = 200;

const SECTIONS = [
  ["Attributes", (entry) => entry.kind === "value"],
  ["Abilities", (entry) => entry.kind === "ability" || entry.kind === "window"],
  ["Buffer", (entry) => entry.kind === "press"],
  ["Slots", (entry) => entry.kind === "effect" && entry.detail.slot],
  ["Effects", (entry) => entry.kind === "effect" && !entry.detail.slot],
  ["Tags", (entry) => entry.kind === "tag"],
  ["Cooldowns", (entry) => entry.kind === "cooldown"],
  ["Clocks", (entry) => entry.kind === "clock" && (entry.name || entry.detail.rate !== 1)],
  ["Priority list", (entry) => entry.kind === "list"],
];

function facts(view, entry) {
  const { kind, name, detail, actor } = entry;
  const party = (word, id) => id && id !== actor.id && `${word} ${actorName(view, id)}`;
  const left = detail.clock && number(+timeLeft(view.fight, entry, view.moment).toFixed(3));
  return [
    kind === "value" && number(detail.value),
    kind === "clock" && number(name ? detail.reading : detail.rate),
    kind === "window" && `window of ${detail.montage}`,
    detail.stacks > 1 && counted(detail.stacks, kind === "tag" ? "grant" : "stack"),
    detail.charges > 0 && `${counted(detail.charges, "charge")} ready`,
    left && `${left} ${timerUnit(entry)} left`,
    party("from", detail.source),
    party("on", detail.target),
    detail.off && "inhibited",
    detail.reason,
  ].filter(Boolean);
}

function line(view, entry) {
  const { kind, name, detail, span } = entry;
  return element(
    `button.fact.${kind}`,
    { name: span.lane.id, onclick: () => view.select(entry) },
    element("span.name", {}, detail.slot && `${detail.slot}: `, name || "rate"),
    element("span.amount", {}, facts(view, entry).join(", "))
  );
}

/** Attributes go by name, and the rest oldest first. */
const inOrder = (one, other) =>
  one.kind === "value"
    ? one.name.localeCompare(other.name)
    : one.span.first.step.number - other.span.first.step.number ||
      one.span.first.place - other.span.first.place;

function sections(view, actor) {
  const held = actor.lanes.map((lane) => entryAt(lane, view.moment.number)).filter(Boolean);
  if (!held.length) return [element("p.muted", {}, "It is not in the world at this moment.")];
  return SECTIONS.flatMap(([title, belongs]) => {
    const lines = held
      .filter(belongs)
      .sort(inOrder)
      .map((entry) => line(view, entry));
    const list = element(title === "Attributes" ? "div.facts.paired" : "div.facts", {}, lines);
    return lines.length ? [element("h3", {}, title), list] : [];
  });
}

function card(view, row) {
  const { actor, label, folded } = row;
  const health = entryAt(actor.lane("value", view.header.health), view.moment.number);
  const head = element(
    "button.heading",
    { name: row.id, onclick: () => view.toggleFold(row) },
    element("span.name", {}, label),
    health && element("span.amount", {}, number(health.detail.value))
  );
  head.setAttribute("aria-expanded", !folded);
  const made = element("section.card", {}, head, !folded && sections(view, actor));
  made.dataset.actor = actor.id;
  return made;
}

/** The actor of the chosen row comes first. */
export function statePanel(view) {
  const chosen = view.row?.actor;
  const rows = view.layout.rows
    .filter((row) => !row.lane)
    .sort((one, other) => (other.actor === chosen) - (one.actor === chosen));
  const rest = rows.length - MOST_ACTORS;
  return [
    ...rows.slice(0, MOST_ACTORS).map((row) => card(view, row)),
    rest > 0 && element("p.muted", {}, `Filter by actor to see the other ${rest}.`),
  ];
}
