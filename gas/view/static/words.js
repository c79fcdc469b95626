// How numbers, moments and entries are written.

import { WORLD, isEnd } from "fight";

/** With the same digits as `explain`. */
export const number = (value) => String(+value.toPrecision(Math.abs(value) < 10_000 ? 6 : 10));

/** Shorter, for where there is little room. */
export const rounded = (value, digits = 2) => String(+value.toFixed(digits));

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export function actorName(view, id) {
  if (id === WORLD) return "world";
  return view.header.names[id] ?? `${view.fight.actors.get(id)?.kind ?? "actor"}#${id}`;
}

export function momentText(view, moment) {
  if (view.axis.name === "events") return `event ${moment.number}`;
  return `${moment.time.toFixed(3)} s · ${rounded(moment.time * view.header.fps)}f`;
}

/** The unit of a timer: seconds, or else the name of a clock that the game moves by hand. */
export function timerUnit({ detail }) {
  const name = detail.clock[1];
  return name === "" || name === "world" ? "s" : name;
}

/** "started", "waiting", or how the press was lost. */
export function outcome({ span }) {
  return isEnd(span.last) ? span.last.detail.ended || "dropped" : "waiting";
}

export const isLost = (press) => !["started", "waiting"].includes(outcome(press));

/** What is written on an entry's bar. */
export function barText(entry) {
  const { kind, name, detail } = entry;
  switch (kind) {
    case "ability":
    case "refusal":
      return name;
    case "event":
      return name.replace(/^Event\./, "");
    case "hit":
      return ["−", "", "+"][Math.sign(detail.amount) + 1] + rounded(Math.abs(detail.amount), 1);
    case "press":
      return isLost(entry) ? outcome(entry) : "";
    case "clock":
      return name ? rounded(detail.reading) : `×${rounded(detail.rate)}`;
    case "cooldown":
      return detail.charges ? `${detail.charges} ready` : "";
    default:
      return detail.stacks > 1 ? `×${detail.stacks}` : "";
  }
}

/** One line that says what an entry is. */
export function headline(view, entry) {
  const { kind, name, detail, span } = entry;
  const who = actorName(view, entry.actor.id);
  const ending = span && isEnd(span.last) && span.last.detail.ended;
  const ended = ending ? ` (${ending})` : "";
  switch (kind) {
    case "hit": {
      const verb = detail.amount > 0 ? "heals" : "hits";
      return `${name || "The game"} ${verb} ${who} for ${number(Math.abs(detail.amount))}`;
    }
    case "press":
      return `${who} presses ${name}: ${outcome(entry)} ${span.last.detail.ability ?? ""}`.trim();
    case "ability": {
      const target = detail.target ?? entry.actor.id;
      const aim = target === entry.actor.id ? "" : ` on ${actorName(view, target)}`;
      return `${who} uses ${name}${aim}${ended}`;
    }
    case "effect":
      return `${name} on ${who}${detail.off ? " (inhibited)" : ended}`;
    case "value":
      return `${name} of ${who} is ${number(detail.value)}`;
    case "tag":
      return `${who} has ${name}`;
    case "refusal":
      return `${name} is refused for ${who}`;
    case "tick":
      return `${name} ticks on ${who}`;
    case "event":
      return `${name} on ${who}${detail.off ? " (cancelled)" : ""}`;
    case "notify":
      return `${detail.of} ${name} of ${detail.montage}`;
    case "window":
      return `window ${name} of ${detail.montage ?? who}${ended}`;
    case "clock":
      return name
        ? `${name} of ${who} reads ${number(detail.reading)}`
        : `The clock of ${who} runs at ${number(detail.rate)}`;
    case "list":
      return `${who} follows ${name}`;
    case "cooldown":
      return `cooldown ${name} of ${who}`;
    default:
      return who;
  }
}

/** The other kinds last as long as their actor, so only each change matters. */
export const hasDuration = (kind) => !["value", "list", "clock"].includes(kind);

/** When an entry happened, or from when to when it lasted. */
export function periodText(view, { kind, span, step }) {
  if (!span) return momentText(view, step);
  if (!hasDuration(kind)) return `as of ${momentText(view, step)}`;
  const [first, last] = [span.first.step, span.last.step];
  if (!isEnd(span.last)) return `from ${momentText(view, first)}`;
  if (view.axis.place(first) === view.axis.place(last)) return momentText(view, first);
  return `${momentText(view, first)} to ${momentText(view, last)}`;
}
