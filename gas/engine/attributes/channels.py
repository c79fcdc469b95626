"""The channels that hold the amounts of lasting modifiers, and the watches that keep them live."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain
from operator import itemgetter
from typing import TYPE_CHECKING, Any, Final, Protocol

from attrs import frozen

from gas.engine.actors.actor import Actor
from gas.engine.attributes.cycles import refuse_cycle
from gas.engine.attributes.rules import AttributeRule
from gas.engine.core.fields import stateful
from gas.engine.core.helpers import helper
from gas.engine.core.instance import ACTIVE, Instance, notify
from gas.engine.core.journal import put
from gas.engine.formula.maths import total
from gas.tags import GameplayTagContainer

if TYPE_CHECKING:
    from gas.engine.effects.active_effect import ActiveEffect
    from gas.engine.effects.rules import EffectRule

Channel = tuple[Any, ...]
"""`(effect, amount, effect, amount, ...)`, oldest first. It is replaced, never written."""

Override = tuple[float, int, float]  # priority, rank among equal priorities, value
Share = tuple[int, str, float | Override]  # the modifier's position in its effect, channel, amount

OVERRIDE: Final = "override"  # its amounts are each an `Override`
FOR_TAGS: Final = "for"  # its amounts are each a `Share` and then a tag query
STATS: Final = "*stats"  # the key of the channel that holds all modifiers of stats

_LONG: Final = 64  # items in a channel, at which they are packed away


class Placed(Protocol):
    """An effect in a channel, or the record of one that a despawned actor had."""

    @property
    def rule(self) -> EffectRule:
        ...


@frozen(eq=False)
class _Older:
    """Stands first in a long channel for its older effects. Its amount is theirs, reduced.

    Amounts are reduced from oldest to newest, so the result is the same to the last bit, and a
    new effect comes and goes without the old ones being copied or added up again.
    """

    age: int  # of the newest of them
    pairs: Channel


def strongest_override(overrides: Sequence[Override]) -> Override:
    """The highest priority, and on ties the one that was applied or restacked last."""
    return max(reversed(overrides), key=itemgetter(0, 1))


REDUCERS: Final[Mapping[str, Callable[[Channel], Any]]] = {
    "sum": total,
    "product": math.prod,
    "max": max,
    "min": min,
    OVERRIDE: strongest_override,
}


def entries(channel: Channel) -> Iterator[tuple[Placed, Any]]:
    """Each effect in a channel with its amount, oldest first."""
    parts = []
    while channel and isinstance(channel[0], _Older):
        parts.append(channel[2:])
        channel = channel[0].pairs
    for part in (channel, *reversed(parts)):
        yield from zip(part[::2], part[1::2], strict=True)


def placed_in(actor: Actor, attribute: AttributeRule) -> Iterator[tuple[str, Placed, Any]]:
    """Each amount in an attribute's channels, after the channel's name and the effect."""
    for channel, slot in attribute.slots.items():
        for effect, amount in entries(actor._cells[slot]):
            yield channel, effect, amount


@helper
def place(effect: Instance, key: str, pairs: Channel, refresh: bool, source: Actor) -> None:
    """Make `pairs` the effect's whole share of a channel, keeping the order of application."""
    actor = effect.owner
    if not actor._alive:
        return
    try:
        slot, attribute = actor._kind.channels[key]
    except KeyError:
        _place_nowhere(actor, key, refresh, source)
        return
    cells = actor._cells
    old = cells[slot]
    actor._kernel.log.append((cells, slot, old))
    if not old or (old[0] is effect and len(old) == 2):
        cells[slot] = pairs
    elif old[-2] is effect and old[-4] is not effect:
        cells[slot] = old[:-2] + pairs
    elif old[-2].age < effect.age and len(old) < _LONG:
        cells[slot] = old + pairs
    elif old[0] is effect and old[2] is not effect:
        cells[slot] = pairs + old[2:]
    else:
        cells[slot] = _spliced(old, effect, pairs, actor._kind.layout.reductions.get(key))
    if refresh:
        update = attribute.refresh
        update(actor, source, True)


def _place_nowhere(actor: Actor, key: str, refresh: bool, source: Actor) -> None:
    """A modifier waits while its holder lacks the attribute, or the attribute lacks the channel."""
    attribute = actor._kind.layout.attributes.get(key.partition(".")[0])
    if attribute and refresh:
        attribute.refresh(actor, source, True)


def _spliced(old: Channel, effect: Instance, pairs: Channel, reduction: str | None) -> Channel:
    part, newer = old, []
    while isinstance(part[0], _Older) and effect.age <= part[0].age:
        newer.append(part[2:])
        part = part[0].pairs
    start = end = 2 * bisect_left(range(0, len(part), 2), effect.age, key=lambda at: part[at].age)
    while end < len(part) and part[end] is effect:
        end += 2
    if part[start:end] == pairs:
        return old
    if start == len(part):
        newer.append(pairs)
    else:
        part = part[:start] + pairs + part[end:]
    if not newer:
        return part
    # All that follows the change must be reduced again, which is quickest in one piece.
    newest, *between = newer
    if between:
        part = tuple(chain(part, *reversed(between)))
    if reduction and len(part) > 2 and len(part) + len(newest) > _LONG:
        part = (_Older(part[-2].age, part), REDUCERS[reduction](part[1::2]))
    return part + newest


@helper
def place_for_tags(effect: Instance, key: str, pairs: Channel, source: Actor) -> None:
    """As `place`, for a share that changes how the attribute reads for tags, but not its value."""
    actor = effect.owner
    if key in actor._kind.channels:
        slot, attribute = actor._kind.channels[key]
        old = actor._cells[slot]
        place(effect, key, pairs, True, source)
        if actor._cells[slot] != old:
            notify(actor, attribute.name)


def rank_last(effect: ActiveEffect, ahead: int = 0) -> None:
    """Make a new effect's overrides the newest. Among equal ranks, the youngest effect wins."""
    others = (each.override_rank for each in effect.owner._effects if each is not effect)
    put(effect.owner._kernel.log, effect, "override_rank", max(others, default=0) + ahead)


def rank_restacked(effect: ActiveEffect) -> None:
    """Make an old effect's overrides the newest, because it has been applied again."""
    rank_last(effect, ahead=1)
    if effect.state == ACTIVE and effect.rule.place:
        effect.rule.place(effect)


@helper
def winning_override(pairs: Channel) -> float:
    return strongest_override(pairs[1::2])[-1]


@helper
def value_for(actor: Actor, name: str, tags: GameplayTagContainer, base: float | None) -> float:
    """An attribute as it reads for `tags`, perhaps worked out from another base."""
    attribute, cells = actor._kind.layout.attributes[name], actor._cells
    if FOR_TAGS in attribute.slots:
        for effect, (_, channel, amount, query) in entries(cells[attribute.slots[FOR_TAGS]]):
            if channel in attribute.slots and query.test(tags.has):
                cells = cells.copy() if cells is actor._cells else cells
                cells[attribute.slots[channel]] += (effect, amount)
    if base is None and cells is actor._cells:
        return actor._values[name]
    value = attribute.compute(actor, cells, attribute.base(actor) if base is None else base)
    low, high = attribute.bounds(actor)
    value = value if high is None else min(value, float(high))
    return value if low is None else max(value, float(low))


@helper
def watch(watcher: Instance, actor: Actor, key: str, feeds: str | None = None) -> Actor:
    """Note that a live formula reads `key` of `actor`, perhaps to work out `feeds`."""
    if not isinstance(actor, Actor):  # `has` and `alive` take other values too.
        return actor
    hooks = actor._hooks
    if feeds is None:
        if (key not in hooks or watcher not in hooks[key]) and watcher.state:
            watcher.link(actor, key)
    elif (
        feeds not in (fed := hooks[key].get(watcher, ()) if key in hooks else ()) and watcher.state
    ):
        watcher.link(actor, key, (*fed, feeds))
        if key in actor._values:
            refuse_cycle(watcher.owner, feeds)
    return actor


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
