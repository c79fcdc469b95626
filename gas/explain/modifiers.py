"""Matching the amounts in an attribute's channels to the modifiers that were written."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from attrs import frozen

from gas.definitions import Modifier
from gas.engine.actors.actor import Actor
from gas.engine.attributes.channels import FOR_TAGS, OVERRIDE, entries
from gas.engine.attributes.rules import AttributeRule
from gas.engine.compiler.build import Build
from gas.engine.compiler.catalog import Catalog
from gas.engine.compiler.effects import effect_frame
from gas.engine.compiler.names import declare_lookups
from gas.engine.core.instance import by_age
from gas.engine.effects.active_effect import ActiveEffect
from gas.errors import GasError, Path
from gas.explain.effects import EffectInstance, instance_of
from gas.explain.wording import condition_text
from gas.tags import GameplayTagContainer


@frozen
class ModifierShare:
    """One modifier of one effect. It counts unless `off` says why not."""

    instance: EffectInstance
    channel: str
    written: float | str
    amount: float | None  # for all its stacks; None if it was not worked out
    priority: float = 0.0
    off: str | None = None

    @property
    def effect(self) -> str:
        return self.instance.effect

    @property
    def source(self) -> Actor:
        return self.instance.source

    @property
    def stacks(self) -> int:
        return self.instance.stacks


def shares(
    actor: Actor, attribute: AttributeRule, tags: GameplayTagContainer
) -> list[ModifierShare]:
    """Every modifier of an attribute, oldest first."""
    placed: dict[ActiveEffect, dict[str, list[Any]]] = {each: {} for each in actor._effects}
    for channel, slot in attribute.slots.items():
        for effect, amount in entries(actor._cells[slot]):
            # A despawned actor's effects have ended, but its channels are frozen.
            placed.setdefault(effect, {}).setdefault(channel, []).append(amount)
    return [
        share
        for effect in sorted(placed, key=by_age)
        for share in _shares_of(effect, attribute, placed[effect], tags)
    ]


def _shares_of(
    effect: ActiveEffect,
    attribute: AttributeRule,
    placed: dict[str, list[Any]],
    tags: GameplayTagContainer,
) -> Iterator[ModifierShare]:
    written: dict[str, list[tuple[Modifier, str]]] = {}
    for modifier in effect.owner._kernel.rules.pack.effects[effect.rule.name].modifiers:
        for channel in modifier.amounts if modifier.attribute == attribute.name else ():
            kept_in = channel if modifier.for_ is None else FOR_TAGS
            written.setdefault(kept_in, []).append((modifier, channel))
    for kept_in, modifiers in written.items():
        instance, amounts = instance_of(effect), placed.get(kept_in, [])
        only_some = len(amounts) < len(modifiers)
        for modifier, channel in modifiers:
            about = (instance, channel, modifier.amounts[channel])
            if amounts and (not only_some or _holds(effect, modifier)):
                yield ModifierShare(*about, *_unpacked(amounts.pop(0), modifier, channel, tags))
            elif channel not in attribute.slots:
                yield ModifierShare(*about, None, off=f"{attribute.name} has no such channel here")
            else:
                unmet = f"`if` does not hold: {condition_text(modifier.if_)}"
                yield ModifierShare(*about, None, off=instance.off or unmet)


def _unpacked(
    amount: Any, modifier: Modifier, channel: str, tags: GameplayTagContainer
) -> tuple[float, float, str | None]:
    """A channel's entry as its amount, its priority and why it does not count."""
    off = None
    if modifier.for_ is not None:
        _, _, amount, query = amount
        off = None if query.test(tags.has) else f"only for {condition_text(modifier.for_)}"
    priority, _, amount = amount if channel == OVERRIDE else (0.0, 0, amount)
    return float(amount), float(priority), off


class _Checked:
    """The reporter for content that has already loaded."""

    def report(self, path: Path, message: str, between_keys: bool = False) -> None:
        raise GasError(message)

    def place(self, path: Path) -> str:
        return "the content"


def _holds(effect: ActiveEffect, modifier: Modifier) -> bool:
    """Whether a modifier's `if` holds. The runtime has it only inside a larger function."""
    if modifier.if_ is None:
        return True
    rules = effect.owner._kernel.rules
    build = Build(rules.pack, Catalog(rules.pack, rules.tags, {}), _Checked())
    declare_lookups(build)
    frame = effect_frame(build, effect.rule, rules.pack.effects[effect.rule.name])
    w = frame.writer((*frame.path, "modifiers"))
    return bool(w.finish(w.condition((*frame.path, "modifiers"), modifier.if_))(effect))
