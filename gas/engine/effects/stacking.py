"""Further applications that join a standing instance."""

from __future__ import annotations

from collections.abc import Sequence

from gas.engine.actors.actor import Actor
from gas.engine.attributes.channels import rank_restacked
from gas.engine.core.active_rule import ActiveRule
from gas.engine.core.fields import Values
from gas.engine.core.helpers import helper
from gas.engine.core.journal import put
from gas.engine.core.results import Reason, Refusal
from gas.engine.core.values import stack_count
from gas.engine.effects.active_effect import ActiveEffect, Slot
from gas.engine.effects.application import refuse, tick_at_once
from gas.engine.effects.effect_list import of_rule
from gas.engine.effects.periodic import PeriodicEffect
from gas.engine.effects.rules import EffectRule, StackRule
from gas.engine.time.flicks import SECOND, to_flicks


def _standing(
    rule: EffectRule, owner: Actor, source: Actor, level: float, values: Values
) -> ActiveEffect | None:
    """The instance that a further application would join."""
    held: Sequence[ActiveEffect] = owner._effects
    if type(held) is not tuple:
        held = of_rule(owner, rule)
    for effect in held:
        if effect.rule is rule and not effect.slot:
            parts = rule.stacking.by if rule.stacking else ()
            if not parts or _shares(effect, parts, source, level, values):
                return effect
    return None


def _shares(
    effect: ActiveEffect, parts: tuple[str, ...], source: Actor, level: float, values: Values
) -> bool:
    for part in parts:
        if part == "source":
            same = effect.source is source
        elif part == "level":
            same = effect.level == level
        else:
            same = effect.vars[part] == values[part]
        if not same:
            return False
    return True


@helper
def start_or_stack(
    rule: EffectRule,
    owner: Actor,
    source: Actor,
    level: float,
    values: Values,
    duration: int | None,
    stacks: int,
    slot: Slot | None,
) -> ActiveEffect | Refusal:
    stacking = rule.stacking
    assert stacking
    effect = None if slot else _standing(rule, owner, source, level, values)
    limit = stacking.fixed_limit or stack_count(stacking.limit(owner, source, level, values)) or 1
    if effect is None:
        effect = rule.start(owner, source, level, values, duration, min(stacks, limit), slot)
        if rule.tick_on_apply:
            tick_at_once(effect)
        return effect
    if stacking.accepts and not stacking.accepts(effect, source, level, values):
        return refuse(rule, owner, source, Reason("if", "the `if` of its `stacking` does not hold"))
    if effect.stacks >= limit:
        if stacking.on_overflow:
            stacking.on_overflow(effect, source)
        if stacking.overflow == "clear":
            effect.end("overflow")
        if stacking.overflow != "refresh" or not effect.state:
            full = Reason("overflow", f"already at {limit} stacks", {"limit": float(limit)})
            return refuse(rule, owner, source, full)
    sender = source
    if stacking.merge:
        source, level, values = stacking.merge(effect, source, level, values)
    cast = owner._kernel.causes.cast
    if source is sender and (cast[0] is not effect.ability or cast[1] is not effect.caster):
        log = owner._kernel.log
        log += (effect, "ability", effect.ability), (effect, "caster", effect.caster)
        effect.ability, effect.caster = cast
    if source is not effect.source or level != effect.level or values is not effect.vars:
        _take_over(effect, source, level, values)
    total = effect.stacks + stacks
    total = total if total < limit else limit
    if duration is not None:
        _refresh(effect, stacking, duration, stacks, total)
    if stacking.reset_period and isinstance(effect, PeriodicEffect):
        effect.start_period(effect.reading())
    effect.set_stacks(total)
    if rule.ranks_overrides and effect.state:
        rank_restacked(effect)
    if stacking.tick:
        tick_at_once(effect)
    return effect


def _take_over(effect: ActiveEffect, source: Actor, level: float, values: Values) -> None:
    moved = source is not effect.source
    if moved:
        effect.set_source(source)
    if effect.rule.live and (moved or values != effect.vars):
        effect.forget_watches()
    if level != effect.level:
        effect.put_level(level)
    put(effect.owner._kernel.log, effect, "vars", values)


def _refresh(
    effect: ActiveEffect, stacking: StackRule, duration: int, added: int, total: int
) -> None:
    if stacking.refresh is not None:
        duration = to_flicks(stacking.refresh(effect, duration / SECOND, effect.remaining()))
    if stacking.expire != "each":
        effect.count_down(duration if duration > 0 else 0)
        return
    put(effect.owner._kernel.log, effect, "duration", max(duration, effect.duration or 0))
    effect.set_stack_ends([*effect.stack_ends, (effect.reading() + duration, added)], total)


@helper
def apply_bound(
    parent: ActiveRule,
    rule: EffectRule,
    owner: Actor,
    source: Actor,
    level: float,
    given: Values,
    stacks: int,
) -> object:
    """Apply an effect so that the stacks it adds end with `parent`."""
    before = {each: each.stacks for each in of_rule(owner, rule)} if rule.stacking else {}
    result = rule.apply(owner, source, level, given, stacks)
    if isinstance(result, ActiveEffect) and result.state:
        parent.bind(result, max(result.stacks - before.get(result, 0), 0))
    return result
