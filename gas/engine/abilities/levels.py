"""Reading an actor's grants: their order, their levels, and which of them effects lend.

`actor._abilities` lists the level of each grant: first those that active effects lend, then the
actor's own, oldest first.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from gas.engine.abilities.rules import AbilityRule
from gas.engine.actors.actor import Actor
from gas.engine.attributes.stats import modify
from gas.engine.core.helpers import helper
from gas.engine.core.instance import ACTIVE, INHIBITED, hooked

if TYPE_CHECKING:
    from gas.engine.effects.active_effect import ActiveEffect


def lenders_key(rule: AbilityRule) -> str:
    """The hook key of the effects that grant an ability, whether active or inhibited."""
    return f"*lends {rule.name}"


def granted_in_order(actor: Actor) -> list[str]:
    """The actor's abilities: those of its definition as listed, then the rest as they came."""
    granted, order = actor._abilities, actor._grant_order
    if granted is actor._kind.abilities:
        return list(granted)
    names = dict.fromkeys([*actor._kind.abilities, *sorted(granted)])
    return sorted((name for name in names if name in granted), key=lambda it: order.get(it, 0))


@helper
def level_of(actor: Actor, rule: AbilityRule, level: float | None = None) -> float:
    """The level of a run that starts now. `level` stands in for the highest grant's."""
    if level is None:
        levels = actor._abilities.get(rule.name, (1.0,))
        level = levels[0] if len(levels) == 1 else max(levels)
    return modify(actor, rule.level_stat, level) if rule.level_stat else level


@helper
def base_level(actor: Actor, rule: AbilityRule) -> float:
    """The level that the actor has learned, without loans or modifiers. 0 if it has not."""
    return max(_without(actor, rule, lent_levels(actor, rule, kept=False)), default=0.0)


def lent_levels(actor: Actor, rule: AbilityRule, kept: bool = True) -> list[float]:
    """The grants that active effects hold. `kept` includes those that will outlast the effect."""
    return [
        level
        for effect in (hooked(actor, lenders_key(rule)) if actor._alive else actor._remains)
        if effect.state == ACTIVE
        for ability, level, on_revoke in effect.rule.loans(effect.level)
        if ability is rule and (kept or on_revoke != "keep")
    ]


def own_levels(actor: Actor, rule: AbilityRule) -> list[float]:
    """The grants that no effect holds, oldest first."""
    may_be_lent = not actor._alive or (actor._hooks and lenders_key(rule) in actor._hooks)
    return _without(actor, rule, lent_levels(actor, rule) if may_be_lent else [])


def _without(actor: Actor, rule: AbilityRule, lent: list[float]) -> list[float]:
    levels = list(actor._abilities.get(rule.name, ()))
    for level in lent:
        if level in levels:
            levels.remove(level)
    return levels


def suppressed_lender(actor: Actor, rule: AbilityRule) -> ActiveEffect | None:
    """An inhibited effect that would grant the ability, if the actor lacks it."""
    lenders = () if rule.name in actor._abilities else hooked(actor, lenders_key(rule))
    return next((effect for effect in lenders if effect.state == INHIBITED), None)
