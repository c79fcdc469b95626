// What the reader has chosen to look at. Every part of the page is drawn from this.

import { Fight } from "fight";
import { EventAxis, TimeAxis } from "moments";
import { Filter, layOut } from "rows";

const FEWEST_UNITS = 4; // frames or events in sight, at the closest zoom
const MARGIN = 0.02; // of the width, kept clear beside the fight's two ends

export class View {
  fight = new Fight();
  header;
  axis;
  range = [0, 1]; // the part of the axis that is in sight
  moment = { number: 0, time: 0 };
  stretch = null; // the part of the axis that the totals are for
  selection = null; // the entry that is explained
  rowId = null; // the row that the keys act on
  tab = "state";
  frozen = false;
  problem = ""; // why no more can be heard from the server
  graphs = new Set();
  hiddenKinds = new Set();
  folds = new Map();
  filter;

  #texts = { actor: "", name: "", tag: "" };
  #axisName = null; // null until the reader chooses one
  #layout = null;
  #isFitted = true;
  #draw;
  #isDrawPending = false;

  constructor(source, draw) {
    this.source = source;
    this.#draw = draw;
  }

  get layout() {
    return (this.#layout ??= layOut(this));
  }

  get isFollowing() {
    return this.header.state === "live" && !this.frozen;
  }

  get row() {
    return this.layout.rows.find((each) => each.id === this.rowId);
  }

  /** Set some fields, and draw the page once before the next frame. */
  change(fields = {}) {
    Object.assign(this, fields);
    if (this.#isDrawPending) return;
    this.#isDrawPending = true;
    requestAnimationFrame(() => {
      this.#isDrawPending = false;
      this.#draw();
    });
  }

  /** For after a change to the fight, the filters, the graphs, the kinds or the folds. */
  rearrange() {
    this.filter = new Filter(this.#texts, this.header.tags);
    this.#layout = null;
    this.change();
  }

  receive(fight, header) {
    const before = this.header;
    if (before?.state === "live") this.#keepUnfolded();
    Object.assign(this, { fight, header });
    if (!before && header.health) this.graphs.add(header.health);
    this.#makeAxis();
    if (this.isFollowing) this.#follow();
    else if (!before) this.moment = this.#firstMoment();
    const failure = header.notes.find((each) => each.level === "error");
    if (failure && header.state === "over" && before?.state !== "over") this.showNote(failure);
    this.rearrange();
  }

  /** Without time, the first event may come before any actor has spawned. */
  #firstMoment() {
    if (this.axis.name === "time") return this.axis.momentAt(0);
    return this.fight.hits[0]?.step ?? this.axis.momentAt(Infinity);
  }

  /** Otherwise the actors being watched would fold when a few more spawned. */
  #keepUnfolded() {
    if (this.filter.actors.length || this.filter.isNarrow) return;
    for (const { actor, folded } of this.layout.rows) {
      if (folded === false) this.folds.set(actor.id, false);
    }
  }

  setFilter(key, text) {
    this.#texts[key] = text;
    this.rearrange();
  }

  toggleFold({ actor, folded }) {
    this.folds.set(actor.id, !folded);
    this.rearrange();
  }

  setAxis(name) {
    this.#axisName = name;
    this.#makeAxis();
    if (this.isFollowing) this.#follow();
  }

  #makeAxis() {
    const { header, axis: before } = this;
    const name = this.#axisName ?? (header.end > header.start ? "time" : "events");
    this.axis = new (name === "time" ? TimeAxis : EventAxis)(this.fight.steps, header);
    if (name !== before?.name) {
      this.stretch = null;
      this.#isFitted = header.state !== "live";
      this.range = [this.axis.start, this.axis.start + this.axis.recent];
    }
    if (this.#isFitted) this.fit();
  }

  #follow() {
    const { end } = this.axis;
    const width = this.range[1] - this.range[0];
    this.moment = { number: this.fight.steps.at(-1)?.number ?? 0, time: this.header.end };
    if (!this.#isFitted) this.show(end - width * (1 - MARGIN), width);
  }

  /** Stop or resume following a running game. The game itself goes on either way. */
  freeze(frozen = true) {
    if (this.header.state !== "live" || frozen === this.frozen) return;
    if (frozen) this.source.pin();
    this.change({ frozen });
  }

  /** The fight with a margin, which is as much as can be in sight. */
  get whole() {
    const { start, end, unit } = this.axis;
    const length = Math.max(end - start, FEWEST_UNITS * unit);
    return [start - length * MARGIN, start + length * (1 + 2 * MARGIN)];
  }

  fit() {
    this.#isFitted = true;
    this.change({ range: this.whole });
  }

  show(from, width) {
    const [first, last] = this.whole;
    const room = this.header.state === "live" ? this.axis.recent : 0;
    width = Math.min(Math.max(width, FEWEST_UNITS * this.axis.unit), Math.max(last - first, room));
    from = Math.max(Math.min(from, last - width), first);
    this.#isFitted = false;
    this.change({ range: [from, from + width] });
  }

  /** Above 1 it zooms in. The place `around` stays where it is, and by default is the moment's. */
  zoom(factor, around = this.axis.place(this.moment)) {
    const [from, to] = this.range;
    const width = Math.max((to - from) / factor, FEWEST_UNITS * this.axis.unit);
    if (around < from || around > to) around = (from + to) / 2;
    this.show(around - ((around - from) / (to - from)) * width, width);
  }

  pan(distance) {
    this.freeze();
    this.show(this.range[0] + distance, this.range[1] - this.range[0]);
  }

  goTo(moment) {
    this.freeze();
    const [from, to] = this.range;
    const place = this.axis.place(moment);
    if (place < from || place > to) this.pan(place - (from + to) / 2);
    this.change({ moment });
  }

  /** Explain an entry, and go to `moment` if there is one. */
  select(entry, moment = null) {
    this.freeze();
    if (moment) this.goTo(moment);
    this.change({ selection: entry, tab: "why" });
  }

  showNote({ step, time }) {
    this.goTo({ number: step, time });
    this.change({ tab: "notes" });
  }
}
