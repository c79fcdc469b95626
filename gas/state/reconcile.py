"""Bringing migrated actors into line with their new rules, by the paths that any change takes."""

from __future__ import annotations

import logging
from collections import Counter
from collections.abc import Callable
from functools import partial

from gas.engine.abilities import grants
from gas.engine.abilities.activation import Run
from gas.engine.abilities.branches import Pause
from gas.engine.actors.actor import Actor
from gas.engine.actors.lifecycle import watch_formulas
from gas.engine.actors.owned_tags import shift_tags
from gas.engine.attributes.rules import AttributeRule
from gas.engine.core.instance import ACTIVE, CLOCK_FACTORS, Instance, by_age
from gas.engine.core.kernel import Job, Kernel
from gas.engine.effects.active_effect import ActiveEffect
from gas.engine.time import clock_rates
from gas.state import unchanged_vars
from gas.state.decode import Decoder
from gas.state.instances import active_rules_of, instances_of
from gas.state.migrate import Migrator
from gas.state.migrate_instances import starts_by_itself

logger = logging.getLogger("gas")


def reconcile(decoder: Decoder, migrated: Migrator) -> None:
    """The decoder has written `migrated.state`, with tag counts and values as they were."""
    kernel, offset = decoder.kernel, decoder.id_offset
    living = [actor for actor in decoder.actors if actor._alive]

    def decoded(owner: int, instance_id: int) -> Instance | None:
        return decoder.instances.get((owner + offset, instance_id))

    surplus = [_surplus_tags(actor) for actor in living]
    for actor in living:
        _add_watchers(actor)
    for key, restart in migrated.restarts.items():
        if isinstance(effect := decoded(*key), ActiveEffect):
            effect.restart_timers(*restart)
            effect.report("retimed")
    # What is gained comes first, so that what is both gained and lost does not flicker.
    for actor, counts in zip(living, surplus, strict=True):
        _shift_tags(actor, counts, gains=True)
    for actor, counts in zip(living, surplus, strict=True):
        _shift_tags(actor, counts, gains=False)
        for attribute in actor._kind.layout.attributes.values():
            attribute.refresh(actor, actor)
        if actor._clock or CLOCK_FACTORS in actor._hooks:
            clock_rates.retune(actor)
    for key in migrated.ending:
        end_or_skip_hooks(kernel, partial(end_instance, decoded(*key)))
    for effect in [each for actor in living for each in actor._effects]:
        if effect.state:
            effect.fit_to_rule()
    for owner, effect_id, names in migrated.noted.get("unchanged_vars", ()):
        if migrated.is_patch and isinstance(effect := decoded(owner, effect_id), ActiveEffect):
            kernel.woken.append(partial(unchanged_vars.refresh, effect, names, migrated))
    for owner, name, old, new in sorted(migrated.regrants, key=lambda each: each[3] is None):
        _regrant(decoder.actor(owner), name, old, new)
    for reference, stacks in migrated.unbound:
        if isinstance(effect := decoded(*reference), ActiveEffect):
            effect.unbind(stacks)
    for actor in living:
        kernel.woken += [partial(_trim_stacks, actor, migrated, offset), partial(_wake, actor)]
    settle_apart(kernel)
    for actor, plain in zip(decoder.actors, migrated.state["actors"], strict=True):
        if actor._alive:
            migrated.actor_id = plain["id"]
            _clamp_bases(actor, plain["bases"], migrated)
    settle_apart(kernel)


def end_instance(instance: Instance | None) -> None:
    if isinstance(instance, ActiveEffect):
        instance.end("removed")
    elif isinstance(instance, Run):
        instance.end("cancelled")


def end_or_skip_hooks(kernel: Kernel, end: Callable[[], None]) -> None:
    """End something with its hooks or, if one of those fails, without them."""
    kernel.steps = 0
    try:
        kernel.operate(end)
    except Exception as error:
        logger.warning("skipped the tasks that follow an ending, because they fail: %s", error)
        kernel.muted = True
        try:
            kernel.operate(end)
        finally:
            kernel.muted = False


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
    if actor._kind.layout.watched and not actor._watcher:
        watch_formulas(actor)
    for name in sorted(actor._abilities.keys() - actor._standby.keys()):
        if starts_by_itself(rule := actor._kernel.rules.abilities[name]):
            grants.stand_by(actor, rule)


def _regrant(actor: Actor, name: str, old: float | None, new: float | None) -> None:
    """A grant that the game has since revoked, or set to a level of its own, is left alone."""
    rule = actor._kernel.rules.abilities[name]
    if actor._alive and (old is None or old in actor._abilities.get(name, ())):
        if new is not None:
            grants.grant(actor, rule, new)
        if old is not None:
            grants.revoke(actor, rule, old)


def _wake(actor: Actor) -> None:
    for instance in sorted(instances_of(actor), key=by_age):
        if instance.state and not isinstance(instance, Pause):  # A run wakes its own.
            instance.wake()
    for run in actor._runs:
        if not run.branches:
            run.complete()


def _trim_stacks(actor: Actor, migrated: Migrator, offset: int) -> None:
    """A limit that can move in play is read only on applying, so it cuts nothing here."""
    for effect in actor._effects if migrated.is_patch else ():
        limit = effect.rule.stacking.fixed_limit if effect.rule.stacking else 1
        if limit and effect.stacks > limit and effect.state and not effect.slot:
            migrated.actor_id = actor.id - offset
            migrated.note("effect", effect.rule.name, "clamped", "its stack limit is lower")
            effect.set_stacks(limit)


def _inside(actor: Actor, attribute: AttributeRule, base: float) -> float:
    low, high = attribute.bounds(actor)
    base = base if high is None else min(base, high)
    return float(base if low is None else max(base, low))


def _clamp_bases(actor: Actor, saved: dict[str, float], migrated: Migrator) -> None:
    """A fixed bound is otherwise applied only when the base is written."""
    for name, attribute in actor._kind.layout.attributes.items():
        if attribute.writable:
            base = actor._cells[attribute.slot]
            if (inside := _inside(actor, attribute, base)) != base:
                actor._kernel.log.append((actor._cells, attribute.slot, base))
                actor._cells[attribute.slot] = inside
                attribute.refresh(actor, actor)
            was = saved.get(name, inside)
            if migrated.is_patch and was != inside and _inside(actor, attribute, was) != was:
                migrated.note("attribute", name, "clamped", "it was outside its new bounds")
