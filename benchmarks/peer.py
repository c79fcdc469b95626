"""Six workloads against Evennia's buff system; the ratio of times is how much faster gas is."""

from __future__ import annotations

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


def run(bench: Bench) -> None:
    content, count = gas.loads(core.RULES), bench.size(1000, quick=60)
    peer.Scheduler(virtual=False)
    for workload in (read, apply_and_remove, instant):
        workload(bench, gas.World(content))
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
    compare(bench, "Read an attribute that has 8 modifiers", ours, theirs, 400)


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
    compare(bench, "Apply a timed buff, read, remove it, read", *works, 4)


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
    compare(bench, "An instant hit on a target with an armour buff", ours, theirs, 6)


def frames(bench: Bench, content: gas.Content, count: int) -> None:
    world, (scheduler, units) = core.busy_world(content, count), peer.busy_world(count)
    actors = world.actors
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
    compare(bench, label, core.frame(world), Work("s.tick(dt)", s=scheduler, dt=FRAME), 2.5)

    ours = Work(
        "world.tick(dt)\nfor actor in actors: actor['Attack']", world=world, actors=actors, dt=FRAME
    )
    theirs = Work(
        "scheduler.tick(dt)\nfor unit in units: unit.buffs.check(unit.attack, 'attack', False)",
        scheduler=scheduler,
        units=units,
        dt=FRAME,
    )
    compare(bench, "That frame plus one read per actor", ours, theirs, 150)


def footprint(bench: Bench, content: gas.Content, count: int) -> None:
    # Two seconds pass, so that whatever a tick leaves behind is counted.
    with allocations() as in_use:
        world = core.busy_world(content, count)
        world.tick(2)
        ours = in_use()
    with allocations() as in_use:
        scheduler, _units = peer.busy_world(count)
        scheduler.tick(2)
        theirs = in_use()
    label = "Memory per actor in that world"
    bench.row(label, ours / count, theirs / count, at_most(0.75), unit=memory)
