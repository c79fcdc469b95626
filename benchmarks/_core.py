"""The small pack behind the core workloads, and the 1,000-actor world that others compare with."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import cycle

import gas
from benchmarks._harness import FRAME, T, Work
from benchmarks._lived_in import LONG, NEIGHBOURHOOD, Host, lived_in

HEALTH = 1e9  # nobody dies while they are measured
RULES = f"""
[tags]
"State.Buffed.Might" = "Stronger for a while."

[attribute_sets.Stats]
Health = {{ initial = {HEALTH}, min = 0 }}
Attack = 50
Armor = 20
Speed = 300

[effects.might]
duration = {LONG}
modifiers = [{{ attribute = "Attack", add = 10 }}]

[effects.fury]
duration = {LONG}
modifiers = [{{ attribute = "Attack", percent = 25 }}]

[effects.stoneskin]
duration = {LONG}
modifiers = [{{ attribute = "Armor", add = 30 }}]

[effects.haste]
duration = {LONG}
modifiers = [{{ attribute = "Speed", percent = 50 }}]

[effects.poison]
duration = {LONG}
period = 1
tick_modifiers = [{{ attribute = "Health", add = -3 }}]

[effects.strike]
modifiers = [{{ attribute = "Health", add = "-source.Attack * 100 / (100 + target.Armor)" }}]

[actors.unit]
attribute_sets = ["Stats"]
"""
LONG_BUFFS = ("might", "stoneskin", "haste")


def load(*more: str) -> gas.Content:
    return gas.loads(RULES, NEIGHBOURHOOD, *more)


def phases(count: int) -> list[float]:
    """Times spread over a second. Each is exact as a float, and none is on a frame's edge."""
    return [(index * 2**20 // count + 0.5) / 2**20 for index in range(count)]


def busy_world(content: gas.Content, count: int, host: Host | None = None) -> gas.World:
    """Actors that each have three long buffs and a periodic effect, one second in."""
    world = lived_in(content, host)
    for phase in phases(count):
        world.advance_to(phase)
        actor = world.spawn("unit")
        for effect in (*LONG_BUFFS, "poison"):
            actor.apply_effect(effect)
    world.advance_to(1)
    return world


def units(world: gas.World) -> list[gas.AbilitySystemComponent]:
    return [actor for actor in world.actors if actor.kind == "unit"]


def frame(world: gas.World) -> Work:
    return Work("world.tick(dt)", world=world, dt=FRAME)


def populate(world: gas.World, kind: str, count: int) -> list[gas.AbilitySystemComponent]:
    return [world.spawn(kind) for _ in range(count)]


def spread(items: Sequence[T], frames: int) -> Iterator[Sequence[T]]:
    """For each frame, for ever, the items whose turn it is. Each has one turn in `frames`."""
    count = len(items)
    return cycle(items[count * n // frames : count * (n + 1) // frames] for n in range(frames))
