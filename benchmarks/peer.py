"""Six workloads against Evennia's buff system; the ratio of times is how much faster gas is."""

from __future__ import annotations

from collections.abc import Callable

import gas
from benchmarks import _core as core
from benchmarks import _evennia as peer
from benchmarks._harness import (
    FRAME,
    Bench,
    Work,
    allocations,
    at_least,
    at_most,
    memory,
    require,
    require_same,
)
from benchmarks._lived_in import lived_in


def run(bench: Bench) -> None:
    content, count = core.load(), bench.size(1000, quick=60)
    peer.lived_in(virtual=False)
    for workload in (read, apply_and_remove, instant):
        workload(bench, lived_in(content))
    frames(bench, content, count)
    footprint(bench, content, count)


def compare(bench: Bench, label: str, ours: Work, theirs: Work, speedup: float) -> None:
    bench.row(label, *bench.race(ours, theirs), target=at_least(speedup), faster=True)


def read(bench: Bench, world: gas.World) -> None:
    actor, unit = world.spawn("unit"), peer.Unit()
    for index, name in enumerate(("might", "fury") * 4):
        actor.apply_effect(name)
        unit.buffs.add(peer.BUFFS[name], key=f"{name}{index}")
    require_same("value", [actor["Attack"]], [unit.buffs.check(unit.attack, "attack", False)])
    ours = Work("actor['Attack']", actor=actor)
    theirs = Work("unit.buffs.check(unit.attack, 'attack', False)", unit=unit)
    compare(bench, "Read an attribute that has 8 modifiers", ours, theirs, 500)


def apply_and_remove(bench: Bench, world: gas.World) -> None:
    our_steps = """
handle = actor.apply_effect("might")
buffed = actor["Attack"]
actor.remove_effect(handle)
plain = actor["Attack"]
"""
    their_steps = """
unit.buffs.add(might)
buffed = unit.buffs.check(unit.attack, "attack", False)
unit.buffs.remove("might")
plain = unit.buffs.check(unit.attack, "attack", False)
"""
    works = []
    for steps, names in (
        (our_steps, {"actor": world.spawn("unit")}),
        (their_steps, {"unit": peer.Unit(), "might": peer.BUFFS["might"]}),
    ):
        works.append(Work(steps, **names))
        exec(steps, results := dict(names))
        require_same("values", [results["buffed"], results["plain"]], [60, 50])
    compare(bench, "Apply a timed buff, read, remove it, read", *works, 5)


def instant(bench: Bench, world: gas.World) -> None:
    source, target = core.populate(world, "unit", 2)
    attacker, defender = peer.Unit(), peer.Unit()
    target.apply_effect("stoneskin")
    defender.buffs.add(peer.BUFFS["stoneskin"])
    target.apply_effect("strike", source=source)
    peer.strike(attacker, defender)
    require_same("damage", [core.HEALTH - target["Health"]], [core.HEALTH - defender.health])
    ours = Work("target.apply_effect('strike', source=source)", source=source, target=target)
    theirs = Work("strike(source, target)", strike=peer.strike, source=attacker, target=defender)
    compare(bench, "An instant hit on a target with an armour buff", ours, theirs, 12)


def frames(bench: Bench, content: gas.Content, count: int) -> None:
    world, (scheduler, units) = core.busy_world(content, count), peer.busy_world(count)
    actors = core.units(world)
    for _ in range(150):
        world.tick(FRAME)
        scheduler.tick(FRAME)
    require(all(actor["Health"] < core.HEALTH for actor in actors), "every actor to have ticked")
    require_same("health", [each["Health"] for each in actors], [each.health for each in units])
    require_same(
        "attack",
        [each["Attack"] for each in actors],
        [each.buffs.check(each.attack, "attack", False) for each in units],
    )
    label = f"One 60 Hz frame: {count:,} actors, 3 buffs and a periodic each"
    compare(bench, label, core.frame(world), Work("s.tick(dt)", s=scheduler, dt=FRAME), 3.5)

    ours = Work(
        "world.tick(dt)\nfor actor in actors: actor['Attack']", world=world, actors=actors, dt=FRAME
    )
    theirs = Work(
        "scheduler.tick(dt)\nfor unit in units: unit.buffs.check(unit.attack, 'attack', False)",
        scheduler=scheduler,
        units=units,
        dt=FRAME,
    )
    compare(bench, "That frame plus one read per actor", ours, theirs, 190)


def footprint(bench: Bench, content: gas.Content, count: int) -> None:
    def per_actor(build: Callable[[int], gas.World | peer.Scheduler]) -> float:
        """What `count` more actors add, so that the neighbours are not counted."""
        sizes = []
        for actors in (1, count + 1):
            with allocations() as in_use:
                world = build(actors)
                world.tick(2)  # Whatever a tick leaves behind is counted.
                sizes.append(in_use())
        return (sizes[1] - sizes[0]) / count

    ours = per_actor(lambda actors: core.busy_world(content, actors))
    theirs = per_actor(lambda actors: peer.busy_world(actors)[0])  # Its timers hold the units.
    bench.row("Memory per actor in that world", ours, theirs, at_most(0.6), unit=memory)
