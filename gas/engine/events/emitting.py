"""Resolving events: `before` triggers, the event's own tasks, then `after` triggers."""

from __future__ import annotations

from collections.abc import Mapping
from operator import itemgetter
from typing import TYPE_CHECKING, Final, Protocol

from gas.engine.actors.actor import Actor
from gas.engine.core.causes import tracked_event
from gas.engine.core.helpers import helper
from gas.engine.core.operations import Arg, operation, optional
from gas.engine.core.rules import ON_SOURCE
from gas.engine.events.observations import report_edit
from gas.engine.events.rules import EventRule, Fields, HookKeys
from gas.engine.listeners.records import CUES, DETAILS, EDITS, EVENTS, GameplayCue, GameplayEvent
from gas.engine.time.flicks import SECOND
from gas.tags import GameplayTagContainer

if TYPE_CHECKING:
    from gas.engine.core.instance import Instance
    from gas.engine.core.kernel import Kernel


class _Listening(Protocol):
    """A trigger, a wait, or an ability's `activated_by`."""

    position: int


Hearer = tuple["Instance", _Listening]

_by_order: Final = itemgetter(0)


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
    params: Fields,
    tags: GameplayTagContainer,
) -> GameplayEvent | None:
    """Raise a declared event for the game, and give it back as the triggers left it."""
    return raise_event(kernel, rule, target, source, params, tags, False, True)


@helper
def raise_event(
    kernel: Kernel,
    rule: EventRule,
    target: Actor | None,
    source: Actor | None,
    fields: Fields,
    cause_tags: GameplayTagContainer,
    filled: bool = False,
    wanted: bool = False,
) -> GameplayEvent | None:
    """Raise a declared event. With `filled`, `fields` already has the default of each var.

    Its record is made only if it is `wanted`, or once a listener or a trigger is there to hear it.
    """
    if kernel.woken:
        kernel.react()
    if target is None:
        topics = kernel.dispatcher.topics
    elif target._alive:
        topics = target._subscribed_topics
    else:
        return None
    tags = rule.merged.get(cause_tags.explicit)
    if tags is None:
        tags = rule.merged[cause_tags.explicit] = rule.tags | cause_tags
    if not filled and rule.fill is not None:
        fields = rule.fill(kernel, target, source, fields)
    event, traced_from = None, 0
    if wanted or topics & EVENTS:
        event = event_record(kernel, rule, target, source, fields, tags)
        if topics & EVENTS:
            kernel.notices.append(event)
            if topics & DETAILS:
                event.given, traced_from = fields.copy(), len(kernel.notices)
    with kernel.nested:
        if rule.before and (hearers := _hearers(kernel, target, source, rule.before)):
            event = event or event_record(kernel, rule, target, source, fields, tags)
            _tell(kernel, event, hearers, topics & EDITS)
        if event is None or not event.cancelled:
            do = rule.do
            if do is None:
                pass
            elif kernel.causes.tracking:
                tracked_event(kernel, rule, target, source, do, fields, tags)
            else:
                do(kernel, rule, target, source, fields, tags)
            if rule.after and (hearers := _hearers(kernel, target, source, rule.after)):
                event = event or event_record(kernel, rule, target, source, fields, tags)
                _tell(kernel, event, hearers)
    if traced_from and event:
        event.caused = tuple(kernel.notices[traced_from:])
    return event


@helper
def event_record(
    kernel: Kernel,
    rule: EventRule,
    target: Actor | None,
    source: Actor | None,
    fields: Fields,
    tags: GameplayTagContainer,
) -> GameplayEvent:
    event = GameplayEvent(kernel.now / SECOND, target, rule.tag, source, fields, tags)
    event.cause = kernel.causes.current
    return event


@helper
def propose(
    rule: EventRule, target: Actor, source: Actor, fields: Fields, tags: GameplayTagContainer
) -> bool:
    """Let `before` triggers edit the fields of a built-in event. False if one cancels it."""
    kernel = target._kernel
    if not (rule.before and (hearers := _hearers(kernel, target, source, rule.before))):
        return True
    event = event_record(kernel, rule, target, source, fields, tags)
    with kernel.nested:
        _tell(kernel, event, hearers, target._subscribed_topics & EDITS)
    return not event.cancelled


@helper
def announce(
    rule: EventRule,
    target: Actor,
    source: Actor,
    fields: Fields,
    tags: GameplayTagContainer | None = None,
) -> None:
    """Tell `after` triggers of a built-in event."""
    kernel = target._kernel
    if rule.after and (hearers := _hearers(kernel, target, source, rule.after)):
        tags = rule.tags if tags is None else tags
        with kernel.nested:
            _tell(kernel, event_record(kernel, rule, target, source, fields, tags), hearers)


def _hearers(
    kernel: Kernel, target: Actor | None, source: Actor | None, keys: HookKeys
) -> list[Hearer] | None:
    """Each instance that listens, with how it does, once earlier changes have taken hold."""
    if kernel.muted:
        return None
    if kernel.woken:
        kernel.react()
    hearers = []
    for key, party in keys:
        host = target if not party else source if party == ON_SOURCE else kernel
        if host is not None and key in host._hooks:
            table = host._hooks[key]
            for instance in table:
                for listening in table[instance]:
                    hearers.append((instance, listening))
    return hearers


def _tell(kernel: Kernel, event: GameplayEvent, hearers: list[Hearer], edits: int = 0) -> None:
    """Run the hearers of an event. With `edits`, record what each one does to it."""
    if len(hearers) > 1:
        kernel.spend(len(hearers))
        hearers = _in_order(event, hearers)
    for instance, listening in hearers:
        if not instance.state or event.cancelled:
            continue
        if edits and kernel.causes.tracking:
            before = event.fields.copy()
            instance.hear(event, listening)
            report_edit(kernel, event, before, instance)
        else:
            instance.hear(event, listening)


def _in_order(event: GameplayEvent, hearers: list[Hearer]) -> list[Hearer]:
    """Lowest `order` first, then the oldest instance, then the first that it lists."""
    age = position = -1
    for instance, listening in hearers:  # They are usually found oldest first.
        if instance.age < age or (instance.age == age and listening.position <= position):
            # One trigger may list both an event and its parent; it still runs once.
            hearers = sorted(dict.fromkeys(hearers), key=_by_age)
            break
        age, position = instance.age, listening.position
    orders = [instance.order(event, listening) for instance, listening in hearers]
    if not any(orders):
        return hearers
    return [hearer for _, hearer in sorted(zip(orders, hearers, strict=True), key=_by_order)]


def _by_age(hearer: Hearer) -> tuple[int, int]:
    return hearer[0].age, hearer[1].position


@helper
def play_cue(
    target: Actor,
    tag: str,
    source: Actor,
    magnitude: float,
    tags: GameplayTagContainer,
    params: Mapping[str, object],
) -> GameplayCue | None:
    """The record of the cue, if anyone listens. It plays even on an actor that has despawned."""
    if not target._subscribed_topics & CUES:
        return None
    kernel = target._kernel
    cue = GameplayCue(kernel.now / SECOND, target, tag, "burst", source, magnitude, tags, params)
    kernel.notices.append(cue)
    return cue
