"""Rebuilding what the encoding leaves out: hooks, channels, the schedule and lasting cues."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from copy import copy
from functools import cache
from typing import Final

from attrs import evolve

from gas import limits
from gas.engine.abilities.activation import Run
from gas.engine.actors.actor import Actor
from gas.engine.actors.rules import ActorRule
from gas.engine.attributes.rules import AttributeRule
from gas.engine.core.active_rule import ActiveRule
from gas.engine.core.instance import ACTIVE, Instance, by_age
from gas.engine.core.journal import Log, put
from gas.engine.core.kernel import Kernel
from gas.engine.core.rules import Names
from gas.engine.effects.active_effect import ActiveEffect
from gas.engine.listeners.records import GameplayCue
from gas.state.instances import active_rules_of

Guard = AbstractContextManager[object]

_WITH_VARS: Final = (ActiveEffect, Run)


def _inert(kind: ActorRule) -> ActorRule:
    """A copy of a kind of actor, whose current values are never worked out again."""
    layout = copy(kind.layout)
    layout.attributes = Names("attribute")
    still = cache(_still)
    for name, attribute in kind.layout.attributes.items():
        layout.attributes[name] = still(attribute)
    channels = {key: (slot, still(each)) for key, (slot, each) in kind.channels.items()}
    return evolve(kind, layout=layout, channels=channels)


def _still(attribute: AttributeRule) -> AttributeRule:
    still = copy(attribute)
    still.refresh = lambda *_, **__: None
    return still


@contextmanager
def quietly(kernel: Kernel) -> Iterator[None]:
    """Whatever is done inside wakes nothing, and makes no timer fire before the next tick."""
    woken, unsettled, due_now = kernel.woken, kernel.unsettled, kernel.due_now
    kernel.woken, kernel.unsettled = [], {}
    try:
        yield
    finally:
        kernel.woken, kernel.unsettled, kernel.due_now = woken, unsettled, due_now


def rebuild(
    kernel: Kernel, actors: list[Actor], instances: Collection[Instance], guard: Guard
) -> None:
    """Hook up and schedule freshly decoded instances, and put their modifiers in place."""
    readers = {
        each: None
        for actor in actors
        for table in actor._hooks.values()
        for each in table
        if isinstance(each, ActiveEffect)
    }
    with_vars: list[ActiveEffect | Run] = []
    with quietly(kernel):
        for instance in instances:
            instance.hook_up()
            instance.reschedule()
            if isinstance(instance, ActiveEffect):
                readers[instance] = None
            if isinstance(instance, _WITH_VARS) and instance.rule.signature.optional:
                with_vars.append(instance)
        for holder in with_vars:
            with guard:
                _add_new_vars(holder)
        placed = [each for each in readers if each.state == ACTIVE and each.rule.place]
        _fill_channels(kernel.log, sorted(placed, key=by_age), guard)


def _add_new_vars(holder: ActiveEffect | Run) -> None:
    """Work out the vars that a patch has added to its definition."""
    if all(name in holder.vars for name in holder.rule.signature.optional):
        return
    if isinstance(holder, Run):
        assert holder.rule.prepare
        values = holder.rule.prepare(holder, holder.vars)
    else:
        assert holder.rule.prepare
        about = holder.owner, holder.source, holder.level
        values = holder.rule.prepare(*about, holder.vars, holder.stacks)
    put(holder.owner._kernel.log, holder, "vars", holder.vars | values)


def _fill_channels(log: Log, effects: list[ActiveEffect], guard: Guard) -> None:
    """Current values stand still meanwhile, so no formula sees a half-filled channel's result."""
    kinds = {effect.owner: effect.owner._kind for effect in effects}
    inert: dict[ActorRule, ActorRule] = {}
    for actor, kind in kinds.items():
        if kind not in inert:
            inert[kind] = _inert(kind)
        actor._kind = inert[kind]
        put(log, actor, "_cells", actor._cells.copy())
    copies = {id(actor._cells) for actor in kinds}
    try:
        # A read for tags looks into the channels themselves, so it can take another round.
        for _ in range(limits.NESTING):
            live = [effect for effect in effects if effect.rule.live]
            before = [actor._cells.copy() for actor in kinds] if live else None
            # Keeping each stage of a channel would take memory by the square of its length.
            for start in range(0, len(effects), 64):
                written = len(log)
                _place_each(effects[start : start + 64], guard)
                log[written:] = [each for each in log[written:] if id(each[0]) not in copies]
            if not live or before == [actor._cells for actor in kinds]:
                break
            effects = live
    finally:
        for actor, kind in kinds.items():
            actor._kind = kind


def _place_each(effects: list[ActiveEffect], guard: Guard) -> None:
    waiting = effects[::-1]
    while waiting:  # The guard is entered again only after it has let an error go.
        with guard:
            while waiting:
                effect = waiting.pop()
                assert effect.rule.place
                effect.rule.place(effect)


def keeping_results(instances: Iterable[Instance]) -> list[ActiveRule]:
    """Those that remember what their formulas last gave: a rank, or the magnitudes of cues."""
    return [
        each
        for each in instances
        if isinstance(each, ActiveRule)
        and (each.rule.live_cues or (isinstance(each, ActiveEffect) and each.rule.strength))
    ]


def watch_again(kernel: Kernel, instances: Iterable[Instance], guard: Guard) -> None:
    """Read their live conditions, so that they watch what those read, and act on none of them."""
    with quietly(kernel):
        for instance in instances:
            with guard:
                instance.read_conditions()


def _cued(actors: Iterable[Actor]) -> list[ActiveRule]:
    holders = (holder for actor in actors for holder in active_rules_of(actor))
    return [holder for holder in holders if holder.rule.cues]


def standing_cues(kernel: Kernel, actors: Iterable[Actor]) -> list[GameplayCue]:
    """The lasting cues of these actors, if anyone handles such cues."""
    holders = _cued(actors) if kernel.dispatcher.cues.lasting else []
    return [cue for holder in holders for cue in holder.standing_cues()]


def follow_cues(kernel: Kernel, before: list[GameplayCue], actors: list[Actor]) -> None:
    """Stop those of `before` that no longer stand, and start the actors' new ones."""
    player = kernel.dispatcher.cues
    if player.lasting:
        standing = {(cue.instance, cue.tag) for cue in standing_cues(kernel, actors)}
        for cue in before:
            if (cue.instance, cue.tag) not in standing:
                player.play(evolve(cue, phase="stop", time=kernel.seconds))
        player.reconcile(_cued(actors))
