// The two strips above the lanes: the whole fight in small, and the scale of what is in sight.

import { surface, theme } from "dom";
import { Scale } from "paint";
import { rounded } from "words";

const LEAST_GAP = 64; // pixels between two numbers of the scale
const BAR_WIDTH = 3;

function* roundNumbers() {
  for (let power = 1; ; power *= 10) yield* [power, 2 * power, 5 * power];
}

function* secondGaps() {
  yield* [0.5, 1, 2, 5, 10, 15, 30];
  for (const minutes of roundNumbers()) yield 60 * minutes;
}

function firstAtLeast(numbers, least) {
  for (const each of numbers) if (each >= least) return each;
}

function clockText(seconds) {
  if (seconds < 60) return `${rounded(seconds)} s`;
  const rest = rounded(seconds % 60);
  return `${Math.floor(seconds / 60)}:${seconds % 60 < 10 ? "0" : ""}${rest}`;
}

/** The `{x, text}` of each line of the scale. Close up, time is counted in frames. */
export function gridOf(scale) {
  const { axis, from, to, density } = scale;
  const least = LEAST_GAP / density;
  const inSeconds = axis.name === "time" && least > 0.2;
  const gap = inSeconds
    ? firstAtLeast(secondGaps(), least)
    : firstAtLeast(roundNumbers(), least / axis.unit) * axis.unit;
  const lines = [];
  for (let count = Math.ceil(Math.max(from, 0) / gap); count * gap <= to; count++) {
    const place = count * gap;
    const units = `${Math.round(place / axis.unit)}${axis.name === "time" ? "f" : ""}`;
    lines.push({ x: Math.round(scale.x(place)), text: inSeconds ? clockText(place) : units });
  }
  return lines;
}

/** The selected stretch, the notes and the present moment, as lines down a whole canvas. */
export function drawMarkers(view, { pen, height }, scale) {
  if (view.stretch) {
    const [from, to] = view.stretch.map((each) => scale.x(each));
    pen.fillStyle = theme("stretch");
    pen.fillRect(from, 0, Math.max(to - from, 1), height);
  }
  for (const { step, time, level } of view.header.notes) {
    pen.fillStyle = theme(level === "error" ? "damage" : "muted");
    const x = Math.round(scale.x(view.axis.place({ number: step, time })));
    for (let y = 0; y < height; y += 7) pen.fillRect(x, y, 1, 4);
  }
  pen.fillStyle = theme("cursor");
  pen.fillRect(Math.round(scale.x(view.axis.place(view.moment))) - 0.5, 0, 1.5, height);
}

export function drawRuler(view, canvas, scale) {
  const sheet = surface(canvas);
  const { pen, height } = sheet;
  for (const { x, text } of gridOf(scale)) {
    pen.fillStyle = theme("muted");
    pen.fillRect(x, height - 6, 1, 6);
    pen.fillText(text, x + 4, height - 11);
  }
  drawMarkers(view, sheet, scale);
  const x = Math.round(scale.x(view.axis.place(view.moment)));
  pen.fill(new Path2D(`M${x - 5} 0h10v4l-5 5l-5 -5z`));
}

export class Overview {
  #sums = { axis: null, bars: [] };

  constructor(view, canvas) {
    Object.assign(this, { view, canvas });
  }

  get scale() {
    return new Scale(this.view.axis, this.view.whole, this.canvas.clientWidth);
  }

  /** The damage in each bar. A view gets a new axis whenever its fight changes. */
  #damage(scale) {
    const count = Math.ceil(scale.width / BAR_WIDTH);
    if (this.#sums.axis !== scale.axis || this.#sums.bars.length !== count) {
      const bars = new Float64Array(count);
      for (const hit of this.view.fight.hits) {
        bars[Math.floor(scale.xOf(hit) / BAR_WIDTH)] += Math.max(-hit.detail.amount, 0);
      }
      this.#sums = { axis: scale.axis, bars };
    }
    return this.#sums.bars;
  }

  draw() {
    const { view, scale } = this;
    const sheet = surface(this.canvas);
    const { pen, height } = sheet;
    const [from, to] = view.range.map((each) => scale.x(each));
    pen.fillStyle = theme("line");
    pen.fillRect(from, 0, Math.max(to - from, 2), height);
    const bars = this.#damage(scale);
    const most = Math.max(...bars);
    pen.fillStyle = theme("damage");
    bars.forEach((sum, index) => {
      const x = index * BAR_WIDTH;
      pen.globalAlpha = x + BAR_WIDTH >= from && x <= to ? 0.9 : 0.4;
      if (sum) pen.fillRect(x, height, BAR_WIDTH - 1, -1 - (sum / most) * (height - 5));
    });
    pen.globalAlpha = 1;
    drawMarkers(view, sheet, scale);
  }
}
