"""Matching the amounts in an actor's channels to the modifiers that were written."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence

from attrs import evolve

from gas._classes import frozen
from gas.definitions import Modifier
from gas.engine.actors.actor import Actor
from gas.engine.actors.remains import FrozenEffect
from gas.engine.attributes.channels import FOR_TAGS, OVERRIDE, Override, Placed, placed_in
from gas.engine.attributes.rules import AttributeRule
from gas.engine.attributes.stats import Stat, shares_of
from gas.engine.effects.active_effect import ActiveEffect
from gas.engine.formula.scope import ACTOR, ANY
from gas.engine.tooling import effects_of, kernel_of
from gas.explain.effects import EffectInstance, instance_of
from gas.explain.wording import Wording, condition_text, number
from gas.tags import GameplayTagContainer

Amount = float | Override


@frozen
class ModifierShare:
    """One modifier of one effect. It counts unless `off` says why not."""

    instance: EffectInstance
    channel: str
    written: float | str
    amount: float | None  # for all its stacks; None if it was not worked out
    priority: float = 0.0
    off: str | None = None
    rank: int = 0  # among overrides of equal priority the highest wins, and then the newest

    @property
    def effect(self) -> str:
        return self.instance.effect

    @property
    def source(self) -> Actor:
        return self.instance.source

    @property
    def stacks(self) -> int:
        return self.instance.stacks

    @property
    def slot(self) -> str | None:
        return self.instance.slot

    def row(self, say: Wording) -> tuple[str, str, str]:
        """Its channel, its amount and where it comes from, as the cells of a table."""
        notes = [self.instance.text(say)]
        if isinstance(self.written, str):
            notes.append(self.written)
        if self.priority:
            notes.append(f"priority {number(self.priority)}")
        if not self.off:
            return self.channel, say(self.amount), "; ".join(notes)
        amount = self.written if self.amount is None else self.amount
        shown = "off" if isinstance(amount, str) else f"({number(amount)})"
        return self.channel, shown, "; ".join([*notes, f"off: {self.off}"])


def _written(actor: Actor, effect: Placed) -> Iterator[tuple[int, Modifier, str]]:
    """Each of an effect's modifiers with its position, once for each channel that it names."""
    modifiers = kernel_of(actor).rules.pack.effects[effect.rule.name].modifiers
    for position, modifier in enumerate(modifiers):
        for channel in modifier.amounts:
            yield position, modifier, channel


def _aimed_at(
    attribute: AttributeRule, actor: Actor, effect: Placed
) -> list[tuple[int, Modifier, str, int]]:
    """As `_written`, for one attribute. Each adds how many from it on may have a plain amount."""
    written = [each for each in _written(actor, effect) if each[1].attribute == attribute.name]
    plain = [channel if modifier.for_ is None else None for _, modifier, channel in written]
    return [(*each, plain[index:].count(each[2])) for index, each in enumerate(written)]


def _instance(actor: Actor, effect: Placed) -> EffectInstance:
    if isinstance(effect, ActiveEffect):
        return instance_of(effect)
    assert isinstance(effect, FrozenEffect)
    about = (effect.source or actor, effect.stacks, effect.level, math.inf, effect.vars, None)
    return EffectInstance(effect.rule.name, *about)


def _share(
    actor: Actor, effect: Placed, modifier: Modifier, channel: str, amount: Amount | None
) -> ModifierShare:
    instance, written = _instance(actor, effect), modifier.amounts[channel]
    if amount is None:
        unmet = f"`if` does not hold: {condition_text(modifier.if_)}"
        return ModifierShare(instance, channel, written, None, off=instance.off or unmet)
    priority, rank, value = amount if isinstance(amount, tuple) else (0.0, 0, amount)
    return ModifierShare(instance, channel, written, float(value), float(priority), None, rank)


def _oldest_first(actor: Actor, placed: Sequence[Placed]) -> list[Placed]:
    """The actor's effects. Those of a despawned actor have ended, but its channels keep them."""
    effects = list({id(each): each for each in (*effects_of(actor), *placed)}.values())
    return sorted(effects, key=lambda each: getattr(each, "age", 0))


def stat_shares(actor: Actor, stat: Stat) -> list[ModifierShare]:
    """Every modifier that the actor has for a stat, oldest first."""
    placed = list(shares_of(actor, stat))
    amounts = {(id(effect), share[0], share[1]): share[2] for effect, share in placed}
    return [
        _share(actor, effect, modifier, channel, amounts.get((id(effect), position, channel)))
        for effect in _oldest_first(actor, [effect for effect, _ in placed])
        for position, modifier, channel in _written(actor, effect)
        if (effect.rule.name, position) in stat.modifiers
        and (modifier.only is None or (id(effect), position, channel) in amounts)
    ]


def shares(
    actor: Actor, attribute: AttributeRule, tags: GameplayTagContainer
) -> list[ModifierShare]:
    """Every modifier of an attribute, oldest first."""
    placed: list[Placed] = []
    plain: dict[tuple[int, str], list[Amount]] = {}
    for_tags: dict[tuple[int, int, str], tuple[Amount, bool]] = {}
    for channel, effect, entry in placed_in(actor, attribute):
        placed.append(effect)
        if channel == FOR_TAGS:
            position, channel, kept, query = entry
            for_tags[id(effect), position, channel] = kept, query.test(tags.has)
        else:
            plain.setdefault((id(effect), channel), []).append(entry)
    found, aimed = [], {}
    for effect in _oldest_first(actor, placed):
        if effect.rule not in aimed:
            aimed[effect.rule] = _aimed_at(attribute, actor, effect)
        for position, modifier, channel, claims in aimed[effect.rule]:
            off = None
            if modifier.for_ is not None:
                amount, matches = for_tags.get((id(effect), position, channel), (None, True))
                off = None if matches else f"only for {condition_text(modifier.for_)}"
            else:
                left = plain.get((id(effect), channel), [])
                counts = left and (len(left) == claims or _holds(effect, modifier))
                amount = left.pop(0) if counts else None
            if channel not in attribute.slots:
                off = f"{attribute.name} has no such channel here"
            share = _share(actor, effect, modifier, channel, amount)
            found.append(evolve(share, off=off) if off else share)
    return found


def _holds(effect: Placed, modifier: Modifier) -> bool:
    """Whether a modifier's `if` holds. The rules have it only inside a larger function."""
    if modifier.if_ is None or not isinstance(effect, ActiveEffect):
        return True
    kernel = kernel_of(effect.owner)
    actors = {"owner": effect.owner, "target": effect.owner, "source": effect.source}
    numbers = {"level": effect.level, "stacks": float(effect.stacks), **effect.vars}
    names = dict.fromkeys(numbers, ANY) | dict.fromkeys(actors, ACTOR)
    test = kernel.rules.compiler.compile(modifier.if_, names, listed_as="all")
    return bool(test.evaluate(kernel, effect.source, numbers | actors))


def mark_losers(
    modifiers: Sequence[ModifierShare], reductions: Mapping[str, str]
) -> tuple[ModifierShare, ...]:
    """Switch off those that an override, or a rival in a `max` or `min` channel, displaces."""
    marked = list(modifiers)
    counting = {index: each for index, each in enumerate(modifiers) if not each.off}
    overrides = [index for index, each in counting.items() if each.channel == OVERRIDE]
    contests = []
    if overrides:
        winner = max(overrides, key=lambda at: (counting[at].priority, counting[at].rank, at))
        contests.append((list(counting), winner, "overridden by"))
    for channel, reduction in reductions.items():
        rivals = [index for index, each in counting.items() if each.channel == channel]
        if rivals and not overrides and reduction in ("max", "min"):
            pick = max if reduction == "max" else min
            winner = pick(rivals, key=lambda index: counting[index].amount or 0.0)
            contests.append((rivals, winner, f"the {reduction} is that of"))
    for rivals, winner, wording in contests:
        for index in set(rivals) - {winner}:
            marked[index] = evolve(counting[index], off=f"{wording} {counting[winner].effect}")
    return tuple(marked)
