"""Resolving events: `before` triggers, the event's own tasks, then `after` triggers."""

from __future__ import annotations

from collections.abc import Sequence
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
    if sim.woken:
        sim.react()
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
    if rule.before and (hearers := _hearers(sim, target, source, rule.before)):
        _tell(sim, event, hearers)
    if not event.cancelled:
        if rule.do is not None:
            rule.do(sim, event)
        if rule.after and (hearers := _hearers(sim, target, source, rule.after)):
            _tell(sim, event, hearers)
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
    hearers = rule.before and _hearers(target._sim, target, source, rule.before)
    return not hearers or not _built_in(rule, hearers, target, source, fields, tags).cancelled


def announce(
    rule: EventRule,
    target: Actor,
    source: Actor,
    fields: dict[str, Any],
    tags: GameplayTagContainer | None = None,
) -> None:
    """Tell `after` triggers of a built-in event."""
    if hearers := rule.after and _hearers(target._sim, target, source, rule.after):
        _built_in(rule, hearers, target, source, fields, rule.tags if tags is None else tags)


def _built_in(
    rule: EventRule,
    hearers: Sequence[Any],
    target: Actor,
    source: Actor,
    fields: dict[str, Any],
    tags: GameplayTagContainer,
) -> GameplayEvent:
    sim = target._sim
    event = GameplayEvent(sim.now / SECOND, target, rule.tag, source, fields, tags)
    sim.enter()
    _tell(sim, event, hearers)
    sim.depth -= 1
    return event


def _hearers(
    sim: Kernel, target: Actor | None, source: Actor | None, keys: tuple[tuple[str, int], ...]
) -> list[Any]:
    """Each instance that listens, with how it does, once earlier changes have taken hold."""
    if sim.muted:
        return []
    if sim.woken:
        sim.react()
    hearers = []
    for key, party in keys:
        host = target if not party else source if party == ON_SOURCE else sim
        if host is not None and key in host._hooks:
            table = host._hooks[key]
            for instance in table:
                for payload in table[instance]:
                    hearers.append((instance, payload))
    return hearers


def _tell(sim: Kernel, event: GameplayEvent, hearers: Sequence[Any]) -> None:
    """Run the hearers of an event: lowest order first, then oldest."""
    if len(hearers) > 1:
        sim.spend(len(hearers))
        # One trigger may list both an event and its parent; it still runs once.
        ranked = [(each.order(event, how), each.age, each, how) for each, how in _oldest(hearers)]
        hearers = [entry[2:] for entry in sorted(ranked, key=_by_order_and_age)]
    for instance, payload in hearers:
        if instance.state and not event.cancelled:
            instance.hear(event, payload)


def _oldest(hearers: Sequence[Any]) -> list[Any]:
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
