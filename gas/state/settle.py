"""Bringing fitted actors into line with their new rules, by the paths that any change takes."""

from __future__ import annotations

from collections import Counter
from functools import partial

from gas.engine.abilities import grants
from gas.engine.actors.actor import Actor
from gas.engine.actors.lifecycle import watch_formulas
from gas.engine.actors.owned_tags import shift_tags
from gas.engine.core.instance import ACTIVE, CLOCK_FACTORS, by_age
from gas.engine.core.kernel import Job, Kernel
from gas.engine.core.values import stack_count
from gas.engine.effects.active_effect import ActiveEffect
from gas.engine.time import clock_rates
from gas.state.decode import Decoder
from gas.state.encode import Plain, active_rules_of, formula_watcher
from gas.state.fit import Fitter, starts_by_itself


def settle(decoder: Decoder, fitted: Fitter) -> None:
    """The decoder has written `fitted.state`, with tag counts and current values as they were."""
    kernel, rules = decoder.kernel, decoder.rules
    living = [actor for actor in decoder.actors if actor._alive]
    surplus = [_surplus_tags(actor) for actor in living]
    for actor in living:
        _add_watchers(actor)
    # What is gained comes first, so that what is both gained and lost does not flicker.
    for actor, counts in zip(living, surplus, strict=True):
        _shift_tags(actor, counts, gains=True)
    for owner, plain in fitted.restarts:
        _restart(decoder, decoder.actor(owner), plain)
    for actor, counts in zip(living, surplus, strict=True):
        _shift_tags(actor, counts, gains=False)
        for attribute in actor._kind.layout.attributes.values():
            attribute.refresh(actor, actor)
        if actor._clock or CLOCK_FACTORS in actor._hooks:
            clock_rates.retune(actor)
    for owner, (name, level) in fitted.gains:
        grants.grant(decoder.actor(owner), rules.abilities[name], level)
    for owner, (name, level) in fitted.losses:
        grants.revoke(decoder.actor(owner), rules.abilities[name], level)
    for owner, effect_id, stacks in fitted.unbound:
        effect = decoder.instances.get((owner + decoder.id_offset, effect_id))
        if isinstance(effect, ActiveEffect):
            effect.drop_stacks(stacks, "unbound")
    kernel.woken += [partial(_wake, actor) for actor in living]
    settle_apart(kernel)
    kernel.woken += [partial(_clamp_bases, actor) for actor in living]
    settle_apart(kernel)


def settle_apart(kernel: Kernel) -> None:
    """Give each job that is due its own budget of steps, or a large world could never settle."""
    woken, kernel.woken = kernel.woken, []
    for job in woken:
        _run_apart(kernel, job)
    jobs, kernel.unsettled = kernel.unsettled, {}
    for job in jobs.values():
        _run_apart(kernel, job)
    kernel.steps = 0


def _run_apart(kernel: Kernel, job: Job) -> None:
    kernel.steps = 0
    job()
    kernel.react()


def _surplus_tags(actor: Actor) -> Counter[str]:
    """By how much each tag's count is above what the actor's rules now grant."""
    counts, lineage = Counter(dict(actor._counts)), actor._kernel.rules.tags.lineage
    for tag, count in actor._loose.items():
        counts.subtract(dict.fromkeys(lineage[tag], count))
    for holder in active_rules_of(actor):
        if holder.rule.grants and holder.state == ACTIVE:
            counts.subtract(holder.rule.grants)
    for cooldown in actor._cooldowns.values():
        if cooldown.spent >= cooldown.charges:
            counts.subtract(cooldown.rule.grants)
    return counts


def _shift_tags(actor: Actor, surplus: Counter[str], gains: bool) -> None:
    for tag, count in sorted(surplus.items()):
        if count and (count < 0) == gains:
            shift_tags(actor, (tag,), -count)


def _add_watchers(actor: Actor) -> None:
    if actor._kind.layout.watched and not formula_watcher(actor):
        watch_formulas(actor)
    for name in sorted(actor._abilities.keys() - actor._standby.keys()):
        if starts_by_itself(rule := actor._kernel.rules.abilities[name]):
            grants.stand_by(actor, rule)


def _restart(decoder: Decoder, owner: Actor, plain: Plain) -> None:
    rule, values = decoder.rules.effects[plain["name"]], decoder.values(plain["vars"])
    names = (*rule.signature.required, *rule.signature.optional)
    given = {name: values[name] for name in names if name in values}
    decoder.kernel.steps = 0
    rule.apply(owner, decoder.actor(plain["source"]), float(plain["level"]), given, plain["stacks"])


def _wake(actor: Actor) -> None:
    for effect in actor._effects:
        if effect.stacks > 1 and effect.state:
            _trim_stacks(effect)
    standing = (*actor._effects, *actor._runs, *actor._cooldowns.values(), *actor._standby.values())
    for instance in sorted(standing, key=by_age):
        instance.wake()
    if actor._buffer:
        actor._buffer.wake()
    for run in actor._runs:
        if not run.branches:
            run.complete()


def _trim_stacks(effect: ActiveEffect) -> None:
    stacking, limit = effect.rule.stacking, 1
    if stacking:
        limit = stack_count(stacking.limit(effect.owner, effect.source, effect.level, effect.vars))
    if effect.stacks > max(limit, 1):
        effect.set_stacks(max(limit, 1))


def _clamp_bases(actor: Actor) -> None:
    """A fixed bound is otherwise applied only when the base is written."""
    for attribute in actor._kind.layout.attributes.values():
        if attribute.writable:
            base, (low, high) = actor._cells[attribute.slot], attribute.bounds(actor)
            inside = base if high is None else min(base, high)
            inside = float(inside if low is None else max(inside, low))
            if inside != base:
                actor._kernel.log.append((actor._cells, attribute.slot, base))
                actor._cells[attribute.slot] = inside
                attribute.refresh(actor, actor)
