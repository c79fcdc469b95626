"""The stages of applying an effect, which each effect's generated code picks from."""

from __future__ import annotations

from gas.engine.actors.actor import Actor
from gas.engine.attributes.stats import modify
from gas.engine.core.active_rule import NOBODY
from gas.engine.core.helpers import helper
from gas.engine.core.instance import ACTIVE, IMMUNITIES, hooked
from gas.engine.core.results import Reason, Refusal
from gas.engine.effects.active_effect import ActiveEffect
from gas.engine.effects.periodic import PeriodicEffect
from gas.engine.effects.rules import EffectRule
from gas.engine.events.emitting import announce
from gas.engine.listeners.records import REFUSALS, EffectChange, Refused


@helper
def refuse(rule: EffectRule, owner: Actor, source: Actor, *reasons: Reason) -> Refusal:
    if owner._alive:
        kernel = owner._kernel
        if owner._subscribed_topics & REFUSALS:
            kernel.notices.append(
                Refused(kernel.seconds, owner, "effect", rule.name, source, reasons)
            )
        if rule.refused:
            announce(rule.refused, owner, source, {"effect": rule.name, "reason": reasons[0].kind})
    return Refusal(rule.name, reasons)


@helper
def immunity(rule: EffectRule, owner: Actor, source: Actor) -> Reason | None:
    for guard in hooked(owner, IMMUNITIES):
        if guard.state == ACTIVE and guard.rule.immune_to(guard, rule, source, NOBODY):
            name = guard.rule.name
            return Reason("immune", f"{name} makes {owner} immune", {"by": name})
    return None


@helper
def report_instant(rule: EffectRule, owner: Actor, source: Actor, stacks: int) -> None:
    kernel = owner._kernel
    kernel.notices.append(
        EffectChange(kernel.seconds, owner, "applied", rule.name, source, None, stacks)
    )


@helper
def own_level(rule: EffectRule, source: Actor, level: float) -> float:
    """A level that is not inherited, with the source's modifiers."""
    return modify(source, rule.level_stat, level) if rule.level_stat else level


@helper
def tick_at_once(effect: ActiveEffect) -> None:
    assert isinstance(effect, PeriodicEffect)
    if effect.state == ACTIVE:
        effect.owner._kernel.react()
    effect.tick_now()
