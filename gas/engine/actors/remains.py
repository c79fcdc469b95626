"""What a despawned actor keeps of its effects, so that formulas read it as it last was."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from gas import limits
from gas.definitions import Modifier
from gas.engine.actors.actor import Actor
from gas.engine.attributes.bounds import note_maxima
from gas.engine.attributes.channels import FOR_TAGS, OVERRIDE, STATS, Placed, entries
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
    only: str | None = None
    stat: str | None = None  # This and `subject` find it again after a patch has moved it.
    subject: str | None = None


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


def _frozen_modifiers(actor: Actor) -> dict[object, list[FrozenModifier]]:
    """What is in the actor's channels, by effect."""
    modifiers: dict[object, list[FrozenModifier]] = {}
    keys: dict[str, bool] = {}
    for holder in actor._effects:
        keys.update(holder.rule.channels)
    for key in keys:
        if key not in actor._kind.channels:
            continue
        name, _, kept_in = key.partition(".")
        for effect, entry in entries(actor._cells[actor._kind.channels[key][0]]):
            is_share = key == STATS or kept_in == FOR_TAGS
            position, channel, amount = entry[:3] if is_share else (None, kept_in, entry)
            priority, rank, value = amount if channel == OVERRIDE else (0.0, 0, amount)
            attribute, only = (None, entry[3:]) if key == STATS else (name, ())
            frozen = FrozenModifier(attribute, channel, value, priority, rank, position, *only)
            if position is not None:
                written = _written(actor, effect.rule)[position]
                frozen = frozen._replace(stat=str(written.stat), subject=_subject(written))
            modifiers.setdefault(effect, []).append(frozen)
    return modifiers


def _written(actor: Actor, rule: EffectRule) -> Sequence[Modifier]:
    return actor._kernel.rules.pack.effects[rule.name].modifiers


def _subject(written: Modifier) -> str:
    return str(written.of if written.for_ is None else written.for_)


def remains_of(actor: Actor) -> tuple[FrozenEffect, ...]:
    """The record of a living actor's effects as they stand."""
    modifiers, remains = None, []
    for effect in actor._effects:
        rule, numbers = effect.rule, effect.vars
        placed: tuple[FrozenModifier, ...] = ()
        if rule.channels:
            modifiers = _frozen_modifiers(actor) if modifiers is None else modifiers
            placed = tuple(modifiers.get(effect, ()))
        # With despawned sources, a plague would keep every actor that it had passed through.
        source = effect.source if effect.source._alive else None
        if numbers:
            numbers = {name: float(v) for name, v in numbers.items() if isinstance(v, float | int)}
        left = limits.SECONDS if effect.ends is None else min(effect.remaining(), limits.SECONDS)
        state, stacks, level = effect.state, effect.stacks, effect.level
        remains.append(FrozenEffect(rule, source, state, stacks, level, numbers, left, placed))
    return tuple(remains)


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


def frozen_shares(actor: Actor) -> Iterator[tuple[Placed, Any]]:
    """Its modifiers of stats. Its cells may be stale, since a reload reaches only some actors."""
    defined = actor._kernel.rules.effects
    for effect in (each for each in actor._remains if each.rule.name in defined):
        for modifier in effect.modifiers:
            if modifier.attribute is None and (thawed := _thawed(actor, effect, modifier)):
                yield effect, thawed[1]


def _thawed(
    actor: Actor, effect: FrozenEffect, modifier: FrozenModifier
) -> tuple[str, object] | None:
    """A channel's key and the amount for it, or None if the modifier has been patched away."""
    name, channel, value, priority, rank, position, only, *_ = modifier
    amount = (priority, rank, value) if channel == OVERRIDE else value
    if position is None:
        return None if channel == FOR_TAGS else (f"{name}.{channel}", amount)
    listed = _written(actor, effect.rule)
    if (position := _position_now(modifier, effect, listed)) is None:
        return None
    written = listed[position]
    if written.for_ is None:
        return STATS, (position, channel, amount, *filter(None, [only]))
    query = written.for_ if isinstance(written.for_, TagQuery) else TagQuery(all=written.for_)
    return f"{name}.{FOR_TAGS}", (position, channel, amount, query)


def _position_now(
    modifier: FrozenModifier, effect: FrozenEffect, listed: Sequence[Modifier]
) -> int | None:
    """Where a modifier is among its effect's, which a patch may have added to or reordered."""
    alike = {
        position: (str(each.stat), _subject(each))
        for position, each in enumerate(listed)
        if each.attribute == modifier.attribute
        and modifier.channel in each.amounts
        and (each.attribute is None) == (each.for_ is None)
        and _family(each.stat) == _family(modifier.stat)
    }
    same = [at for at, names in alike.items() if names == (modifier.stat, modifier.subject)]
    if same:
        return modifier.position if modifier.position in same else same[0]
    # What it names may have been renamed, unless another modifier has simply moved into its place.
    others = {(each.stat, each.subject) for each in effect.modifiers}
    is_renamed = modifier.position in alike and alike[modifier.position] not in others
    return modifier.position if is_renamed else None


def _family(stat: object) -> str:
    """`cost.Mana` becomes `cost.Ether` when the attribute is renamed."""
    return str(stat).partition(".")[0]
