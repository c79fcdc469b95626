"""The parts of attribute upkeep that generated code calls: channels, changes and dependencies."""

from __future__ import annotations

from bisect import bisect_left
from functools import partial
from operator import itemgetter
from typing import Any, Final

from gas.engine.actors.actor import Actor
from gas.engine.attributes.rules import AttributeRule
from gas.engine.core.fields import stateful
from gas.engine.core.helpers import helper
from gas.engine.core.instance import Instance, by_age, hooked, notify
from gas.engine.events.emitting import announce, propose
from gas.engine.listeners.records import ATTRIBUTES, AttributeChange
from gas.errors import GasError
from gas.tags import GameplayTagContainer

OVERRIDE: Final = "override"  # its amounts are (priority, value)
FOR_TAGS: Final = "for"  # its amounts are (query, channel, amount)


@helper
def place(effect: Instance, key: str, pairs: tuple[Any, ...], refresh: bool, source: Actor) -> None:
    """Make `pairs` the effect's whole share of a channel, keeping the order of application."""
    actor = effect.owner
    if not actor._alive:
        return
    slot, attribute = actor._kind.channels[key]
    cells = actor._cells
    old = cells[slot]
    actor._kernel.log.append((cells, slot, old))
    if not old or (old[0] is effect and len(old) == 2):
        cells[slot] = pairs
    elif old[-2].age < effect.age:
        cells[slot] = old + pairs
    else:
        cells[slot] = _spliced(old, effect, pairs)
    if refresh:
        work_out = attribute.refresh  # Called as a method, a field is looked up the slow way.
        work_out(actor, source, True)


def _spliced(old: tuple[Any, ...], effect: Instance, pairs: tuple[Any, ...]) -> tuple[Any, ...]:
    start = end = 2 * bisect_left(old[::2], effect.age, key=by_age)
    while end < len(old) and old[end] is effect:
        end += 2
    return old if old[start:end] == pairs else old[:start] + pairs + old[end:]


@helper
def place_for_tags(effect: Instance, key: str, pairs: tuple[Any, ...], source: Actor) -> None:
    """As `place`, for a share that changes how the attribute reads for tags, but not its value."""
    actor = effect.owner
    slot, attribute = actor._kind.channels[key]
    old = actor._cells[slot]
    place(effect, key, pairs, True, source)
    if actor._cells[slot] != old:
        notify(actor, attribute.name)


@helper
def winning_override(pairs: tuple[Any, ...]) -> float:
    """The highest priority, and the newest on ties."""
    value: float = max(pairs[::-2], key=itemgetter(0))[1]
    return value


@helper
def value_for(actor: Actor, name: str, tags: GameplayTagContainer, base: float | None) -> float:
    """An attribute as it reads for `tags`, perhaps worked out from another base."""
    attribute = actor._kind.layout.attributes[name]
    if base is None and (not actor._alive or FOR_TAGS not in attribute.slots):
        return actor._values[name]
    cells = actor._cells
    if FOR_TAGS in attribute.slots and (pairs := cells[attribute.slots[FOR_TAGS]]):
        cells = cells.copy()
        for effect, (query, channel, amount) in zip(pairs[::2], pairs[1::2], strict=True):
            if query.test(tags.has):
                cells[attribute.slots[channel]] += (effect, amount)
    value: float = attribute.compute(actor, cells, attribute.base(actor) if base is None else base)
    low, high = attribute.bounds(actor)
    value = value if high is None else min(value, high)
    return value if low is None else max(value, float(low))


@helper
def changed(actor: Actor, attribute: AttributeRule, old: float, new: float, source: Actor) -> None:
    """A current value has changed, and someone may care."""
    kernel = actor._kernel
    if actor._subscribed_topics & ATTRIBUTES:
        kernel.notices.append(
            AttributeChange(kernel.seconds, actor, attribute.name, old, new, source)
        )
    notify(actor, attribute.name)
    if attribute.changed and attribute.changed.after:
        # Held back so that a buff which goes and comes within one operation is no change.
        job = partial(_announce_change, actor, attribute, old, source)
        kernel.unsettled.setdefault((actor, attribute, "changed"), job)


def _change_fields(attribute: AttributeRule, old: float, new: float) -> dict[str, Any]:
    return {"attribute": attribute.name, "old": old, "new": new, "delta": new - old}


def _announce_change(
    actor: Actor,
    attribute: AttributeRule,
    old: float,
    source: Actor,
    tags: GameplayTagContainer | None = None,
) -> None:
    new = actor._values[attribute.name]
    if new != old and attribute.changed:
        announce(attribute.changed, actor, source, _change_fields(attribute, old, new), tags)


@helper
def announce_write(
    actor: Actor, attribute: AttributeRule, source: Actor, tags: GameplayTagContainer
) -> None:
    """A write to base is a change in its own right, so its triggers run at once."""
    job: Any = actor._kernel.unsettled.pop((actor, attribute, "changed"), None)
    if job:
        _announce_change(actor, attribute, job.args[2], source, tags)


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
    now: float = attribute.base(actor)
    if not allowed:
        return now
    if fields["new"] == new and (fields["delta"] != new - old or now != old):
        return now + float(fields["delta"])
    return float(fields["new"])


@helper
def shed_surplus(actor: Actor, attribute: AttributeRule) -> None:
    """Once the operation has settled, pull base inside bounds that have moved."""

    def shed() -> None:
        cells, base = actor._cells, attribute.base(actor)
        if cells[attribute.slot] != base:
            actor._kernel.log.append((cells, attribute.slot, cells[attribute.slot]))
            cells[attribute.slot] = base

    actor._kernel.unsettled[actor, attribute] = shed


@helper
def watch(watcher: Instance, actor: Actor, key: str, feeds: str | None = None) -> Actor:
    """Note that a live formula reads `key` of `actor`, perhaps to make the attribute `feeds`."""
    if not isinstance(actor, Actor):  # `has` and `alive` take other values too.
        return actor
    hooks = actor._hooks
    linked = key in hooks and watcher in hooks[key]
    if feeds is None:
        if not linked and watcher.state:
            watcher.link(actor, key)
    elif feeds not in (fed := hooks[key][watcher] if linked else ()) and watcher.state:
        watcher.link(actor, key, (*fed, feeds))
        if key in actor._values:
            _refuse_cycle((watcher.owner, feeds), (actor, key))
    return actor


def _refuse_cycle(start: tuple[Actor, str], goal: tuple[Actor, str]) -> None:
    """Raise if `goal` already depends on `start`, which is about to depend on it."""
    came_from: dict[tuple[Actor, str], tuple[Actor, str] | None] = {start: None}
    frontier = [start]
    for node in frontier:
        actor, name = node
        if node == goal:
            chain = [goal]
            while previous := came_from[chain[-1]]:
                chain.append(previous)
            names = " -> ".join(f"{actor}.{name}" for actor, name in [*chain, goal])
            raise GasError(f"attributes would depend on one another in a cycle: {names}")
        readers = [(actor, each.name) for each in actor._kind.layout.attributes[name].dependents]
        for watcher in hooked(actor, name):
            readers += [(watcher.owner, fed) for fed in actor._hooks[name][watcher]]
        for reader in readers:
            if reader not in came_from:
                came_from[reader] = node
                frontier.append(reader)


@stateful()
class FormulaWatcher(Instance):
    """Keeps attributes current whose own formulas read the actor's tags or effects."""

    def hook_up(self) -> None:
        for key in self.owner._kind.layout.watched:
            self.link(self.owner, key)

    def wake(self) -> None:
        actor = self.owner
        if actor._alive:
            for attribute in actor._kind.layout.watching:
                attribute.refresh(actor, actor)

    def __repr__(self) -> str:
        return f"the attributes of {self.owner}"
