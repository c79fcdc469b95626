"""Telling listeners, watchers and triggers that an attribute has changed."""

from __future__ import annotations

from functools import partial
from typing import Any

from gas.engine.actors.actor import Actor
from gas.engine.attributes.rules import AttributeRule
from gas.engine.core.helpers import helper
from gas.engine.events.emitting import announce, propose
from gas.engine.listeners.records import ATTRIBUTES, AttributeChange, Record
from gas.engine.time.flicks import SECOND
from gas.tags import GameplayTagContainer


@helper
def changed(actor: Actor, attribute: AttributeRule, old: float, new: float, source: Actor) -> None:
    """Tell listeners and triggers that a current value has changed."""
    kernel = actor._kernel
    if actor._subscribed_topics & ATTRIBUTES:
        kernel.changes_noted += 1
        change: Any = object.__new__(AttributeChange)  # This takes half the time of `__init__`.
        change.time, change.actor, change.attribute = kernel.now / SECOND, actor, attribute.name
        change.old, change.new, change.source = old, new, source
        change.cause = None
        kernel.notices.append(change)
    if attribute.changed and attribute.changed.after:
        # Held back so that a buff which goes and comes within one operation is no change.
        job = partial(_announce_change, actor, attribute, old, source)
        kernel.unsettled.setdefault((actor, attribute.name, "changed"), job)


def forget_change(actor: Actor, name: str) -> None:
    """Keep triggers from hearing how an attribute has moved so far, as filling it is no heal."""
    actor._kernel.unsettled.pop((actor, name, "changed"), None)


def _change_fields(attribute: AttributeRule, old: float, new: float) -> dict[str, str | float]:
    return {"attribute": attribute.name, "old": old, "new": new, "delta": new - old}


def _announce_change(
    actor: Actor,
    attribute: AttributeRule,
    old: float,
    source: Actor,
    tags: GameplayTagContainer | None = None,
) -> None:
    new = actor._values.get(attribute.name, old)  # Its set may have been removed since.
    if new != old and attribute.changed:
        announce(attribute.changed, actor, source, _change_fields(attribute, old, new), tags)


@helper
def announce_write(
    actor: Actor, attribute: AttributeRule, before: float, source: Actor, tags: GameplayTagContainer
) -> None:
    """A write to base is a change in its own right, so its triggers run at once."""
    unsettled, name = actor._kernel.unsettled, attribute.name
    job = unsettled.pop((actor, name, "changed"), None)
    if isinstance(job, partial):
        _, _, old, mover = job.args
        if (actor, name) in unsettled and old != before:
            # What a bound has cut may yet come back, so that part of the change still waits.
            unheard, old = old + (actor._values[name] - before), before
            job = partial(_announce_change, actor, attribute, unheard, mover)
            unsettled[actor, name, "changed"] = job
        _announce_change(actor, attribute, old, source, tags)


@helper
def propose_write(
    actor: Actor,
    attribute: AttributeRule,
    old: float,
    new: float,
    source: Actor,
    tags: GameplayTagContainer,
) -> float:
    """The base to write, after `before` triggers have edited `new` or `delta`, or cancelled it."""
    assert attribute.changed
    fields = _change_fields(attribute, old, new)
    allowed = propose(attribute.changed, actor, source, fields, tags)
    now = attribute.base(actor)
    if not allowed:
        return now
    if fields["new"] == new and (fields["delta"] != new - old or now != old):
        return now + float(fields["delta"])
    return float(fields["new"])


def merge_changes(notices: list[Record], start: int) -> None:
    """From `start` on, leave one notice for each attribute, and none if it ends as it began."""
    first: dict[tuple[Actor, str], AttributeChange] = {}
    merged: list[Record] = []
    for notice in notices[start:]:
        if isinstance(notice, AttributeChange):
            earlier = first.setdefault((notice.actor, notice.attribute), notice)
            if earlier is not notice:
                earlier.new, earlier.source = notice.new, notice.source
                continue
        merged.append(notice)
    unchanged = {id(each) for each in first.values() if each.old == each.new}
    notices[start:] = [each for each in merged if id(each) not in unchanged]
