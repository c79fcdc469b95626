"""Refusing live formulas that would depend on one another in a cycle, which has no right answer.

Which modifiers meet on which actors is known only while the game runs. So each watch notes what
its formula **feeds**: an attribute, or a modifier of stats. A new watch is checked against those
before it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Final

from gas.engine.actors.actor import Actor
from gas.engine.attributes.stat_table import ModifierId, Stat
from gas.engine.core.helpers import helper
from gas.engine.core.instance import ACTIVE, Instance, hooked
from gas.errors import GasError

if TYPE_CHECKING:
    from gas.engine.effects.active_effect import ActiveEffect

_Node = tuple[Actor, str]
_Counts = Callable[["ActiveEffect"], bool]

_STAT_READERS: Final = "*stat readers"  # a hook key; each reader has its `(stat, fed)` pairs


def modifier_name(effect: str, index: int) -> str:
    """What a modifier of stats is called as something that is fed."""
    return f"{effect}.modifiers[{index}]"


def _modifier_id(fed: str) -> ModifierId | None:
    effect, _, index = fed.rpartition(".modifiers[")
    return (effect, int(index[:-1])) if effect and index[:-1].isdecimal() else None


@helper
def feed_from_stat(watcher: Instance, actor: Actor, stat: Stat, feeds: str) -> Actor:
    """Note that a live formula reads a stat of `actor` to work out `feeds`."""
    if isinstance(actor, Actor) and watcher.state:
        hooks = actor._hooks
        noted = hooks[_STAT_READERS].get(watcher, ()) if _STAT_READERS in hooks else ()
        if (stat, feeds) not in noted:
            watcher.link(actor, _STAT_READERS, (*noted, (stat, feeds)))
            refuse_cycle(watcher.owner, feeds)
    return actor


def refuse_cycle(actor: Actor, fed: str) -> None:
    """Raise if `fed` depends on itself. Effects that are never on together may feed each other."""
    start = (actor, fed)
    # Conditions are tested only if there may be a cycle, since testing one starts its watches.
    if _cycle(start, lambda _: True) and (chain := _cycle(start, _stays_on)):
        names = " -> ".join(f"{holder}.{name}" for holder, name in chain)
        what = "attributes" if all(name.isidentifier() for _, name in chain) else "modifiers"
        raise GasError(f"{what} would depend on one another in a cycle: {names}")


def _stays_on(effect: ActiveEffect) -> bool:
    return effect.state == ACTIVE and effect.is_able()


def _cycle(start: _Node, counts: _Counts) -> list[_Node]:
    """The shortest chain that leads back to `start`, each before what it reads, or else []."""
    came_from: dict[_Node, _Node] = {}
    frontier = [start]
    for node in frontier:
        for dependent in _dependents(*node, counts):
            if dependent == start:
                chain = [node]
                while chain[-1] != start:
                    chain.append(came_from[chain[-1]])
                return [*chain, node]
            if dependent not in came_from:
                came_from[dependent] = node
                frontier.append(dependent)
    return []


def _dependents(actor: Actor, fed: str, counts: _Counts) -> Iterator[_Node]:
    layout, modifier = actor._kind.layout, _modifier_id(fed)
    if attribute := layout.attributes.get(fed):
        yield from ((actor, each.name) for each in attribute.dependents)
    for attribute in layout.watching:
        if any(modifier in stat.modifiers for stat in attribute.stats_read):
            yield actor, attribute.name
    for watcher in hooked(actor, fed):
        if (feeds := actor._hooks[fed][watcher]) and counts(watcher):
            yield from ((watcher.owner, each) for each in feeds)
    for watcher in hooked(actor, _STAT_READERS):
        for stat, feeds in actor._hooks[_STAT_READERS][watcher]:
            if modifier in stat.modifiers and counts(watcher):
                yield watcher.owner, feeds
