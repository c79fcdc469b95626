"""Spawning and despawning."""

from __future__ import annotations

from typing import TypeVar

from gas import limits
from gas.engine.abilities.grants import stand_by
from gas.engine.actors.actor import Actor
from gas.engine.actors.owned_tags import OwnedTags, shift_loose_tag
from gas.engine.actors.rules import ActorRule
from gas.engine.attributes.channels import FormulaWatcher
from gas.engine.core.helpers import helper
from gas.engine.core.instance import by_age, notify
from gas.engine.core.journal import EMPTY, drop_item, put, put_item
from gas.engine.core.kernel import Kernel
from gas.engine.formula.changes import LIFE_CHANGE, ROSTER_CHANGE
from gas.engine.listeners.records import ACTORS, ActorChange
from gas.errors import GasError

A = TypeVar("A", bound=Actor)


def blank(kernel: Kernel, actor: A, kind: ActorRule, actor_id: int) -> A:
    """Give an actor empty state. It is not yet part of the world."""
    actor.id, actor._kernel, actor._kind = actor_id, kernel, kind
    actor._alive = actor._random = actor._clock = actor._buffer = actor.body = None
    actor._serial = 0
    actor._cells, actor._values = kind.layout.cells.copy(), kind.layout.values.copy()
    actor._abilities = kind.abilities
    actor._turns = actor._loose = actor._cooldowns = actor._standby = actor._hooks = EMPTY
    actor._effects = actor._runs = ()
    actor._listeners = actor._watcher = None
    actor._counts = kernel.no_counts
    actor.tags = OwnedTags(actor, kernel.no_tag_lookup)
    actor._subscribed_topics = kernel.dispatcher.topics
    return actor


def watch_formulas(actor: Actor) -> None:
    watcher = FormulaWatcher()
    watcher.begin(actor)
    put(actor._kernel.log, actor, "_watcher", watcher)
    watcher.hook_up()


def wake_roster_watchers(kernel: Kernel) -> None:
    if watchers := kernel._hooks.get(ROSTER_CHANGE):
        kernel.woken += [each.wake for each in sorted(watchers, key=by_age)]


def check_settable(kind: ActorRule, attribute: str) -> None:
    if not kind.layout.attributes.named(attribute).writable:
        raise GasError(f"{attribute} is derived or meta, so it has no base to set")


def spawn(kernel: Kernel, actor: A, kind: ActorRule, given: dict[str, float], body: object) -> A:
    blank(kernel, actor, kind, kernel.spawned + 1).body = body
    return _enter(actor, given, None)


@helper
def spawn_by_task(
    kernel: Kernel, kind: ActorRule, given: dict[str, float], source: Actor | None
) -> Actor:
    if len(kernel.actors) >= limits.SPAWNED_ACTORS:
        raise GasError(f"the world already has {limits.SPAWNED_ACTORS:,} actors")
    for attribute in given:
        check_settable(kind, attribute)
    return _enter(kernel.new_actor(kernel, kind, source), given, source)


def _enter(actor: A, given: dict[str, float], source: Actor | None) -> A:
    kernel, kind = actor._kernel, actor._kind
    put(kernel.log, kernel, "spawned", actor.id)
    put(kernel.log, actor, "_alive", True)
    put_item(kernel.log, kernel.actors, actor.id, actor)
    if actor._subscribed_topics & ACTORS:
        kernel.notices.append(ActorChange(kernel.seconds, actor, "spawned", source=source))
    for tag in kind.grants:
        shift_loose_tag(actor, tag, 1)
    kind.layout.fill(actor, kind.own(actor) | given)
    if kind.layout.watched:
        watch_formulas(actor)
    wake_roster_watchers(kernel)
    for rule in kind.standing:
        stand_by(actor, rule)
    if kind.start:
        kind.start(actor)
    return actor


@helper
def despawn(actor: Actor) -> None:
    """Freeze an actor's attributes and tags as they are, then end all that it has running."""
    kernel = actor._kernel
    put(kernel.log, actor, "_alive", False)
    drop_item(kernel.log, kernel.actors, actor.id)
    wake_roster_watchers(kernel)
    if actor._buffer is not None:
        actor._buffer.shut_down()
    for standby in actor._standby.values():
        standby.retire()
    for holder in (*actor._runs, *actor._effects):
        holder.end("despawned")
    for cooldown in actor._cooldowns.values():
        cooldown.retire()
    if actor._watcher:
        actor._watcher.retire()
        put(kernel.log, actor, "_watcher", None)
    put(kernel.log, actor, "_cooldowns", EMPTY)
    put(kernel.log, actor, "_standby", EMPTY)
    notify(actor, LIFE_CHANGE)
    if actor._subscribed_topics & ACTORS:
        kernel.notices.append(ActorChange(kernel.seconds, actor, "despawned"))
    kernel.dispatcher.tune(actor)
