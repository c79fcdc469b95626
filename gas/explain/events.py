"""Explaining one event, such as a hit: what each trigger did to it, and what it caused."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from attrs import frozen

from gas.engine.actors.actor import Actor
from gas.engine.listeners.records import EVERYTHING, GameplayEvent, Record, TriggerFired
from gas.engine.tooling import kernel_of
from gas.errors import GasError
from gas.explain.records import happening
from gas.explain.wording import Explanation, Wording, indented

TRACE_FIRST = "call world.trace() before it happens"


@frozen(repr=False)
class EventExplanation(Explanation):
    """The course of an event. Each of `steps` is a record, or the explanation of an inner event."""

    event: GameplayEvent
    given: Mapping[str, object]  # its fields before any trigger
    steps: tuple[Record | EventExplanation, ...]

    @property
    def triggers(self) -> tuple[TriggerFired, ...]:
        """Those that heard this event, in the order that they ran."""
        fired = (each for each in self.steps if isinstance(each, TriggerFired))
        return tuple(each for each in fired if each.event == self.event.tag)

    def lines(self, say: Wording) -> Iterator[str]:
        event = self.event
        source = "" if event.source in (None, event.actor) else f" from {say(event.source)}"
        target = "the world" if event.actor is None else say(event.actor)
        yield f"{event.tag} on {target}{source}" + (f": {say(self.given)}" if self.given else "")
        for step in self.steps:
            if isinstance(step, EventExplanation):
                yield from indented(step.lines(say))
            else:
                other = "" if step.actor is event.actor else f"{say(step.actor)}: "
                yield f"  {other}{happening(step, say)}"
        if event.cancelled:
            yield f"  cancelled by {self.triggers[-1].name if self.triggers else 'a trigger'}"
        elif event.fields != self.given:
            yield f"  ends with {say(event.fields)}"


def explain_event(event: GameplayEvent) -> EventExplanation:
    if event.given is None:
        raise GasError(f"this {event.tag} was not traced; {TRACE_FIRST}")
    return EventExplanation(event, event.given, tuple(map(_step, direct_results(event))))


def _step(record: Record) -> Record | EventExplanation:
    return explain_event(record) if isinstance(record, GameplayEvent) else record


def direct_results(record: Record) -> Iterator[Record]:
    """What an event led to, without what the events among these led to in turn."""
    caused, index = record.caused if isinstance(record, GameplayEvent) else (), 0
    while index < len(caused):
        result = caused[index]
        if result.topic & EVERYTHING:  # The rest are made only while a tool is measuring.
            yield result
        index += 1 + (len(result.caused) if isinstance(result, GameplayEvent) else 0)


def latest_event(actor: Actor, name: str) -> GameplayEvent:
    """The newest traced event on an actor with this tag or one below it."""
    kernel = kernel_of(actor)
    tag = kernel.rules.tags.canonical(name)
    for trace in kernel.dispatcher.traces:
        for event in reversed(trace.of(GameplayEvent)):
            if event.actor is actor and tag in kernel.rules.tags.lineage.get(event.tag, ()):
                return event
    raise GasError(f"no {tag} on {actor} has been traced; {TRACE_FIRST}")
