"""Swapping the rules of a running world: save it, migrate the save, and decode that in place."""

from __future__ import annotations

from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from typing import Protocol

from gas.engine.abilities.activation import Run
from gas.engine.abilities.custom_tasks import TaskWait
from gas.engine.actions.playback import Playback
from gas.engine.actions.press import Press
from gas.engine.actors.owned_tags import Counts
from gas.engine.core.instance import Instance
from gas.engine.core.journal import ABSENT, put, put_entry
from gas.engine.core.kernel import Kernel
from gas.engine.core.operations import Arg, operation
from gas.engine.effects.active_effect import ActiveEffect
from gas.engine.listeners.records import ABILITIES, ATTRIBUTES, AbilityChange
from gas.loading import Content
from gas.state import saves
from gas.state.adjustments import Adjustment, missing_error
from gas.state.decode import Decoder, NewActor
from gas.state.encode import Encoder
from gas.state.instances import instances_of
from gas.state.migrate import Migrator
from gas.state.migrate_instances import InstanceKey
from gas.state.reconcile import end_instance, end_or_skip_hooks, settle_apart
from gas.state.renaming import redirects_of


class Ruled(Protocol):
    _kernel: Kernel
    _content: Content
    _adjustments: tuple[Adjustment, ...]


@operation("reload", world=Arg.WORLD, rules=Arg.RULES, new=Arg.COMPONENT_CLASS)
def reload(world: Ruled, content: Content, new_actor: NewActor) -> None:
    """One operation, in which the change of rules is journalled like the rest."""
    kernel, encoder = world._kernel, Encoder()
    data = saves.encode_save(kernel, world._content, encoder)
    migrated = saves.migrate(data, content)
    first = migrated.adjustments() if migrated else ()
    if kinds := [each for each in first if each.kind == "actor"]:
        raise missing_error(kinds, "the world", "despawn those actors first")
    if migrated and migrated.undefined:
        # The new rules do not know these, so only the old ones can say what their ending does.
        for instance in _running(kernel, migrated.undefined):
            end_or_skip_hooks(kernel, partial(_end_undefined, instance))
        settle_apart(kernel)
        encoder = Encoder()
        data = saves.encode_save(kernel, world._content, encoder)
        migrated = saves.migrate(data, content)
    if migrated:
        _tell_of_losses(kernel, migrated, first)
        earlier = {old: migrated.redirected(new) for old, new in kernel.redirects.items()}
        put(kernel.log, kernel, "redirects", earlier | migrated.redirects)
    no_counts = Counts(content._rules.tags)
    put(kernel.log, world, "_content", content)
    put(kernel.log, kernel, "rules", content._rules)
    kernel.follow_rules()
    put(kernel.log, kernel, "no_counts", no_counts)
    put(kernel.log, kernel, "no_tag_lookup", no_counts.__getitem__)
    known = {actor.id: actor for actor in encoder.mentioned}
    saves.write(Decoder(kernel, new_actor, known), data, migrated)
    noted = {_about(each): each for each in (*(migrated.adjustments() if migrated else ()), *first)}
    put(kernel.log, world, "_adjustments", tuple(noted[each] for each in sorted(noted)))


def point_listeners_at(kernel: Kernel, content: Content) -> None:
    """Have listeners and cue handlers follow the names that `content` no longer defines."""
    redirects, tags = redirects_of(content), content._rules.tags
    sets = content._rules.pack.attribute_sets.values()
    attributes = {name: name for each in sets for name in each.attributes}

    def follow(find: Callable[[str], str | None], name: str) -> str:
        last = kernel.redirects.get(name.casefold(), name)
        choices = (name, last, redirects.get(last.casefold(), last))
        return next(filter(None, map(find, choices)), name)

    def subject(topics: int, name: str) -> str:
        return follow(attributes.get, name) if topics & ATTRIBUTES else follow(tags.find, name)

    dispatcher = kernel.dispatcher
    for table in (dispatcher._listeners, *(actor._listeners for actor in kernel.actors.values())):
        if table is not None:
            table.follow_renames(subject)
    for handlers in (dispatcher.cues.one_shot, dispatcher.cues.lasting):
        handlers.follow_renames(partial(follow, tags.find))


def _about(adjustment: Adjustment) -> tuple[str, str, str, str]:
    return adjustment.kind, adjustment.name, adjustment.outcome, adjustment.reason


def _running(kernel: Kernel, keys: Collection[InstanceKey]) -> list[Instance]:
    owners = [kernel.actors[owner] for owner in dict.fromkeys(owner for owner, _ in keys)]
    running = {(actor.id, each.id): each for actor in owners for each in instances_of(actor)}
    return [running[key] for key in keys]


def _end_undefined(instance: Instance) -> None:
    owner = instance.owner
    if isinstance(instance, Press) and instance.state:
        instance.finish("flushed")
    elif isinstance(instance, Run) and (standby := owner._standby.get(instance.rule.name)):
        # Or a passive would start again under the rules that are going.
        standby.retire()
        put_entry(owner._kernel.log, owner, "_standby", instance.rule.name, ABSENT)
    end_instance(instance)


def _tell_of_losses(kernel: Kernel, migrated: Migrator, noted: tuple[Adjustment, ...]) -> None:
    """Listeners, and the game's own tasks, hear of what the migrated state simply lacks."""
    for lost in noted:
        if (lost.kind, lost.outcome) == ("ability", "missing"):
            for actor in filter(None, map(kernel.actors.get, lost.actors)):
                if actor._subscribed_topics & ABILITIES and lost.name in actor._abilities:
                    change = AbilityChange(kernel.seconds, actor, "revoked", lost.name)
                    kernel.notices.append(change)
    for effect in _running(kernel, migrated.made_instant):
        assert isinstance(effect, ActiveEffect)
        effect.retire()
        effect.report("ended", "removed")
    for instance in _running(kernel, migrated.waits_lost):
        for pause in [*instance.waits()] if isinstance(instance, Run) else ():
            if isinstance(pause, TaskWait):
                with suppress(Exception):
                    kernel.operate(pause.close, "cancelled")
            elif isinstance(pause, Playback):
                for window in pause.windows:
                    pause._report("closed", window.rule.name, "cancelled")
