"""Swapping the rules of a running world: save it, fit the save, and decode that in place."""

from __future__ import annotations

from typing import Protocol

from gas.engine.abilities.activation import Run
from gas.engine.actions.buffer import Press
from gas.engine.actors.owned_tags import Counts
from gas.engine.core.instance import Instance
from gas.engine.core.journal import ABSENT, put, put_entry
from gas.engine.core.kernel import Kernel
from gas.engine.effects.active_effect import ActiveEffect
from gas.engine.listeners.records import ABILITIES, AbilityChange
from gas.loading import Content
from gas.state import saves
from gas.state.adjustments import MISSING, Adjustment, missing_error
from gas.state.decode import Decoder, NewActor
from gas.state.encode import Encoder, instances_of
from gas.state.settle import settle_apart


class Ruled(Protocol):
    _kernel: Kernel
    _content: Content
    _adjustments: tuple[Adjustment, ...]


def reload(world: Ruled, content: Content, new_actor: NewActor) -> None:
    """One operation, in which the change of rules is journalled like the rest."""
    kernel, encoder = world._kernel, Encoder()
    data = saves.encode_save(kernel, world._content, encoder)
    fitted = saves.fit(data, content)
    adjustments = fitted.adjustments() if fitted else ()
    if kinds := [each for each in adjustments if each.kind == "actor"]:
        raise missing_error(kinds, "the world", "despawn those actors first")
    if fitted and fitted.dropped:
        _end_under_old_rules(kernel, fitted.dropped)
        encoder = Encoder()
        data = saves.encode_save(kernel, world._content, encoder)
        fitted = saves.fit(data, content)
        assert fitted
        noted = {(each.kind, each.name) for each in adjustments}
        adjustments += tuple(e for e in fitted.adjustments() if (e.kind, e.name) not in noted)
    _tell_of_lost_abilities(kernel, adjustments)
    no_counts = Counts(content._rules.tags)
    put(kernel.log, world, "_content", content)
    put(kernel.log, world, "_adjustments", adjustments)
    put(kernel.log, kernel, "rules", content._rules)
    if fitted:
        earlier = {old: fitted.redirected(new) for old, new in kernel.redirects.items()}
        put(kernel.log, kernel, "redirects", earlier | fitted.redirects)
    put(kernel.log, kernel, "no_counts", no_counts)
    put(kernel.log, kernel, "no_tag_lookup", no_counts.__getitem__)
    known = {actor.id: actor for actor in encoder.mentioned}
    saves.write(Decoder(kernel, new_actor, known), data, fitted)


def _tell_of_lost_abilities(kernel: Kernel, adjustments: tuple[Adjustment, ...]) -> None:
    for lost in adjustments:
        if (lost.kind, lost.outcome) == ("ability", MISSING):
            for actor in filter(None, map(kernel.actors.get, lost.actors)):
                if actor._subscribed_topics & ABILITIES and lost.name in actor._abilities:
                    kernel.notices.append(
                        AbilityChange(kernel.seconds, actor, "revoked", lost.name)
                    )


def _end_under_old_rules(kernel: Kernel, dropped: list[tuple[int, int]]) -> None:
    """So that each runs its `on_end` and is heard to end. An `on_end` that fails is skipped."""
    owners = [kernel.actors[owner] for owner in dict.fromkeys(owner for owner, _ in dropped)]
    running = {(actor.id, each.id): each for actor in owners for each in instances_of(actor)}
    for key in dropped:
        kernel.steps = 0
        try:
            kernel.operate(_end, running[key])
        except Exception:
            kernel.muted = True
            try:
                kernel.operate(_end, running[key])
            finally:
                kernel.muted = False
    settle_apart(kernel)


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
            put_entry(owner._kernel.log, owner, "_standby", instance.rule.name, ABSENT)
        instance.end("cancelled")
