// A fight as lanes of entries, built from the steps that Python captured.
//
// A step is one operation of the world, and an entry is one of its rows. The entries of a lane are
// in order and never overlap: each holds until the next, and one that has `ended` leaves a gap.
// The entries of one effect, run or press share a `span`. A mark, such as a hit, has none.

export const WORLD = 0;

const MAY_LAST_NO_TIME = new Set(["actor", "ability", "effect", "window", "press"]);

/** How many leading items of a sorted list pass `test`. */
export function countWhile(items, test) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

export const isEnd = (entry) => "ended" in entry.detail;

/** How many of these entries had happened by the end of step `number`. */
export const countUpTo = (entries, number) =>
  countWhile(entries, (each) => each.step.number <= number);

/** The entry that held after step `number`, if any did. */
export function entryAt(lane, number) {
  const entry = lane?.entries[countUpTo(lane.entries, number) - 1];
  return entry?.span && !isEnd(entry) ? entry : undefined;
}

class Actor {
  kind = "";
  groups = new Map(); // the lanes of each kind and name: several, where spans overlap
  open = new Map(); // the spans that have not ended, by kind and key

  constructor(id) {
    this.id = id;
  }

  get lanes() {
    return [...this.groups.values()].flat();
  }

  lanesOf(kind, name = "") {
    return this.groups.get(`${kind} ${name}`) ?? [];
  }

  lane(kind, name) {
    return this.lanesOf(kind, name)[0];
  }

  /** Abilities share lanes whatever their names, so that a combo reads as one line. */
  freeLane(entry) {
    const { kind, span } = entry;
    const name = span && kind !== "ability" && kind !== "actor" ? entry.name : "";
    const lanes = this.lanesOf(kind, name);
    let lane = lanes.find((each) => !span || isEnd(each.entries.at(-1)));
    if (!lane) {
      const id = `${this.id} ${kind} ${lanes.length} ${name}`;
      lane = { id, actor: this, kind, name, entries: [], marks: [], low: 0, high: 0 };
      this.groups.set(`${kind} ${name}`, [...lanes, lane]);
    }
    return lane;
  }
}

export class Fight {
  steps = [];
  actors = new Map();
  hits = [];

  add([number, time, rows, timer, restated]) {
    const step = { number, time, restates: restated.length > 0 };
    this.steps.push(step);
    // The span whose timer this was. It is looked up first, since the step may end it.
    step.timer = timer && this.actors.get(timer[1])?.open.get(`${timer[0]} ${timer[2]}`);
    rows.forEach((row, place) => row && this.#addRow(step, place, row));
    for (const id of restated === "all" ? this.actors.keys() : restated) {
      this.#endOpen(this.#actor(id), step, (span) => span.last.step !== step);
    }
  }

  #actor(id) {
    if (!this.actors.has(id)) this.actors.set(id, new Actor(id));
    return this.actors.get(id);
  }

  #addRow(step, place, [kind, id, key, name, detail]) {
    const actor = this.#actor(id);
    const entry = { step, place, kind, actor, name, detail, span: null, parent: null };
    const run = detail.run === undefined ? null : `ability ${detail.run}`;
    entry.parent = actor.open.get(kind === "tick" ? `effect ${detail.of}` : run);
    if (key !== null) this.#addState(entry, `${kind} ${key}`);
    else if (kind === "tick" || kind === "notify") entry.parent?.lane.marks.push(entry);
    else actor.freeLane(entry).entries.push(entry);

    if (kind === "hit") this.hits.push(entry);
    if (kind === "actor") actor.kind = name;
    if (kind === "actor" && isEnd(entry)) this.#endOpen(actor, step, () => true);
  }

  #addState(entry, key) {
    const { actor, kind, step, detail } = entry;
    if (isEnd(entry) && !actor.open.has(key)) {
      if (!MAY_LAST_NO_TIME.has(kind)) return;
      const begun = { ...entry, detail: { ...detail } };
      delete begun.detail.ended;
      this.#addState(begun, key);
    }
    let span = actor.open.get(key);
    if (span?.last.step === step && !isEnd(entry)) {
      Object.assign(span.last, { detail, place: entry.place });
    } else {
      entry.span = span ??= { first: entry };
      entry.parent = span.first.parent;
      span.lane ??= actor.freeLane(entry);
      span.lane.entries.push(entry);
      span.last = entry;
    }
    if (isEnd(entry)) actor.open.delete(key);
    else actor.open.set(key, span);
    if (Number.isFinite(detail.value)) {
      span.lane.low = Math.min(span.lane.low, detail.value);
      span.lane.high = Math.max(span.lane.high, detail.value);
    }
  }

  /** These ends have no row of their own, and so no `place`. */
  #endOpen(actor, step, hasEnded) {
    for (const [key, span] of actor.open) {
      if (hasEnded(span)) {
        this.#addState({ ...span.last, step, place: null, detail: { ended: "" } }, key);
      }
    }
  }
}
