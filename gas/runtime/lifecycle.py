"""Spawning and despawning."""

from __future__ import annotations

from typing import TypeVar

from gas import limits
from gas.errors import GasError
from gas.formula.changes import LIFE_CHANGE, ROSTER_CHANGE
from gas.runtime.actor import Actor
from gas.runtime.attributes import FormulaWatcher
from gas.runtime.grants import stand_by
from gas.runtime.instance import by_age, notify
from gas.runtime.journal import EMPTY, drop_item, put, put_item
from gas.runtime.kernel import Kernel
from gas.runtime.owned_tags import OwnedTags, shift_loose_tag
from gas.runtime.records import ACTORS, ActorChange
from gas.runtime.rules import ActorRule

A = TypeVar("A", bound=Actor)


def blank(sim: Kernel, actor: A, kind: ActorRule, actor_id: int) -> A:
    """Give an actor empty state. It is not yet part of the world."""
    actor.id, actor._sim, actor._kind = actor_id, sim, kind
    actor._alive = actor._random = actor._clock = actor._buffer = actor.body = None
    actor._serial = 0
    actor._cells, actor._values = kind.layout.cells.copy(), kind.layout.values.copy()
    actor._abilities = kind.abilities
    actor._turns = actor._loose = actor._cooldowns = actor._standby = actor._hooks = EMPTY
    actor._effects = actor._runs = ()
    actor._listeners = None
    actor._counts = sim.no_counts
    actor.tags = OwnedTags(actor, sim.no_tag_lookup)
    actor._heard = sim.audience.topics
    return actor


def watch_formulas(actor: Actor) -> None:
    watcher = FormulaWatcher()
    watcher.begin(actor)
    for key in actor._kind.layout.watched:
        watcher.link(actor, key)


def wake_roster_watchers(sim: Kernel) -> None:
    if watchers := sim._hooks.get(ROSTER_CHANGE):
        sim.woken += [each.wake for each in sorted(watchers, key=by_age)]


def check_settable(kind: ActorRule, attribute: str) -> None:
    if not kind.layout.attributes.named(attribute).writable:
        raise GasError(f"{attribute} is derived or meta, so it has no base to set")


def spawn(sim: Kernel, actor: A, kind: ActorRule, given: dict[str, float], body: object) -> A:
    blank(sim, actor, kind, sim.spawned + 1).body = body
    return _enter(actor, given, None)


def spawn_by_task(
    sim: Kernel, kind: ActorRule, given: dict[str, float], source: Actor | None
) -> Actor:
    if len(sim.actors) >= limits.SPAWNED_ACTORS:
        raise GasError(f"the world already has {limits.SPAWNED_ACTORS:,} actors")
    for attribute in given:
        check_settable(kind, attribute)
    return _enter(sim.new_actor(sim, kind, source), given, source)


def _enter(actor: A, given: dict[str, float], source: Actor | None) -> A:
    sim, kind = actor._sim, actor._kind
    put(sim.log, sim, "spawned", actor.id)
    put(sim.log, actor, "_alive", True)
    put_item(sim.log, sim.actors, actor.id, actor)
    if actor._heard & ACTORS:
        sim.notices.append(ActorChange(sim.seconds, actor, "spawned", source=source))
    for tag in kind.grants:
        shift_loose_tag(actor, tag, 1)
    kind.layout.fill(actor, kind.own(actor) | given)
    if kind.layout.watched:
        watch_formulas(actor)
    wake_roster_watchers(sim)
    for rule in kind.standing:
        stand_by(actor, rule)
    if kind.start:
        kind.start(actor)
    return actor


def despawn(actor: Actor) -> None:
    """Freeze an actor's attributes and tags as they are, then end all that it has running."""
    sim = actor._sim
    put(sim.log, actor, "_alive", False)
    drop_item(sim.log, sim.actors, actor.id)
    wake_roster_watchers(sim)
    if actor._buffer is not None:
        actor._buffer.shut_down()
    for standby in actor._standby.values():
        standby.retire()
    for holder in (*actor._runs, *actor._effects):
        holder.end("despawned")
    for cooldown in actor._cooldowns.values():
        cooldown.retire()
    put(sim.log, actor, "_cooldowns", EMPTY)
    put(sim.log, actor, "_standby", EMPTY)
    notify(actor, LIFE_CHANGE)
    if actor._heard & ACTORS:
        sim.notices.append(ActorChange(sim.seconds, actor, "despawned"))
    sim.audience.tune(actor)
