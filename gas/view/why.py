"""What the page shows for a step or a row: the text from `explain`, and the rules behind it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Final, NamedTuple

from gas.engine.actions.records import CommandChange
from gas.engine.events.observations import BaseWrite
from gas.engine.listeners.records import (
    EVERYTHING,
    AbilityChange,
    EffectChange,
    GameplayEvent,
    Record,
    TriggerFired,
)
from gas.engine.tooling import Actor, kind_of
from gas.explain import AttributeExplanation, Explanation, TagExplanation, timeline
from gas.explain.events import explain_event
from gas.explain.presses import action_records, explain_press
from gas.view.rulebook import Name, Rule
from gas.view.steps import Row, Step

_SECTIONS: Final = {"ability": "abilities", "effect": "effects", "tick": "effects"} | {
    "press": "commands",
    "event": "events",
    "list": "priority_lists",
    "actor": "actors",
}

Parties = Mapping[str | None, Actor | None]
"""Who `owner`, `source` and `target` were in a rule's formulas."""


class Why(NamedTuple):
    text: str
    rules: Sequence[Rule] = ()
    reads: Sequence[tuple[int, str]] = ()  # each actor and attribute that those rules can read


class Explainer:
    """It reads only what was captured, and so may run beside the game."""

    def __init__(self, steps: Sequence[Step], names: Mapping[int, str], fps: float) -> None:
        self._steps, self._names, self._fps = steps, names, fps

    def of_step(self, step: Step) -> Why:
        return Why(
            timeline([each for each in step.records if each.topic & EVERYTHING], self._names)
        )

    def of_row(self, step: Step, row: Row) -> Why:
        subject, book = row.why, step.rulebook
        text, involved = "", list(_own_rules(row))
        if isinstance(subject, BaseWrite):
            event = _event_around(subject, step.records)
            text = explain_event(event).text(self._names) if event else ""
            involved = [*_rules_behind(subject), *(_rules_within(event) if event else ())]
        elif isinstance(subject, GameplayEvent):
            text = explain_event(subject).text(self._names)
            involved = [*_rules_behind(subject), *_rules_within(subject)]
        elif isinstance(subject, CommandChange):
            around = self._around(subject)
            text = explain_press(subject, around).text(self._names, self._fps)
            involved += _rules_of_press(subject, around)
        elif isinstance(subject, Explanation):
            text = subject.text(self._names)
            involved += [(("effects", name), {}) for name in _effects_in(subject)]
        names = dict.fromkeys(part for name, _ in involved for part in book.with_parts(name))
        reads = {
            (actor.id, read.name): None
            for name, parties in involved
            for read in book.attributes_read(name)
            if (actor := parties.get(read.whose))
        }
        return Why(text, [*map(book.rule, names)], [*reads])

    @cached_property
    def _actions(self) -> tuple[Mapping[int, list[Record]], Mapping[tuple[int, int], list[int]]]:
        """Each actor's records of actions, and where among them each of its presses is."""
        records: defaultdict[int, list[Record]] = defaultdict(list)
        places: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
        for record in action_records(each for step in self._steps for each in step.records):
            own = records[record.actor.id]
            if isinstance(record, CommandChange):
                places[record.actor.id, record.id].append(len(own))
            own.append(record)
        return records, places

    def _around(self, press: CommandChange) -> list[Record]:
        """A press's records, with the rest of the actions in which it began and ended."""
        records, places = self._actions
        own, at = records[press.actor.id], places[press.actor.id, press.id]
        if not at:
            return []
        first, last = at[0], at[-1]
        while first > 0 and not isinstance(own[first], AbilityChange):
            first -= 1
        while last < len(own) - 1 and not isinstance(own[last], AbilityChange):
            last += 1
        return own[first : last + 1]


def _own_rules(row: Row) -> Iterator[tuple[Name, Parties]]:
    kind = str(row.detail["of"]) if row.kind == "refusal" else row.kind
    if kind in _SECTIONS:
        yield (_SECTIONS[kind], row.name), {}
    for key, section in (("montage", "montages"), ("ability", "abilities")):
        if name := row.detail.get(key):
            yield (section, str(name)), {}


def _rules_of_press(press: CommandChange, around: list[Record]) -> Iterator[tuple[Name, Parties]]:
    if moveset := kind_of(press.actor).moveset:
        yield ("movesets", moveset.name), {}
    if around and isinstance(met := around[0], AbilityChange) and met.kind == "activated":
        yield ("abilities", met.ability), {}


def _effects_in(explanation: Explanation) -> list[str]:
    if isinstance(explanation, AttributeExplanation):
        return [each.effect for each in explanation.modifiers]
    if isinstance(explanation, TagExplanation):
        return [each.name for each in explanation.grants if each.kind == "effect"]
    return []


def _event_around(write: BaseWrite, records: Sequence[Record]) -> GameplayEvent | None:
    """Of the events that led to a write, the first on the same actor, or else the last."""
    events = [
        event
        for event in records
        if isinstance(event, GameplayEvent) and any(each is write for each in event.caused)
    ]
    return next((each for each in events if each.actor is write.actor), None) or (
        events[-1] if events else None
    )


def _rules_behind(record: Record) -> Iterator[tuple[Name, Parties]]:
    if cause := record.cause:
        target, caster = record.actor, cause.caster
        if cause.ability:
            yield ("abilities", cause.ability), {
                "owner": caster,
                "source": caster,
                "target": target,
            }
        if cause.effect:
            parties: Parties = {"owner": cause.owner, "source": cause.source, "target": target}
            yield ("effects", cause.effect), parties


def _rules_within(event: GameplayEvent) -> Iterator[tuple[Name, Parties]]:
    for record in (event, *event.caused):
        actor = record.actor
        if isinstance(record, GameplayEvent):
            yield ("events", record.tag), {"owner": actor, "target": actor, "source": record.source}
        elif isinstance(record, TriggerFired):
            # The record does not say whether its name is an effect's or an ability's.
            for section in ("effects", "abilities"):
                yield (section, record.name), {"owner": actor}
        elif isinstance(record, EffectChange) and record.kind == "applied":
            yield ("effects", record.effect), {}
