"""The stages of applying and removing effects, which each effect's generated code picks from."""

from __future__ import annotations

from typing import Any

from gas.engine.actors.actor import Actor
from gas.engine.core.active_rule import ActiveRule
from gas.engine.core.helpers import helper
from gas.engine.core.instance import ACTIVE, IMMUNITIES, hooked
from gas.engine.core.kernel import CROWD
from gas.engine.core.results import Reason, Refusal
from gas.engine.core.rules import Picker
from gas.engine.core.values import stack_count
from gas.engine.effects.active_effect import ActiveEffect, PeriodicEffect, start
from gas.engine.effects.rules import EffectRule
from gas.engine.events.emitting import announce
from gas.engine.listeners.records import REFUSALS, EffectChange, Refused
from gas.engine.time.clocks import reading
from gas.engine.time.flicks import SECOND, to_flicks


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
        if guard.state == ACTIVE and guard.rule.immune_to(guard, rule, source):
            return Reason("immune", f"{guard.rule.name} makes {owner} immune")
    return None


@helper
def report_instant(rule: EffectRule, owner: Actor, source: Actor, stacks: int) -> None:
    kernel = owner._kernel
    kernel.notices.append(
        EffectChange(kernel.seconds, owner, "applied", rule.name, source, None, stacks)
    )


def standing_stack(rule: EffectRule, owner: Actor, source: Actor) -> ActiveEffect | None:
    """The instance that a further application would join."""
    if rule.stacking is not None:
        for effect in owner._effects:
            if effect.rule is rule and (not rule.stacking.by_source or effect.source is source):
                return effect
    return None


@helper
def start_or_stack(
    rule: EffectRule,
    owner: Actor,
    source: Actor,
    level: float,
    values: dict[str, Any],
    duration: int | None,
    stacks: int,
) -> ActiveEffect | Refusal:
    stacking, effect = rule.stacking, standing_stack(rule, owner, source)
    assert stacking
    limit = stacking.fixed_limit or stack_count(stacking.limit(owner, source, level, values)) or 1
    if effect is None:
        effect = start(
            rule, owner, source, level, values, duration, stacks if stacks < limit else limit
        )
        if rule.tick_on_apply:
            tick_at_once(effect)
        return effect
    if effect.stacks >= limit:
        if stacking.on_overflow:
            stacking.on_overflow(effect, source)
        if stacking.overflow == "clear":
            effect.end("overflow")
        if stacking.overflow != "refresh" or not effect.state:
            return refuse(rule, owner, source, Reason("overflow", f"already at {limit} stacks"))
    log = owner._kernel.log
    if rule.live and (source is not effect.source or values != effect.vars):
        effect.forget_watches()
    log += (effect, "source", effect.source), (effect, "vars", effect.vars)
    effect.source = source
    if level != effect.level:
        effect.set_level(level)
    effect.vars = values
    if duration is not None:
        if stacking.refresh is not None:
            duration = to_flicks(stacking.refresh(effect, duration / SECOND, effect.remaining()))
        effect.count_down(duration if duration > 0 else 0)
    restart = stacking.reset_period
    if restart and isinstance(effect, PeriodicEffect):
        effect.start_period(reading(owner, rule.clock))
    stacks += effect.stacks
    effect.set_stacks(stacks if stacks < limit else limit)
    if restart:
        tick_at_once(effect)
    return effect


@helper
def tick_at_once(effect: ActiveEffect) -> None:
    if effect.rule.tick_on_apply and isinstance(effect, PeriodicEffect):
        if effect.state == ACTIVE:
            effect.owner._kernel.react()
        effect.tick_now()


@helper
def apply_bound(
    parent: ActiveRule,
    rule: EffectRule,
    owner: Actor,
    source: Actor,
    level: float,
    given: dict[str, Any],
    stacks: int,
) -> object:
    """Apply an effect so that the stacks it adds end with `parent`."""
    standing = standing_stack(rule, owner, source)
    before = standing.stacks if standing else 0
    result = rule.apply(owner, source, level, given, stacks)
    if result and result.state:
        parent.bind(result, max(result.stacks - (before if result is standing else 0), 0))
    return result


@helper
def select(actor: Actor, picker: Picker, source: Actor | None = None) -> list[ActiveEffect]:
    """The picked effects on an actor, oldest first."""
    if len(actor._effects) > CROWD:
        actor._kernel.spend_on_crowd(len(actor._effects))
    return [
        effect
        for effect in actor._effects
        if picker.picks(effect.rule) and (source is None or effect.source is source)
    ]


@helper
def remove(effects: list[ActiveEffect], stacks: int | None, spared: object = None) -> int:
    """Remove effects whole, or only so many of their stacks. Returns the stacks taken."""
    taken = 0
    for effect in effects:
        if effect.state and effect is not spared:
            count = effect.stacks if stacks is None else min(effect.stacks, stacks - taken)
            effect.drop_stacks(count, "removed")
            taken += count
    return taken


def set_level(effect: ActiveEffect, level: float) -> None:
    effect.set_level(level)
    effect.set_stacks(effect.stacks)
