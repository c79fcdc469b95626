"""Resolving events: `before` triggers, the event's own tasks, then `after` triggers."""

from __future__ import annotations

from operator import itemgetter
from typing import TYPE_CHECKING, Any

from gas.runtime.actor import Actor
from gas.runtime.flicks import SECOND
from gas.runtime.records import CUES, DETAILS, EVENTS, GameplayCue, GameplayEvent
from gas.runtime.rules import ON_SOURCE, EventRule
from gas.tags import GameplayTagContainer

if TYPE_CHECKING:
    from gas.runtime.kernel import Kernel

_by_order_and_age = itemgetter(0, 1)


def emit(
    sim: Kernel,
    rule: EventRule,
    target: Actor | None,
    source: Actor | None,
    fields: dict[str, Any],
    cause: GameplayTagContainer,
) -> GameplayEvent | None:
    """Raise a declared event. `cause` is the tags of whatever led to it."""
    if target is not None and not target._alive:
        return None
    tags = rule.merged.get(cause.explicit)
    if tags is None:
        tags = rule.merged[cause.explicit] = rule.tags | cause
    if rule.fill is not None:
        fields = rule.fill(sim, target, source, fields)
    event = GameplayEvent(sim.now / SECOND, target, rule.tag, source, fields, tags)
    heard, traced_from = sim.audience.topics if target is None else target._heard, 0
    if heard & EVENTS:
        sim.notices.append(event)
        if heard & DETAILS:
            event.given, traced_from = fields.copy(), len(sim.notices)
    sim.enter()
    if rule.before:
        dispatch(sim, event, rule.before)
    if not event.cancelled:
        if rule.do is not None:
            rule.do(sim, event)
        if rule.after:
            dispatch(sim, event, rule.after)
    sim.depth -= 1
    if traced_from:
        event.caused = tuple(sim.notices[traced_from:])
    return event


def propose(
    rule: EventRule,
    target: Actor,
    source: Actor,
    fields: dict[str, Any],
    tags: GameplayTagContainer,
) -> bool:
    """Let `before` triggers edit the fields of a built-in event. False if one cancels it."""
    return not _built_in(rule, rule.before, target, source, fields, tags).cancelled


def announce(
    rule: EventRule,
    target: Actor,
    source: Actor,
    fields: dict[str, Any],
    tags: GameplayTagContainer | None = None,
) -> None:
    """Tell `after` triggers of a built-in event."""
    _built_in(rule, rule.after, target, source, fields, rule.tags if tags is None else tags)


def _built_in(
    rule: EventRule,
    keys: tuple[tuple[str, int], ...],
    target: Actor,
    source: Actor,
    fields: dict[str, Any],
    tags: GameplayTagContainer,
) -> GameplayEvent:
    sim = target._sim
    event = GameplayEvent(sim.now / SECOND, target, rule.tag, source, fields, tags)
    if keys:
        sim.enter()
        dispatch(sim, event, keys)
        sim.depth -= 1
    return event


def dispatch(sim: Kernel, event: GameplayEvent, keys: tuple[tuple[str, int], ...]) -> None:
    """Run the hearers of an event: lowest order first, then oldest."""
    if sim.woken:
        sim.react()
    hearers: list[Any] = []
    for key, party in keys:
        host = event.actor if not party else event.source if party == ON_SOURCE else sim
        if host is not None and (table := host._hooks.get(key)):
            for instance, payloads in table.items():
                for payload in payloads:
                    hearers.append((instance, payload))
    if not hearers or sim.muted:
        return
    if len(hearers) > 1:
        sim.spend(len(hearers))
        # One trigger may list both an event and its parent; it still runs once.
        ranked = [(each.order(event, how), each.age, each, how) for each, how in _oldest(hearers)]
        hearers = [entry[2:] for entry in sorted(ranked, key=_by_order_and_age)]
    for instance, payload in hearers:
        if instance.state and not event.cancelled:
            instance.hear(event, payload)


def _oldest(hearers: list[Any]) -> list[Any]:
    return sorted(dict.fromkeys(hearers), key=lambda pair: (pair[0].age, pair[1].position))


def play_cue(
    target: Actor,
    tag: str,
    source: Actor,
    magnitude: float,
    tags: GameplayTagContainer,
    params: dict[str, Any],
) -> None:
    if target._heard & CUES and target._alive:
        sim = target._sim
        cue = GameplayCue(sim.now / SECOND, target, tag, "burst", source, magnitude, tags, params)
        sim.notices.append(cue)
