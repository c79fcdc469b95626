"""Swapping the rules of a running world: save it, fit the save, and decode that in place."""

from __future__ import annotations

from typing import Protocol

from gas.actions.buffer import Press
from gas.loading import Content
from gas.runtime.abilities import Run
from gas.runtime.effects import ActiveEffect
from gas.runtime.instance import Instance
from gas.runtime.journal import ABSENT, put, put_entry
from gas.runtime.kernel import Kernel
from gas.runtime.owned_tags import Counts
from gas.runtime.records import ABILITIES, AbilityChange
from gas.state import saves
from gas.state.adjustments import MISSING, Adjustment, missing_error
from gas.state.decode import Decoder, NewActor
from gas.state.encode import Encoder, instances_of
from gas.state.settle import settle_apart


class Ruled(Protocol):
    _sim: Kernel
    _content: Content
    _adjustments: tuple[Adjustment, ...]


def reload(world: Ruled, content: Content, new_actor: NewActor) -> None:
    """One operation, in which the change of rules is journalled like the rest."""
    sim, encoder = world._sim, Encoder()
    data = saves.encode_save(sim, world._content, encoder)
    fitted = saves.fit(data, content)
    adjustments = fitted.adjustments() if fitted else ()
    if kinds := [each for each in adjustments if each.kind == "actor"]:
        raise missing_error(kinds, "the world", "despawn those actors first")
    if fitted and fitted.dropped:
        _end_under_old_rules(sim, fitted.dropped)
        encoder = Encoder()
        data = saves.encode_save(sim, world._content, encoder)
        fitted = saves.fit(data, content)
        assert fitted
        noted = {(each.kind, each.name) for each in adjustments}
        adjustments += tuple(e for e in fitted.adjustments() if (e.kind, e.name) not in noted)
    _tell_of_lost_abilities(sim, adjustments)
    no_counts = Counts(content._rules.tags)
    put(sim.log, world, "_content", content)
    put(sim.log, world, "_adjustments", adjustments)
    put(sim.log, sim, "rules", content._rules)
    if fitted:
        earlier = {old: fitted.redirected(new) for old, new in sim.redirects.items()}
        put(sim.log, sim, "redirects", earlier | fitted.redirects)
    put(sim.log, sim, "no_counts", no_counts)
    put(sim.log, sim, "no_tag_lookup", no_counts.__getitem__)
    known = {actor.id: actor for actor in encoder.mentioned}
    saves.write(Decoder(sim, new_actor, known), data, fitted)


def _tell_of_lost_abilities(sim: Kernel, adjustments: tuple[Adjustment, ...]) -> None:
    for lost in adjustments:
        if (lost.kind, lost.outcome) == ("ability", MISSING):
            for actor in filter(None, map(sim.actors.get, lost.actors)):
                if actor._heard & ABILITIES and lost.name in actor._abilities:
                    sim.notices.append(AbilityChange(sim.seconds, actor, "revoked", lost.name))


def _end_under_old_rules(sim: Kernel, dropped: list[tuple[int, int]]) -> None:
    """So that each runs its `on_end` and is heard to end. An `on_end` that fails is skipped."""
    owners = [sim.actors[owner] for owner in dict.fromkeys(owner for owner, _ in dropped)]
    running = {(actor.id, each.id): each for actor in owners for each in instances_of(actor)}
    for key in dropped:
        sim.steps = 0
        try:
            sim.operate(_end, running[key])
        except Exception:
            sim.muted = True
            try:
                sim.operate(_end, running[key])
            finally:
                sim.muted = False
    settle_apart(sim)


def _end(instance: Instance) -> None:
    owner = instance.owner
    if isinstance(instance, Press) and instance.state:
        instance.finish("flushed")
    elif isinstance(instance, ActiveEffect):
        instance.end("removed")
    elif isinstance(instance, Run):
        # Or a passive would start again under the rules that are going.
        if standby := owner._standby.get(instance.rule.name):
            standby.retire()
            put_entry(owner._sim.log, owner, "_standby", instance.rule.name, ABSENT)
        instance.end("cancelled")
