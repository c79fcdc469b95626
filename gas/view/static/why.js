// The panel that explains the selected entry. Its text is that of `explain`, asked for from Python.

import { actionBefore, causesOf } from "chain";
import { element, explanation } from "dom";
import { entryAt, isEnd } from "fight";
import { colourOf } from "paint";
import { actorName, hasDuration, headline, momentText, number, periodText, rounded } from "words";

const HINT =
  "Click a hit, a press, a bar or a graph to see why. With the keys, choose a row with ↑ and ↓, " +
  "and then press N.";
const FORGOTTEN = {
  text: "This is too long ago: the game no longer keeps it.",
  rules: [],
  reads: [],
};

/** A press is explained by its last row, which knows what became of it. */
async function ask(view, entry) {
  const { span } = entry;
  const { step, place } = entry.kind === "press" && span.last.place !== null ? span.last : entry;
  return (await view.source.why(step.number, place)) ?? FORGOTTEN;
}

function disclosure(spec, open, summary, ...body) {
  return element(spec, { open }, element("summary", {}, summary), ...body);
}

async function cause(view, entry) {
  const { text } = await ask(view, entry);
  const link = element(
    "button.link",
    { onclick: () => view.select(entry, entry.step) },
    element("span.name", {}, headline(view, entry)),
    element("span.amount", {}, momentText(view, entry.span.first.step))
  );
  const body = text && entry.kind !== "press" && explanation(text);
  return element(`li.${colourOf(entry)}`, {}, link, body);
}

/** For a press that met no action: the one before it, and how long ago that ended. */
function lateness(view, press) {
  const action = actionBefore(press);
  const [end, { step }] = [action?.span.last, press.span.first];
  if (!end || !isEnd(end) || end.step.number >= step.number || view.axis.name !== "time") return;
  const frames = rounded((step.time - end.step.time) * view.header.fps);
  const link = element(
    "button.link",
    { onclick: () => view.select(action, end.step) },
    element("span.name", {}, headline(view, action)),
    element("span.amount", {}, `ended ${frames}f earlier`)
  );
  return element("li.ability", {}, link);
}

/** An attribute that the rules can read, as it was before the step. One with modifiers is open. */
async function valueRead(view, step, [id, name]) {
  const lane = view.fight.actors.get(id)?.lane("value", name);
  const [before, after] = [step.number - 1, step.number].map((each) => entryAt(lane, each));
  const entries = [...new Set([before, after])].filter(Boolean);
  if (!entries.length) return { rules: [] };
  const whys = await Promise.all(entries.map((each) => ask(view, each)));
  const rules = whys.flatMap((each) => each.rules);
  const summary = [
    element("span.name", {}, `${name} of ${actorName(view, id)}`),
    element("span.amount", {}, entries.map((each) => number(each.detail.value)).join(" → ")),
  ];
  const texts = whys.flatMap((each, index) => [
    element("p.muted", {}, periodText(view, entries[index])),
    explanation(each.text),
  ]);
  return { rules, shown: disclosure("details.read", rules.length > 0, summary, texts) };
}

function rule({ name, place, description, text }, index) {
  const summary = [
    element("span.name", {}, name),
    place && element("span.place", { title: place }, place.replace(/.*[\\/]/, "")),
  ];
  const about = description && element("p.muted", {}, description);
  return disclosure("details.rule", index === 0, summary, about, explanation(text));
}

const section = (title, parts) => (parts.length ? [element("h3", {}, title), ...parts] : []);

/** The steps at which the entry's span changed and ended, in the words of a trace. */
async function operations(view, entry, isOpen) {
  const { kind, span, step } = entry;
  const steps = [["Everything in this event", step]];
  const isLasting = span && hasDuration(kind);
  if (isLasting && span.last.step !== step && isEnd(span.last)) {
    steps.push(["Everything in the event that ended it", span.last.step]);
  }
  return Promise.all(
    steps.map(async ([title, { number }]) => {
      const { text } = (await view.source.why(number)) ?? FORGOTTEN;
      return text && disclosure("details.operation", isOpen, title, explanation(text));
    })
  );
}

export async function whyPanel(view) {
  const entry = view.selection;
  if (!entry) return [element("p.muted", {}, HINT)];
  const why = await ask(view, entry);
  const [causes, reads, steps] = await Promise.all([
    Promise.all(causesOf(view.fight, entry).map((each) => cause(view, each))),
    Promise.all(why.reads.map((each) => valueRead(view, entry.step, each))),
    operations(view, entry, !why.text),
  ]);
  const rules = [...why.rules, ...reads.flatMap((each) => each.rules)];
  const own = element(
    `li.own.${colourOf(entry)}`,
    {},
    element("h2", {}, headline(view, entry)),
    element("p.muted", {}, periodText(view, entry)),
    why.text && explanation(why.text)
  );
  return [
    element("ol.chain", {}, entry.kind === "press" && lateness(view, entry), causes, own),
    ...section("Values that these rules can read", reads.map((each) => each.shown).filter(Boolean)),
    ...section("Rules", [...new Map(rules.map((each) => [each.name, each])).values()].map(rule)),
    ...section("Trace", steps.filter(Boolean)),
  ];
}
