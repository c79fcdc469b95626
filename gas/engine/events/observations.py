"""Records for tools that measure a fight: each write to a base, and each edit of an event."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from attrs import define

from gas.engine.actors.actor import Actor
from gas.engine.core.helpers import helper
from gas.engine.events.rules import EventRule, EventTasks
from gas.engine.listeners.records import EDITS, WRITES, GameplayEvent, Record

if TYPE_CHECKING:
    from gas.engine.core.instance import Instance
    from gas.engine.core.kernel import Kernel


@define(eq=False)
class BaseWrite(Record):
    """One write to an attribute's base, even if it changed nothing.

    The rule asked for `wanted`, `before` triggers left `allowed`, and the bounds made that `new`.
    """

    topic = WRITES
    attribute: str
    old: float
    wanted: float
    allowed: float
    new: float
    source: Actor | None

    def subject(self) -> str:
        return self.attribute


@define(eq=False)
class EventEdit(Record):
    """A `before` trigger changed the fields of an event, or cancelled it. `cause` is the trigger's.

    `would_write` is what the event's own `do` tasks would write with the fields as they were, and
    `will_write` with the fields as they are now. Both are tried with no further triggers,
    so a host function that those tasks call is asked again.
    """

    topic = EDITS
    event: GameplayEvent
    before: Mapping[str, object]
    after: Mapping[str, object]
    cancelled: bool
    would_write: tuple[BaseWrite, ...]
    will_write: tuple[BaseWrite, ...]

    def subject(self) -> str:
        return self.event.tag


@helper
def report_write(
    actor: Actor,
    attribute: str,
    old: float,
    wanted: float,
    allowed: float,
    new: float,
    source: Actor | None,
) -> None:
    kernel = actor._kernel
    if actor._subscribed_topics & WRITES or kernel.causes.rehearsing:
        kernel.notices.append(
            BaseWrite(kernel.seconds, actor, attribute, old, wanted, allowed, new, source)
        )


def report_edit(
    kernel: Kernel, event: GameplayEvent, before: dict[str, object], editor: Instance
) -> None:
    """Record what `editor` has just done to an event whose fields were `before`, if anything."""
    after, cancelled = event.fields.copy(), event.cancelled
    if cancelled or after != before:
        would = _rehearse(kernel, event, before)
        will = () if cancelled else _rehearse(kernel, event, after)
        record = EventEdit(
            kernel.seconds, event.actor, event, before, after, cancelled, would, will
        )
        record.cause = editor.cause()
        kernel.notices.append(record)


def _rehearse(
    kernel: Kernel, event: GameplayEvent, fields: dict[str, object]
) -> tuple[BaseWrite, ...]:
    """The writes of an event's own tasks, which are run with these fields and then undone."""
    rule = kernel.rules.events.get(event.tag)
    if rule is None or rule.do is None:
        return ()

    def writes(rule: EventRule, do: EventTasks) -> tuple[BaseWrite, ...]:
        first = len(kernel.notices)
        do(kernel, rule, event.actor, event.source, fields.copy(), event.tags)
        return tuple(each for each in kernel.notices[first:] if isinstance(each, BaseWrite))

    steps = kernel.steps  # Watching must not use up the fight's budget.
    kernel.muted = kernel.causes.rehearsing = True
    try:
        with kernel.unobserved():  # A replay must not keep the answers of host functions.
            return kernel.probe(writes, rule, rule.do)
    except Exception:  # The real run reports its own errors.
        return ()
    finally:
        kernel.muted = kernel.causes.rehearsing = False
        kernel.steps = steps
