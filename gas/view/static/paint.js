// Drawing lanes on a canvas, and finding what is drawn at a point.
//
// The work is bounded by the canvas's width: entries that share a pixel are skipped by search.

import { theme } from "dom";
import { countWhile, isEnd } from "fight";
import { isDrawn } from "rows";
import { barText, isLost, outcome } from "words";

const REACH = 6; // pixels from which a click still finds a mark
const LABEL_REACH = 45; // the same, on the side where its label is
const MOST_LABELS = 3;
const THINNEST = 2;
const LEAST_TEXT_ROOM = 14;
const LOOK_BACK = 200; // pixels left of the canvas from which a label or a TTL may reach into it

/** Turns places on the axis into pixels, and back. */
export class Scale {
  constructor(axis, [from, to], width) {
    Object.assign(this, { axis, from, to, width, density: width / (to - from) });
  }

  x(place) {
    return (place - this.from) * this.density;
  }

  place(x) {
    return this.from + x / this.density;
  }

  xOf(entry) {
    return this.x(this.axis.place(entry.step));
  }

  /** The index of the last entry at or left of `x`. */
  indexAt(entries, x) {
    return countWhile(entries, (each) => this.xOf(each) <= x) - 1;
  }

  /** Where the entry at `index` stops holding. */
  endOf(entries, index) {
    return index + 1 < entries.length ? this.xOf(entries[index + 1]) : this.x(this.axis.end);
  }
}

export function colourOf(entry) {
  if (entry.kind === "hit") return entry.detail.amount > 0 ? "healing" : "damage";
  if (entry.kind !== "press" || outcome(entry) === "waiting") return entry.kind;
  return isLost(entry) ? "damage" : "healing";
}

const isSame = (one, other) => one.step.number === other?.step.number && one.place === other.place;

/** Some calls list an actor's whole state again. What they left as it was stays one bar. */
function repeats(entries, index) {
  const [before, entry] = [entries[index - 1], entries[index]];
  if (!entry?.step.restates || isEnd(entry) || before?.span !== entry.span) return false;
  return barText(before) === barText(entry) && before.detail.off === entry.detail.off;
}

export class Painter {
  constructor(pen, scale, view) {
    Object.assign(this, { pen, scale, view });
  }

  /** `box` has the `top` and the `height` to draw in. */
  lane(lane, box) {
    if (lane.kind === "value") return this.#graph(lane, box);
    const { entries, marks } = lane;
    this.#eachInSight(entries, (entry, index) => {
      if (!entry.span) this.#mark(entries, index, box);
      else if (entry.kind === "press") this.#press(entries, index, box);
      else this.#bar(entries, index, box);
    });
    // Ticks that are closer than this would only darken their bar.
    const inSight = this.scale.indexAt(marks, this.scale.width) - this.scale.indexAt(marks, 0);
    if (inSight > this.scale.width / 4) return;
    this.pen.fillStyle = theme(lane.kind === "effect" ? "effect" : "ink");
    const height = lane.kind === "effect" ? box.height - 4 : 3;
    this.#eachInSight(marks, (mark) => {
      this.pen.fillRect(this.scale.xOf(mark) - 0.5, box.top + box.height - 2 - height, 1.5, height);
    });
  }

  #eachInSight(entries, draw) {
    const { scale, view } = this;
    let index = Math.max(scale.indexAt(entries, -LOOK_BACK), 0);
    while (index < entries.length) {
      const entry = entries[index];
      const x = scale.xOf(entry);
      if (x > scale.width) return;
      if (isEnd(entry) || !isDrawn(entry) || !view.filter.allows(entry)) {
        index += 1;
      } else {
        draw(entry, index);
        const isCrowded = entries[index + 4] && scale.xOf(entries[index + 4]) < x + 1;
        index = isCrowded && !view.filter.isNarrow ? scale.indexAt(entries, x + 1) : index + 1;
      }
    }
  }

  /** The pixels from `x` to the next entry that is drawn. */
  #roomAfter(entries, index, x) {
    const next = entries.slice(index + 1, index + 3).find((each) => !isEnd(each) && isDrawn(each));
    return (next ? this.scale.xOf(next) : this.scale.width) - x;
  }

  /** Text that does not fit is left out, and then this gives false. */
  #text(text, x, { top, height }, room, colour) {
    if (!text || room < LEAST_TEXT_ROOM || this.pen.measureText(text).width > room - 5)
      return false;
    this.pen.fillStyle = theme(colour);
    this.pen.fillText(text, x + 3, top + height / 2 + 0.5);
    return true;
  }

  #outline(entry, x, width, { top, height }) {
    const { selection } = this.view;
    if (!isSame(entry.span?.first ?? entry, selection?.span?.first ?? selection)) return;
    this.pen.strokeStyle = theme("text");
    this.pen.lineWidth = 1.5;
    this.pen.beginPath();
    this.pen.roundRect(x - 1, top + 1, width + 2, height - 2, 3);
    this.pen.stroke();
  }

  #bar(entries, index, box) {
    const { pen, scale } = this;
    const entry = entries[index];
    if (repeats(entries, index) && scale.xOf(entry) > -LOOK_BACK) return;
    while (repeats(entries, index + 1)) index += 1;
    const x = Math.max(scale.xOf(entry), -THINNEST);
    const end = Math.min(scale.endOf(entries, index), scale.width + 5);
    if (end < 0) return;
    const width = Math.max(end - x - 1, THINNEST);
    const isFaint = entry.detail.off || entry.detail.charges > 0;
    pen.fillStyle = theme(entry.kind);
    const isBright = ["ability", "window"].includes(entry.kind);
    pen.globalAlpha = isFaint ? 0.13 : isBright || width < 4 ? 1 : 0.5;
    if (width > 6) {
      pen.beginPath();
      pen.roundRect(x, box.top + 2, width, box.height - 4, 2.5);
      pen.fill();
    } else {
      pen.fillRect(x, box.top + 2, width, box.height - 4); // Much quicker, and there can be many.
    }
    pen.globalAlpha = 1;
    const { ended } = entries[index + 1]?.detail ?? {};
    if (entry.kind === "ability" && ended && !["finished", "replaced"].includes(ended)) {
      pen.fillStyle = theme("damage");
      pen.fillRect(x + width - THINNEST, box.top + 2, THINNEST, box.height - 4);
    }
    this.#outline(entry, x, width, box);
    const text = entry.detail.off ? `inhibited ${barText(entry)}` : barText(entry);
    if (
      !this.#text(text, x, box, width + 2, isFaint ? "muted" : isBright ? "ink" : "text") &&
      !isFaint
    ) {
      this.#text(text, x + width, box, this.#roomAfter(entries, index, x + width), "muted");
    }
  }

  /** A thin line for its TTL, a thick one for its wait, and a dot that is hollow if it was lost. */
  #press(entries, index, box) {
    const { pen, scale } = this;
    const entry = entries[index];
    const { first, last } = entry.span;
    if (entry !== first && scale.xOf(first) >= -LOOK_BACK) return;
    const [x, middle] = [scale.xOf(first), box.top + box.height / 2];
    const end = isEnd(last) ? scale.xOf(last) : scale.x(scale.axis.end);
    const isTimed =
      scale.axis.name === "time" && ["", "world"].includes(first.detail.clock?.[1] ?? "");
    // A clock that ran slow has made a press outlast its TTL.
    const expiry = isTimed ? Math.max(x + first.detail.ttl * scale.density, end) : x;
    pen.fillStyle = theme(colourOf(entry));
    pen.globalAlpha = 0.5;
    pen.fillRect(x, middle - 0.5, expiry - x, 1);
    pen.fillRect(expiry - 1, middle - 3, 1, 6);
    pen.globalAlpha = 1;
    pen.fillRect(x, middle - 2, end - x, 4);
    pen.beginPath();
    pen.arc(x, middle, 4, 0, 2 * Math.PI);
    pen.fill();
    if (isLost(entry)) {
      pen.fillStyle = theme("page");
      pen.fill(new Path2D(`M${x - 2.25} ${middle}a2.25 2.25 0 1 0 0 -0.01z`));
    }
    this.#outline(entry, x - 5, Math.max(end - x, 4) + 6, box);
    const after = Math.max(end, expiry, x + 4) + 2;
    const lastIndex = entries.indexOf(last, index);
    this.#text(
      barText(entry),
      after,
      box,
      this.#roomAfter(entries, lastIndex, after + 4),
      "damage"
    );
  }

  #mark(entries, index, box) {
    const { pen } = this;
    const entry = entries[index];
    const [x, middle] = [this.scale.xOf(entry), box.top + box.height / 2];
    const size = entry.kind === "hit" ? 5 : 3.5;
    pen.fillStyle = theme(colourOf(entry));
    pen.beginPath();
    pen.moveTo(x, middle - size);
    pen.lineTo(x + size * 0.8, middle);
    pen.lineTo(x, middle + size);
    pen.lineTo(x - size * 0.8, middle);
    pen.fill();
    const room = this.#roomAfter(entries, index, x + 2 * size);
    const colour = entry.kind === "event" ? "muted" : colourOf(entry);
    // Marks at one moment cover one another, so the last carries all their labels.
    const together = entries
      .slice(Math.max(index - MOST_LABELS, 0), index + 1)
      .filter((each) => this.scale.xOf(each) === x && this.view.filter.allows(each))
      .map(barText);
    const text = (together.length > MOST_LABELS ? together.fill("…", 0, 1) : together).join(" ");
    const textWidth =
      this.#text(text, x + size, box, room, colour) && pen.measureText(text).width + 5;
    this.#outline(entry, x - size - 1, 2 * size + 2 + textWidth, box);
  }

  /** Values that share a pixel make one upright stroke, from the least of them to the greatest. */
  #graph({ entries, low, high, name }, { top, height }) {
    const { pen, scale } = this;
    const y = (value) => top + height - 3 - ((value - low) / (high - low || 1)) * (height - 7);
    const pixelOf = (index) => Math.max(Math.round(scale.endOf(entries, index - 1)), -2);
    const [strokes, areas] = [[], []];
    let index = Math.max(scale.indexAt(entries, 0), 0);
    let level = null; // the height at which the line last stopped
    while (index < entries.length && pixelOf(index) <= scale.width) {
      const x = pixelOf(index);
      let [least, most] = [level ?? Infinity, level ?? -Infinity];
      for (; index < entries.length && pixelOf(index) === x; index++) {
        level = isEnd(entries[index]) ? null : y(entries[index].detail.value);
        least = Math.min(least, level ?? least);
        most = Math.max(most, level ?? most);
      }
      if (most - least > 0.5) strokes.push([x - 0.75, least - 0.75, 1.5, most - least + 1.5]);
      if (level === null) continue;
      const width = Math.min(pixelOf(index), scale.width) - x;
      strokes.push([x, level - 0.75, width, 1.5]);
      areas.push([x, level, width, y(0) - level]);
    }
    pen.fillStyle = theme(name === this.view.header.health ? "healing" : "value");
    for (const each of strokes) pen.fillRect(...each);
    pen.globalAlpha = 0.13;
    for (const each of areas) pen.fillRect(...each);
    pen.globalAlpha = 1;
  }
}

/** The entry of a lane that a click at `x` means. */
export function entryNear(view, scale, lane, x) {
  const isShown = (entry) =>
    entry &&
    !isEnd(entry) &&
    isDrawn(entry) &&
    (lane.kind === "value" || view.filter.allows(entry));
  const distance = (entry) => Math.abs(scale.xOf(entry) - x);
  const nearest = (entries, reach) => {
    const index = scale.indexAt(entries, x);
    return entries
      .slice(Math.max(index - 1, 0), index + 2)
      .filter((each) => isShown(each) && distance(each) <= reach)
      .sort((one, other) => distance(one) - distance(other))[0];
  };
  const index = scale.indexAt(lane.entries, x);
  const under = lane.entries[index];
  const isUnder = under?.span && isShown(under) && x <= scale.endOf(lane.entries, index);
  const labelled = under && isEnd(under) ? lane.entries[index - 1] : under;
  const isOnLabel = isShown(labelled) && barText(labelled) && distance(under) <= LABEL_REACH;
  return (
    nearest(lane.marks, 2) ??
    (isUnder ? under : nearest(lane.entries, REACH)) ??
    (isOnLabel ? labelled : undefined)
  );
}
