"""Raising events and running their hearers. `compiler.event_code` puts these steps in order."""

from __future__ import annotations

from collections.abc import Mapping
from operator import itemgetter
from typing import TYPE_CHECKING, Any, Final, Protocol, cast

from gas.engine.actors.actor import Actor
from gas.engine.core.helpers import helper
from gas.engine.core.instance import ACTIVE, Instance
from gas.engine.core.operations import Arg, operation, optional
from gas.engine.core.rules import ON_SOURCE
from gas.engine.events.observations import report_edit
from gas.engine.events.rules import EventRule, Fields, HookKeys, TriggerRule
from gas.engine.listeners.records import (
    DETAILS,
    EDITS,
    EVENTS,
    GameplayEvent,
    TriggerFired,
)
from gas.engine.time.flicks import SECOND
from gas.tags import GameplayTagContainer

if TYPE_CHECKING:
    from gas.engine.core.active_rule import ActiveRule
    from gas.engine.core.kernel import Kernel


class _Listening(Protocol):
    """A trigger, a wait, or an ability's `activated_by`."""

    position: int


Hearer = tuple[Instance, _Listening]
Hearers = Mapping[Instance, tuple[_Listening, ...]]
"""A hook table: each instance that listens, with the ways in which it does."""


@helper
class Unrecorded:
    """What triggers get in place of an event's record, if they read only some of its parts."""

    __slots__ = ("tag", "fields", "cancelled", "actor", "source", "tags")


# The commonest records are made bare and then filled in, which takes half the time of `__init__`.
_bare: Final = object.__new__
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

    Its record is made and returned only if it is `wanted`, or a listener is there to hear it.
    """
    if kernel.woken:
        kernel.react()
    if target is None:
        topics = kernel.dispatcher.topics
    elif target._alive:
        topics = target._subscribed_topics
    else:
        return None
    tags = rule.merge(cause_tags)
    if not filled and rule.fill is not None:
        fields = rule.fill(kernel, target, source, fields)
    event, traced_from = None, 0
    if wanted or topics & EVENTS:
        event = event_record(kernel, rule, target, source, fields, tags)
        if topics & EVENTS:
            kernel.notices.append(event)
            if topics & DETAILS:
                event.given, traced_from = fields.copy(), len(kernel.notices)
    rule.resolve(kernel, target, source, tags, fields, event, topics & EDITS)
    if traced_from and event:
        event.caused = tuple(kernel.notices[traced_from:])
    return event


def send_unheard(
    rule: EventRule, kernel: Kernel, target: Actor, source: Actor | None, tags: GameplayTagContainer
) -> None:
    """The `send` of an event that has no fields, tasks or triggers."""
    if kernel.woken or target._subscribed_topics & EVENTS:
        raise_event(kernel, rule, target, source, {}, tags, True)


def resolve_unheard(*arguments: object) -> None:
    """The `resolve` of such an event."""


@helper
def event_record(
    kernel: Kernel,
    rule: EventRule,
    target: Actor | None,
    source: Actor | None,
    fields: Fields,
    tags: GameplayTagContainer,
) -> GameplayEvent:
    event: Any = _bare(GameplayEvent)
    event.time = kernel.now / SECOND
    event.actor = target
    event.tag = rule.tag
    event.source = source
    event.fields = fields
    event.tags = tags
    event.cancelled = False
    event.given = None
    event.caused = ()
    event.cause = kernel.causes.current
    return event  # type: ignore[no-any-return]


@helper
def propose(
    rule: EventRule, target: Actor, source: Actor, fields: Fields, tags: GameplayTagContainer
) -> bool:
    """Let `before` triggers edit the fields of a built-in event. False if one cancels it."""
    kernel = target._kernel
    if not (rule.before and (hearers := hearers_of(kernel, target, source, rule.before))):
        return True
    event = event_record(kernel, rule, target, source, fields, tags)
    with kernel.nested:
        tell(kernel, event, hearers, target._subscribed_topics & EDITS)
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
    if rule.after and (hearers := hearers_of(kernel, target, source, rule.after)):
        tags = rule.tags if tags is None else tags
        with kernel.nested:
            tell(kernel, event_record(kernel, rule, target, source, fields, tags), hearers)


@helper
def hearers_of(
    kernel: Kernel, target: Actor | None, source: Actor | None, keys: HookKeys
) -> Hearers | None:
    """Who listens at these keys, once earlier changes have taken hold."""
    if kernel.muted:
        return None
    if kernel.woken:
        kernel.react()
    hearers: Hearers | None = None
    for key, party in keys:
        host = target if not party else source if party == ON_SOURCE else kernel
        if host is not None and (table := host._hooks.get(key)):
            hearers = join_hearers(hearers, table) if hearers else table
    return hearers


@helper
def join_hearers(first: Hearers, second: Hearers) -> Hearers:
    joined = {**first}
    for instance, ways in second.items():
        joined[instance] = joined.get(instance, ()) + ways
    return joined


@helper
def tell(kernel: Kernel, event: GameplayEvent, table: Hearers, edits: int = 0) -> None:
    """Run the hearers of an event. With `edits`, record what each one does to it."""
    if len(table) == 1 and not edits:  # Most events have one trigger, which needs no ordering.
        (instance,) = table
        ways = table[instance]
        if len(ways) == 1 and type(trigger := ways[0]) is TriggerRule:
            hear = trigger.hear
            hear(instance, event)
            return
    hearers = [(instance, way) for instance, ways in table.items() for way in ways]
    if len(hearers) > 1:
        kernel.spend(len(hearers))
        hearers = _in_order(event, hearers)
    for instance, listening in hearers:
        if not instance.state or event.cancelled:
            continue
        before = event.fields.copy() if edits and kernel.causes.tracking else None
        if type(listening) is TriggerRule:
            listening.hear(instance, event)
        else:
            instance.hear(event, listening)
        if before is not None:
            report_edit(kernel, event, before, instance)


@helper
def trace_trigger(this: ActiveRule, trigger: TriggerRule, event: GameplayEvent) -> None:
    """Run a trigger's tasks, and record what they do to the event's fields."""
    kernel, fields = this.owner._kernel, event.fields.copy()
    timing = trigger.keys[0].partition(" ")[0]
    record = TriggerFired(
        kernel.seconds, this.owner, this.rule.name, event.tag, timing, fields, fields
    )
    kernel.notices.append(record)
    trigger.do(this, event)
    record.after = event.fields.copy()


def _in_order(event: GameplayEvent, hearers: list[Hearer]) -> list[Hearer]:
    """Lowest `order` first, then the oldest instance, then the first that it lists."""
    age = position = -1
    ranked = unsorted = False
    for instance, listening in hearers:  # They are usually found oldest first.
        if instance.age < age or (instance.age == age and listening.position <= position):
            unsorted = True
        if type(listening) is TriggerRule and listening.order:
            ranked = True
        age, position = instance.age, listening.position
    if unsorted:  # One trigger may list both an event and its parent; it still runs once.
        hearers = sorted(dict.fromkeys(hearers), key=_by_age)
    if ranked:
        orders = [_order(event, *hearer) for hearer in hearers]
        hearers = [each for _, each in sorted(zip(orders, hearers, strict=True), key=_by_order)]
    return hearers


def _order(event: GameplayEvent, instance: Instance, listening: _Listening) -> float:
    if isinstance(listening, TriggerRule) and listening.order and instance.state == ACTIVE:
        return listening.order(cast("ActiveRule", instance), event)
    return 0.0


def _by_age(hearer: Hearer) -> tuple[int, int]:
    return hearer[0].age, hearer[1].position
