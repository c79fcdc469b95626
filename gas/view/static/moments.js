// Moments of a fight, and their places along the timeline.
//
// A moment is `{number, time}`: the world after the step with that number, at that time or later.
// Many steps can share one time, and in a game of turns they all do.

import { WORLD, countUpTo, countWhile } from "fight";

const SLACK = 1e-9; // Frames worked out here and in Python can differ by a rounding error.

class Axis {
  constructor(steps, header) {
    this.steps = steps;
    this.header = header;
  }

  /** The moment of the next or previous step. */
  eventFrom(moment, direction) {
    const count = countWhile(this.steps, (each) => each.number <= moment.number);
    const isBetween = moment.time > this.steps[count - 1]?.time + SLACK;
    const step = this.steps[direction > 0 ? count : count - (isBetween ? 1 : 2)];
    return step && this.place(step) >= this.start ? step : moment;
  }

  clamp(place) {
    return Math.min(Math.max(place, this.start), this.end);
  }

  stepAt(place) {
    return this.steps[countWhile(this.steps, (each) => this.place(each) <= place + SLACK) - 1];
  }
}

export class TimeAxis extends Axis {
  name = "time";
  start = this.header.start;
  end = Math.max(this.header.end, this.steps.at(-1)?.time ?? 0);
  unit = 1 / this.header.fps;
  recent = 10; // how much of a running game is in sight at first

  place(moment) {
    return moment.time;
  }

  /** The nearest whole frame. */
  momentAt(place) {
    const time = this.clamp(Math.round(place / this.unit) * this.unit);
    return { number: this.stepAt(time)?.number ?? 0, time };
  }

  frameFrom({ time }, direction) {
    const round = direction > 0 ? Math.floor : Math.ceil;
    return this.momentAt((round(time / this.unit + direction * 1e-6) + direction) * this.unit);
  }
}

export class EventAxis extends Axis {
  name = "events";
  start = Math.max(this.header.forgotten, this.steps[0]?.number ?? 0);
  end = Math.max(this.start, this.steps.at(-1)?.number ?? 0);
  unit = 1;
  recent = 40;

  place(moment) {
    return moment.number;
  }

  momentAt(place) {
    return this.stepAt(this.clamp(Math.round(place))) ?? { number: 0, time: this.header.start };
  }

  frameFrom(moment, direction) {
    return this.eventFrom(moment, direction);
  }
}

function reading(fight, keeper, name, moment) {
  const entries = fight.actors.get(keeper)?.lane("clock", name)?.entries ?? [];
  let index = countUpTo(entries, moment.number) - 1;
  while (index >= 0 && !("reading" in entries[index].detail)) index -= 1;
  if (index < 0) return keeper === WORLD && name === "world" ? moment.time : null;
  const { detail, step } = entries[index];
  return detail.reading + (moment.time - step.time) * detail.rate;
}

/** What is left of an entry's timer at a later moment, on the clock that it runs on. */
export function timeLeft(fight, { detail }, moment) {
  const [keeper, name, then, rate] = detail.clock;
  const passed = (reading(fight, keeper, name, moment) ?? then) - then;
  return Math.max(detail.left - passed * rate, 0);
}
