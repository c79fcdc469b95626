"""Resolving events: `before` triggers, the event's own tasks, then `after` triggers."""

from __future__ import annotations

from collections.abc import Sequence
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from gas.engine.actors.actor import Actor
from gas.engine.core.causes import tracked_event
from gas.engine.core.helpers import helper
from gas.engine.core.operations import Arg, operation, optional
from gas.engine.core.rules import ON_SOURCE
from gas.engine.events.observations import report_edit
from gas.engine.events.rules import EventRule
from gas.engine.listeners.records import CUES, DETAILS, EDITS, EVENTS, GameplayCue, GameplayEvent
from gas.engine.time.flicks import SECOND
from gas.tags import GameplayTagContainer

if TYPE_CHECKING:
    from gas.engine.core.kernel import Kernel

_by_order_and_age = itemgetter(0, 1)


@helper
@operation(
    "emit",
    kernel=Arg.KERNEL,
    event=Arg.EVENT,
    target=optional(Arg.ACTOR),
    source=optional(Arg.ACTOR),
    params=Arg.PARAMS,
    tags=Arg.TAGS,
)
def emit(
    kernel: Kernel,
    rule: EventRule,
    target: Actor | None,
    source: Actor | None,
    fields: dict[str, Any],
    cause: GameplayTagContainer,
) -> GameplayEvent | None:
    """Raise a declared event. `cause` is the tags of whatever led to it."""
    if kernel.woken:
        kernel.react()
    if target is not None and not target._alive:
        return None
    tags = rule.merged.get(cause.explicit)
    if tags is None:
        tags = rule.merged[cause.explicit] = rule.tags | cause
    if rule.fill is not None:
        fields = rule.fill(kernel, target, source, fields)
    event = GameplayEvent(kernel.now / SECOND, target, rule.tag, source, fields, tags)
    heard, traced_from = (
        kernel.dispatcher.topics if target is None else target._subscribed_topics,
        0,
    )
    if heard & EVENTS:
        kernel.notices.append(event)
        if heard & DETAILS:
            event.given, traced_from = fields.copy(), len(kernel.notices)
    event.cause = kernel.causes.current
    with kernel.nested:
        if rule.before and (hearers := _hearers(kernel, target, source, rule.before)):
            _tell(kernel, event, hearers, True)
        if not event.cancelled:
            if rule.do is not None and kernel.causes.tracking:
                tracked_event(rule.do, kernel, event)
            elif rule.do is not None:
                rule.do(kernel, event)
            if rule.after and (hearers := _hearers(kernel, target, source, rule.after)):
                _tell(kernel, event, hearers)
    if traced_from:
        event.caused = tuple(kernel.notices[traced_from:])
    return event


@helper
def propose(
    rule: EventRule,
    target: Actor,
    source: Actor,
    fields: dict[str, Any],
    tags: GameplayTagContainer,
) -> bool:
    """Let `before` triggers edit the fields of a built-in event. False if one cancels it."""
    hearers = rule.before and _hearers(target._kernel, target, source, rule.before)
    return not hearers or not _built_in(rule, hearers, target, source, fields, tags, True).cancelled


@helper
def announce(
    rule: EventRule,
    target: Actor,
    source: Actor,
    fields: dict[str, Any],
    tags: GameplayTagContainer | None = None,
) -> None:
    """Tell `after` triggers of a built-in event."""
    if hearers := rule.after and _hearers(target._kernel, target, source, rule.after):
        _built_in(rule, hearers, target, source, fields, rule.tags if tags is None else tags)


def _built_in(
    rule: EventRule,
    hearers: Sequence[Any],
    target: Actor,
    source: Actor,
    fields: dict[str, Any],
    tags: GameplayTagContainer,
    editing: bool = False,
) -> GameplayEvent:
    kernel = target._kernel
    event = GameplayEvent(kernel.now / SECOND, target, rule.tag, source, fields, tags)
    event.cause = kernel.causes.current
    with kernel.nested:
        _tell(kernel, event, hearers, editing)
    return event


def _hearers(
    kernel: Kernel, target: Actor | None, source: Actor | None, keys: tuple[tuple[str, int], ...]
) -> list[Any]:
    """Each instance that listens, with how it does, once earlier changes have taken hold."""
    if kernel.muted:
        return []
    if kernel.woken:
        kernel.react()
    hearers = []
    for key, party in keys:
        host = target if not party else source if party == ON_SOURCE else kernel
        if host is not None and key in host._hooks:
            table = host._hooks[key]
            for instance in table:
                for payload in table[instance]:
                    hearers.append((instance, payload))
    return hearers


def _tell(
    kernel: Kernel, event: GameplayEvent, hearers: Sequence[Any], editing: bool = False
) -> None:
    """Run the hearers of an event: lowest order first, then oldest."""
    if len(hearers) > 1:
        kernel.spend(len(hearers))
        # One trigger may list both an event and its parent; it still runs once.
        ranked = [(each.order(event, how), each.age, each, how) for each, how in _oldest(hearers)]
        hearers = [entry[2:] for entry in sorted(ranked, key=_by_order_and_age)]
    reporting = editing and kernel.causes.tracking and _topics(kernel, event.actor) & EDITS
    for instance, payload in hearers:
        if instance.state and not event.cancelled:
            before = event.fields.copy() if reporting else None
            instance.hear(event, payload)
            if before is not None:
                report_edit(kernel, event, before, instance)


def _topics(kernel: Kernel, target: Actor | None) -> int:
    return kernel.dispatcher.topics if target is None else target._subscribed_topics


def _oldest(hearers: Sequence[Any]) -> list[Any]:
    return sorted(dict.fromkeys(hearers), key=lambda pair: (pair[0].age, pair[1].position))


@helper
def play_cue(
    target: Actor,
    tag: str,
    source: Actor,
    magnitude: float,
    tags: GameplayTagContainer,
    params: dict[str, Any],
) -> GameplayCue | None:
    """The record of the cue, if anyone listens. It plays even on an actor that has despawned."""
    if not target._subscribed_topics & CUES:
        return None
    kernel = target._kernel
    cue = GameplayCue(kernel.now / SECOND, target, tag, "burst", source, magnitude, tags, params)
    kernel.notices.append(cue)
    return cue
