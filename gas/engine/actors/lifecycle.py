"""Spawning and despawning."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from gas import limits
from gas.engine.abilities.grants import stand_by
from gas.engine.actors.actor import Actor
from gas.engine.actors.owned_tags import OwnedTags, shift_loose_tag
from gas.engine.actors.remains import remains_of
from gas.engine.actors.rules import ActorRule
from gas.engine.attributes.bounds import fix_initials, follow_initials
from gas.engine.attributes.channels import FormulaWatcher
from gas.engine.attributes.rules import Initials
from gas.engine.core.helpers import helper
from gas.engine.core.instance import by_age, notify
from gas.engine.core.journal import ABSENT, EMPTY, drop_item, put
from gas.engine.core.kernel import Kernel
from gas.engine.core.operations import Arg, operation
from gas.engine.formula.changes import LIFE_CHANGE, ROSTER_CHANGE
from gas.engine.listeners.records import ACTORS, ActorChange
from gas.engine.priorities.following import follow_from_start
from gas.errors import GasError

A = TypeVar("A", bound=Actor)


def blank(kernel: Kernel, actor: A, kind: ActorRule, actor_id: int) -> A:
    """Give an actor empty state. It is not yet part of the world."""
    actor.id, actor._kernel, actor._kind = actor_id, kernel, kind
    actor._alive = actor._random = actor._clock = actor._buffer = actor.body = None
    actor._serial = actor._grants_made = 0
    actor._cells, actor._values = kind.layout.cells.copy(), kind.layout.values.copy()
    actor._abilities = kind.abilities
    actor._turns = actor._loose = actor._cooldowns = actor._standby = actor._hooks = EMPTY
    actor._effects = actor._runs = actor._remains = ()
    actor._listeners = actor._watcher = actor._agent = None
    actor._grant_order = actor._set_changes = EMPTY
    actor._counts = kernel.no_counts
    actor.tags = OwnedTags(actor, kernel.no_tag_lookup)
    actor._subscribed_topics = kernel.dispatcher.topics
    return actor


def watch_formulas(actor: Actor) -> None:
    watcher = FormulaWatcher()
    watcher.begin(actor)
    put(actor._kernel.log, actor, "_watcher", watcher)
    watcher.hook_up()


def stop_watching_formulas(actor: Actor) -> None:
    if actor._watcher:
        actor._watcher.retire()
        put(actor._kernel.log, actor, "_watcher", None)


def wake_roster_watchers(kernel: Kernel) -> None:
    if watchers := kernel._hooks.get(ROSTER_CHANGE):
        kernel.woken += [each.wake for each in sorted(watchers, key=by_age)]


def check_settable(kind: ActorRule, attribute: str) -> None:
    if not kind.layout.attributes.named(attribute).writable:
        raise GasError(f"{attribute} is derived or meta, so it has no base to set")


@operation(
    "spawn",
    kernel=Arg.KERNEL,
    new=Arg.COMPONENT,
    kind=Arg.KIND,
    attributes=Arg.BASES,
    body=Arg.BODY,
)
def spawn(kernel: Kernel, actor: A, kind: ActorRule, given: dict[str, float], body: object) -> A:
    blank(kernel, actor, kind, kernel.spawned + 1).body = body
    start(actor, enter(actor, given))
    return actor


@helper
def spawn_by_task(
    kernel: Kernel, kind: ActorRule, given: dict[str, float], source: Actor | None
) -> Actor:
    if len(kernel.actors) >= limits.SPAWNED_ACTORS:
        raise GasError(f"the world already has {limits.SPAWNED_ACTORS:,} actors")
    for attribute in given:
        check_settable(kind, attribute)
    actor = kernel.new_actor(kernel, kind, source)
    start(actor, enter(actor, given, source), source)
    return actor


def enter(actor: Actor, given: dict[str, float], source: Actor | None = None) -> Initials:
    """Put a blank actor in the world, with its tags and attributes. Pass the result to `start`."""
    kernel, kind = actor._kernel, actor._kind
    kernel.log += (
        (kernel, "spawned", kernel.spawned),
        (actor, "_alive", actor._alive),
        (kernel.actors, actor.id, kernel.actors.get(actor.id, ABSENT)),
    )
    kernel.spawned, actor._alive, kernel.actors[actor.id] = actor.id, True, actor
    if actor._subscribed_topics & ACTORS:
        kernel.notices.append(ActorChange(kernel.seconds, actor, "spawned", source=source))
    for tag in kind.grants:
        shift_loose_tag(actor, tag, 1)
    if kind.filled and not given:
        cells, values, initials = kind.filled
        actor._cells, actor._values = cells.copy(), values.copy()
    else:
        initials = kind.layout.fill(actor, kind.own(actor) | given)
        if kind.spawns_alike and not given:
            kind.filled = actor._cells.copy(), actor._values.copy(), initials
    if kind.layout.watched:
        watch_formulas(actor)
    if kernel._hooks:
        wake_roster_watchers(kernel)
    return initials


def start(
    actor: Actor,
    initials: Initials,
    source: Actor | None = None,
    then: Callable[[Actor], object] | None = None,
) -> None:
    """Start an actor's passives, effects and equipment, and call `then` to give it any more.

    Meanwhile its initial values follow what they read, so that it spawns at full health.
    """
    kernel, kind = actor._kernel, actor._kind
    if kind.standing or kind.start or then:
        if initials:
            follow_initials(actor, initials)
        for rule in kind.standing:
            stand_by(actor, rule)
        if kind.start:
            kind.start(actor)
        if then:
            then(actor)
        if kernel.woken:
            kernel.react()
        if initials:
            fix_initials(actor, initials)
    if kind.priority_list and actor._alive:
        follow_from_start(actor, kind.priority_list, source)


@helper
@operation("despawn", actor=Arg.LIVING)
def despawn(actor: Actor) -> None:
    """Freeze what formulas can read of an actor, then end all that it has running."""
    kernel = actor._kernel
    log = kernel.log
    if actor._effects:
        log.append((actor, "_remains", actor._remains))
        actor._remains = remains_of(actor)
    log.append((actor, "_alive", actor._alive))
    actor._alive = False
    drop_item(log, kernel.actors, actor.id)
    if kernel._hooks:
        wake_roster_watchers(kernel)
    if actor._buffer is not None:
        actor._buffer.shut_down()
    if actor._agent is not None:
        actor._agent.stop()
    for standby in actor._standby.values():
        standby.retire()
    effects = tuple(actor._effects)
    for run in actor._runs:
        run.end("despawned")
    for effect in effects:
        end = effect.rule.end
        end(effect, "despawned", None)
    if actor._cooldowns:
        for cooldown in actor._cooldowns.values():
            cooldown.retire()
        put(log, actor, "_cooldowns", EMPTY)
    if actor._watcher:
        stop_watching_formulas(actor)
    if actor._standby:
        log.append((actor, "_standby", actor._standby))
        actor._standby = EMPTY
    notify(actor, LIFE_CHANGE)
    if actor._subscribed_topics & ACTORS:
        kernel.notices.append(ActorChange(kernel.seconds, actor, "despawned"))
    kernel.dispatcher.tune(actor)
