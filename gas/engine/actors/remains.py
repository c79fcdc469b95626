"""What a despawned actor keeps of its effects, so that formulas read it as it last was."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from gas import limits
from gas.engine.actors.actor import Actor
from gas.engine.attributes.bounds import note_maxima
from gas.engine.attributes.channels import FOR_TAGS, OVERRIDE, Override, Placed, entries
from gas.engine.attributes.stats import STATS
from gas.engine.core.fields import AttributeName, Count, Stacks
from gas.engine.core.rules import Picker
from gas.tags import TagQuery

if TYPE_CHECKING:
    from gas.engine.effects.rules import EffectRule


class FrozenModifier(NamedTuple):
    attribute: AttributeName | None  # None for a modifier of abilities and effects
    channel: str
    amount: float
    priority: float = 0.0
    rank: Count = 0
    position: Count | None = None  # in its effect's `modifiers`, if it has `for` or `of`


class FrozenEffect(NamedTuple):
    """An effect as it was when its holder despawned. Queries read it as they do a running one."""

    rule: EffectRule
    source: Actor | None  # None if that had already despawned
    state: Count
    stacks: Stacks
    level: float
    vars: dict[str, float]
    left: float
    modifiers: tuple[FrozenModifier, ...]

    def remaining(self) -> float:
        return self.left


def _frozen(
    attribute: str | None, position: int | None, channel: str, amount: float | Override
) -> FrozenModifier:
    priority, rank, value = amount if isinstance(amount, tuple) else (0.0, 0, amount)
    return FrozenModifier(attribute, channel, float(value), float(priority), rank, position)


def _modifiers(actor: Actor) -> Iterator[tuple[Placed, FrozenModifier]]:
    keys = dict.fromkeys(key for effect in actor._effects for key, _ in effect.rule.channels)
    for key in filter(actor._kind.channels.__contains__, keys):
        slot, attribute = actor._kind.channels[key]
        channel = key.partition(".")[2]
        for effect, amount in entries(actor._cells[slot]):
            if key == STATS:
                yield effect, _frozen(None, *amount)
            elif channel == FOR_TAGS:
                yield effect, _frozen(attribute.name, *amount[:3])
            else:
                yield effect, _frozen(attribute.name, None, channel, amount)


def remains_of(actor: Actor) -> tuple[FrozenEffect, ...]:
    """The record of a living actor's effects as they stand."""
    modifiers: dict[object, list[FrozenModifier]] = {effect: [] for effect in actor._effects}
    for placed, modifier in _modifiers(actor):
        modifiers.setdefault(placed, []).append(modifier)
    return tuple(
        FrozenEffect(
            effect.rule,
            # Or a plague would keep a chain of every actor that it had ever passed through.
            effect.source if effect.source._alive else None,
            effect.state,
            effect.stacks,
            float(effect.level),
            {name: float(v) for name, v in effect.vars.items() if isinstance(v, float | int)},
            min(effect.remaining(), limits.SECONDS),
            tuple(modifiers[effect]),
        )
        for effect in actor._effects
    )


def frozen_effects(actor: Actor, picker: Picker, source: Actor | None) -> Sequence[FrozenEffect]:
    """The picked effects that a despawned actor had, oldest first."""
    actor._kernel.spend_on_crowd(len(actor._remains))
    return [
        effect
        for effect in actor._remains
        if picker.picks(effect.rule) and (source is None or effect.source is source)
    ]


def restore_cells(actor: Actor) -> None:
    """Work out the cells that a save leaves out. Call it once, when all else has been loaded."""
    if actor._alive:
        note_maxima(actor)
    shares: dict[str, list[object]] = {}
    for effect in actor._remains:
        for modifier in effect.modifiers:
            if thawed := _thawed(actor, effect, modifier):
                shares.setdefault(thawed[0], []).extend((effect, thawed[1]))
    for key in shares.keys() & actor._kind.channels.keys():
        slot = actor._kind.channels[key][0]
        actor._kernel.log.append((actor._cells, slot, actor._cells[slot]))
        actor._cells[slot] = tuple(shares[key])


def _thawed(
    actor: Actor, effect: FrozenEffect, modifier: FrozenModifier
) -> tuple[str, object] | None:
    """A channel's key and the amount for it, or None if the modifier has been patched away."""
    name, channel, value, priority, rank, position = modifier
    amount = (priority, rank, value) if channel == OVERRIDE else value
    if position is None:
        return None if channel == FOR_TAGS else (f"{name}.{channel}", amount)
    listed = actor._kernel.rules.pack.effects[effect.rule.name].modifiers
    if position >= len(listed) or listed[position].attribute != name:
        return None
    written = listed[position]
    if channel not in written.amounts or (name is None) != (written.for_ is None):
        return None
    if written.for_ is None:
        return STATS, (position, channel, amount)
    query = written.for_ if isinstance(written.for_, TagQuery) else TagQuery(all=written.for_)
    return f"{name}.{FOR_TAGS}", (position, channel, amount, query)
