// Finding what led to an entry: the press, the ability that it started, and the effect that ticked.

import { countUpTo, isEnd } from "fight";

/** The start of the newest span of these lanes that began by step `number` and passes `test`. */
function newest(lanes, number, test) {
  const found = lanes.map(({ entries }) => {
    let index = countUpTo(entries, number) - 1;
    while (index >= 0 && !test(entries[index].span)) index -= 1;
    return entries[index]?.span.first;
  });
  return found.filter(Boolean).sort((one, other) => other.step.number - one.step.number)[0];
}

/** A run whose timer fired is known for certain. Any other is taken to be the newest. */
function runOf(caster, name, step) {
  const timed = step.timer?.first;
  if (timed?.kind === "ability" && timed.actor === caster && timed.name === name) return timed;
  return newest(caster.lanesOf("ability"), step.number, (span) => span.first.name === name);
}

function pressOf({ actor, name, step }) {
  for (const { kind, entries } of actor.lanes) {
    if (kind !== "press") continue;
    const inStep = entries.slice(
      countUpTo(entries, step.number - 1),
      countUpTo(entries, step.number)
    );
    const end = inStep.find((each) => isEnd(each) && each.detail.ability === name);
    if (end) return end.span.first;
  }
}

/** The last action before a press. A combo is also dropped by pressing after that has ended. */
export function actionBefore({ actor, span }) {
  const isAction = (each) => pressOf(each.first);
  return newest(actor.lanesOf("ability"), span.first.step.number - 1, isAction);
}

/** The entries that led to this one, oldest first. */
export function causesOf(fight, entry) {
  const { kind, detail, step, parent } = entry;
  if (parent) return [...causesOf(fight, parent.first), parent.first];
  if (kind === "ability") return [pressOf(entry.span.first)].filter(Boolean);
  if (kind !== "hit") return [];
  const effect = step.timer?.first.kind === "effect" ? step.timer : null;
  const { entries = [] } = effect?.lane ?? {};
  // As it was just before it ticked, with the stacks that it then had.
  const ticking = entries[countUpTo(entries, step.number - 1) - 1];
  const caster = detail.ability && fight.actors.get(detail.caster);
  const run = caster && runOf(caster, detail.ability, effect?.first.step ?? step);
  return [...(run ? causesOf(fight, run) : []), run, ticking].filter(Boolean);
}
