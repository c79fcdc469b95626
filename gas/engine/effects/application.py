"""The stages of applying an effect, which each effect's generated code picks from."""

from __future__ import annotations

from gas import limits
from gas.engine.actors.actor import Actor
from gas.engine.attributes.channels import rank_last
from gas.engine.attributes.stats import modify
from gas.engine.core.active_rule import NOBODY
from gas.engine.core.fields import Values
from gas.engine.core.helpers import helper
from gas.engine.core.instance import ACTIVE, EXPIRY, IMMUNITIES, INHIBITED, hooked, notify
from gas.engine.core.journal import EMPTY
from gas.engine.core.results import Reason, Refusal
from gas.engine.effects import auras, effect_list, ranking
from gas.engine.effects.active_effect import ActiveEffect, Slot
from gas.engine.effects.periodic import PeriodicEffect
from gas.engine.effects.rules import EffectRule
from gas.engine.events.emitting import announce
from gas.engine.formula.changes import EFFECTS_CHANGE
from gas.engine.listeners.records import REFUSALS, EffectChange, Refused
from gas.errors import GasError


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
def start(
    rule: EffectRule,
    owner: Actor,
    source: Actor,
    level: float,
    values: Values,
    duration: int | None,
    stacks: int,
    slot: Slot | None,
) -> ActiveEffect:
    """Put a new instance on `owner`. It has passed every check."""
    kernel, others = owner._kernel, owner._effects
    count = len(others)
    if count >= limits.ACTOR_EFFECTS:
        raise GasError(f"{owner} already has {limits.ACTOR_EFFECTS:,} effects, which is the limit")
    effect = ActiveEffect() if rule.periodic is None else rule.periodic()
    effect.rule = rule
    effect.source = source
    effect.level = level
    effect.vars = values
    effect.stacks = stacks
    effect.slot = slot
    effect.bound = effect.bind_order = effect.ready = EMPTY
    effect.binders = effect.stack_ends = ()
    effect.pace = effect.aura = None
    effect.override_rank = effect.binds = 0
    effect.ability, effect.caster = kernel.causes.cast
    effect.duration = duration
    effect.begin(owner)
    now = kernel.now if rule.clock is None and owner._clock is None else effect.clock_reading()
    effect.started = now
    effect.ends = ends = None if duration is None else now + duration
    if count < effect_list.FEW and type(others) is tuple:
        kernel.log.append((owner, "_effects", others))
        owner._effects = others + (effect,)
    else:
        effect_list.add_to_many(owner, effect)
    if owner._subscribed_topics:
        effect.report("applied")
    if owner._hooks:
        notify(owner, EFFECTS_CHANGE)
    if not rule.plain:
        _start_features(effect)
        return effect
    if ends is not None:
        effect.arm(rule.clock, ends, EXPIRY)
    if rule.place is not None:
        rule.place(effect)
    return effect


def _start_features(effect: ActiveEffect) -> None:
    rule = effect.rule
    if isinstance(effect, PeriodicEffect):
        effect.begin_ticking()
    elif rule.source_clock:
        effect.reschedule()
    elif effect.ends is not None:
        effect.arm(rule.clock, effect.ends, EXPIRY)
    if rule.stacking and rule.stacking.expire == "each":
        effect.time_each_stack()
    if rule.ranks_overrides:
        rank_last(effect)
    if rule.aura:
        auras.fit_to_rule(effect)
    if rule.hooks_up:
        effect.hook_up()
    if not rule.live:
        effect.hold(True)
        return
    if rule.rate:
        effect.set_rate(rule.rate(effect))
    # Reading it starts the watch. It holds already only if a `before` trigger made it.
    if effect.must_end():
        effect.owner._kernel.woken.append(effect.wake)
    if not (ranking.enter(effect) if rule.strength else effect.is_able()):
        effect.state = INHIBITED
        effect.report("inhibited")
        return
    effect.hold(True)
    if rule.strength:
        ranking.displace(effect)
    if rule.aura:
        auras.match_now(effect)


@helper
def tick_at_once(effect: ActiveEffect) -> None:
    assert isinstance(effect, PeriodicEffect)
    if effect.state == ACTIVE:
        effect.owner._kernel.react()
    effect.tick_now()
