// Which rows the timeline has, given its filters and its folded actors.

import { WORLD } from "fight";
import { actorName } from "words";

/** The kinds of lane, from top to bottom, with their names in the menu. */
export const KINDS = new Map([
  ["hit", "hits"],
  ["press", "presses"],
  ["ability", "abilities"],
  ["window", "windows"],
  ["refusal", "refusals"],
  ["effect", "effects"],
  ["tag", "tags"],
  ["cooldown", "cooldowns"],
  ["event", "events"],
  ["clock", "clocks"],
]);

const ORDER = ["value", ...KINDS.keys()];
const HEIGHTS = { actor: 28, value: 40, ability: 22, hit: 20, press: 18 };
const USUAL_HEIGHT = 16;
const MOST_UNFOLDED = 8; // With more actors than this in sight, each starts as one row.

const terms = (text) =>
  text
    .toLowerCase()
    .split(",")
    .map((each) => each.trim())
    .filter(Boolean);

/** Each of the three is a list with commas, of which any one must match. */
export class Filter {
  #verdicts = new Map();

  constructor({ actor, name, tag }, tagsByKind) {
    [this.actors, this.names, this.tags] = [actor, name, tag].map(terms);
    this.isNarrow = this.names.length + this.tags.length > 0;
    this.tagsByKind = tagsByKind;
  }

  /** A name with its number is whole, so that `orc#1` does not bring `orc#12`. */
  allowsActor(name) {
    const own = name.toLowerCase();
    const matches = (term) => (/#\d+$/.test(term) ? own.endsWith(term) : own.includes(term));
    return !this.actors.length || this.actors.some(matches);
  }

  /** An entry also goes by the ability or the effect that it belongs to. */
  allows(entry) {
    if (!this.isNarrow) return true;
    const { name, detail, parent } = entry.span?.first ?? entry;
    const ability = entry.span?.last.detail.ability ?? detail.ability ?? parent?.first.name;
    const kind = entry.kind === "refusal" ? detail.of : entry.kind;
    return (
      this.#matches(kind, name) ||
      this.#matches("ability", ability) ||
      this.#matches("effect", detail.effect)
    );
  }

  #matches(kind, name) {
    if (!name) return false;
    const key = `${kind} ${name}`;
    if (!this.#verdicts.has(key)) {
      const isTag = ["tag", "press", "event", "cooldown"].includes(kind);
      const known = this.tagsByKind[kind] ?? {};
      const own = Object.hasOwn(known, name) ? known[name] : [];
      const tags = (isTag ? [name] : own).map((each) => each.toLowerCase());
      const hasName = (term) => name.toLowerCase().includes(term);
      const hasTag = (term) => tags.some((tag) => `.${tag}.`.includes(`.${term}.`));
      const passes = (list, test) => !list.length || list.some(test);
      this.#verdicts.set(key, passes(this.names, hasName) && passes(this.tags, hasTag));
    }
    return this.#verdicts.get(key);
  }
}

/** An actor's own clock is worth drawing only while it runs fast or slow. */
export const isDrawn = ({ kind, name, detail }) =>
  kind !== "clock" || (name ? detail.reading > 0 : detail.rate !== 1);

function isShown(view, lane) {
  const { filter } = view;
  if (lane.kind === "value") {
    return view.graphs.has(lane.name) || (filter.isNarrow && filter.allows(lane.entries[0]));
  }
  return (
    KINDS.has(lane.kind) &&
    !view.hiddenKinds.has(lane.kind) &&
    lane.entries.some((each) => !("ended" in each.detail) && isDrawn(each) && filter.allows(each))
  );
}

const byKindAndName = (one, other) =>
  ORDER.indexOf(one.kind) - ORDER.indexOf(other.kind) || one.name.localeCompare(other.name);

function shownActors(view) {
  const { filter } = view;
  const hasMatch = (actor) =>
    actor.lanes.some(
      (lane) => isShown(view, lane) && (lane.kind !== "value" || filter.allows(lane.entries[0]))
    );
  return [...view.fight.actors.values()]
    .filter((actor) => filter.allowsActor(actorName(view, actor.id)))
    .filter((actor) => (actor.id !== WORLD && !filter.isNarrow) || hasMatch(actor))
    .sort((one, other) => one.id - other.id);
}

/** Each row has an `actor`, a `top` and a `height`. All but an actor's first have a `lane`. */
export function layOut(view) {
  const actors = shownActors(view);
  const isCrowd = actors.filter((each) => each.id !== WORLD).length > MOST_UNFOLDED;
  const rows = [];
  let top = 0;
  const add = (row, height) => {
    rows.push({ ...row, top, height });
    top += height;
  };
  for (const actor of actors) {
    const folded = view.folds.get(actor.id) ?? (isCrowd && !view.filter.isNarrow);
    add({ id: `${actor.id}`, actor, folded, label: actorName(view, actor.id) }, HEIGHTS.actor);
    const lanes = folded ? [] : actor.lanes.filter((lane) => isShown(view, lane));
    for (const lane of lanes.sort(byKindAndName)) {
      const label = lane.name || (lane.kind === "clock" ? "clock rate" : KINDS.get(lane.kind));
      const isFirst = rows.at(-1).lane?.kind !== lane.kind;
      const heading = isFirst && lane.name ? KINDS.get(lane.kind) : undefined;
      add({ id: lane.id, actor, lane, label, heading }, HEIGHTS[lane.kind] ?? USUAL_HEIGHT);
    }
    if (lanes.length) top += 6;
  }
  return { rows, height: top };
}

/** The lanes that a row draws. A folded actor has its health and its busiest lane of abilities. */
export function lanesOf(view, { actor, lane, folded }) {
  if (lane) return [lane];
  if (!folded) return [];
  const busiest = [...actor.lanesOf("ability")].sort((a, b) => b.entries.length - a.entries.length);
  return [...actor.lanesOf("value", view.header.health), ...busiest.slice(0, 1)];
}
