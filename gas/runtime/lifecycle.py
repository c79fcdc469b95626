"""Spawning and despawning."""

from __future__ import annotations

from typing import TypeVar

from gas.formula.changes import LIFE_CHANGE
from gas.runtime.actor import Actor
from gas.runtime.attributes import FormulaWatcher
from gas.runtime.grants import stand_by
from gas.runtime.instance import notify
from gas.runtime.journal import EMPTY, drop_item, put, put_item
from gas.runtime.kernel import Kernel
from gas.runtime.owned_tags import OwnedTags, shift_loose_tag
from gas.runtime.records import DETAILS, ActorChange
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
    actor._effects = actor._runs = actor._listeners = ()
    actor._counts = sim.no_counts
    actor.tags = OwnedTags(actor, sim.no_tag_lookup)
    actor._heard = sim.audience.topics
    return actor


def watch_formulas(actor: Actor) -> None:
    watcher = FormulaWatcher()
    watcher.begin(actor)
    for key in actor._kind.layout.watched:
        watcher.link(actor, key)


def spawn(sim: Kernel, actor: A, kind: ActorRule, given: dict[str, float], body: object) -> A:
    put(sim.log, sim, "spawned", sim.spawned + 1)
    blank(sim, actor, kind, sim.spawned).body = body
    put(sim.log, actor, "_alive", True)
    put_item(sim.log, sim.actors, actor.id, actor)
    if actor._heard & DETAILS:
        sim.notices.append(ActorChange(sim.seconds, actor, "spawned"))
    for tag in kind.grants:
        shift_loose_tag(actor, tag, 1)
    kind.layout.fill(actor, kind.own(actor) | given)
    if kind.layout.watched:
        watch_formulas(actor)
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
    if actor._heard & DETAILS:
        sim.notices.append(ActorChange(sim.seconds, actor, "despawned"))
