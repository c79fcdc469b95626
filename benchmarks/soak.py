"""A simulated day of the arena at 60 frames a second: its last hours against its first."""

from __future__ import annotations

import gc
import random
import sys
import tomllib
from collections import Counter, deque
from statistics import mean

import gas
from benchmarks._harness import FRAME, Bench, Target, at_most, cpu_time, duration, memory, require
from gas.bundled import bundled_pack

HOURS, HOURS_COMPARED = 24, 6
TURN = 30  # frames between the fighters' choices
FLAT = at_most(1.01)
NONE = Target("none", lambda value: value == 0)

# The keeper stays all day, so anything that the others leave on it would pile up.
EXTRAS = """
attribute_sets.Metronome.Beats = 0

[effects.beat]
duration = "infinite"
period = 0.7
clock = "world"
tick_modifiers = [{ attribute = "Beats", add = 1 }]

[actors.keeper]
extends = "cleric"
attribute_sets = ["Vitals", "Combat", "Metronome"]
effects = ["recovery", "beat"]
"""
VISITORS = ("hero", "warrior", "mage", "ogre", "chief")
COMMANDS = ("Command.Light", "Command.Light", "Command.Heavy")


class Brawl:
    """Fighters come and go, while the game listens, traces, and now and then rolls back."""

    def __init__(self) -> None:
        content = gas.load(bundled_pack("arena"), tomllib.loads(EXTRAS))
        self.world = world = gas.World(content, host={"allies": lambda _: self.world.actors})
        self.counts: Counter[str] = Counter()
        self._random = random.Random(0)
        self._snapshots: deque[gas.Snapshot] = deque(maxlen=16)
        self._trace = world.trace(2000)
        world.on_record(self._count)
        world.on_cue("Cue", self._count)
        world.on_lasting_cue("Cue", gas.LastingCue)
        self.keeper = world.spawn("keeper")

    def _count(self, record: object) -> None:
        self.counts["notices"] += 1

    def play(self, seconds: int) -> None:
        for turn in range(1, seconds * 60 // TURN + 1):
            self._snapshots.append(self.world.snapshot())
            self._replace_the_fallen()
            self._act()
            self._tick()
            if turn % 20 == 0:  # As if a late message had changed what happened.
                self.world.restore(self._snapshots[-1])
                self._tick()

    def _tick(self) -> None:
        tick = self.world.tick
        for _ in range(TURN):
            tick(FRAME)

    def _replace_the_fallen(self) -> None:
        world, choose = self.world, self._random.choice
        for actor in world.actors[1:]:
            if "State.Dead" in actor.tags or self._random.random() < 0.01:
                world.despawn(actor)
        self.keeper.set_base("Health", self.keeper["MaxHealth"])
        while len(world.actors) < 4:
            world.spawn(choose(VISITORS)).on_attribute("Health", self._count)
            world.host_changed("allies")
            self.counts["spawns"] += 1

    def _act(self) -> None:
        choose = self._random.choice
        actor, target = self._random.sample(self.world.actors, 2)
        if actor.kind == "hero":
            actor.buffer.press(command := choose(COMMANDS), target=target)
            actor.buffer.release(command)
            self.counts["presses"] += 1
        else:
            self.counts["abilities"] += bool(actor.activate(choose([*actor.abilities]), target))


def in_use() -> tuple[int, int]:
    """Blocks, and the bytes of containers, since a list can grow within one block.

    Tracing each allocation would make the day several times as long.
    """
    gc.collect()
    return sys.getallocatedblocks(), sum(map(sys.getsizeof, gc.get_objects()))


def count(value: float) -> str:
    return f"{value:,.0f}"


def run(bench: Bench) -> None:
    hour, brawl = bench.size(3600, quick=20), Brawl()
    hours = [(cpu_time(brawl.play, hour), *in_use()) for _ in range(HOURS)]
    for name in ("abilities", "presses", "spawns", "notices"):
        require(brawl.counts[name] > hour / 2, f"many {name}")
        bench.row(f"In the day: {name}", brawl.counts[name], unit=count)

    first, last = hours[1 : 1 + HOURS_COMPARED], hours[-HOURS_COMPARED:]  # One hour to fill up.
    for column, label, summary, target, unit in (
        (0, "Playing an hour", min, at_most(1.25), duration),
        (1, "Blocks of memory in the process", mean, FLAT, count),
        (2, "Size of its containers", mean, FLAT, memory),
    ):
        late, early = (summary(each[column] for each in part) for part in (last, first))
        bench.row(label, late, early, target, unit=unit)

    day = HOURS * hour
    bench.row(f"Drift of the clock in {day * 60:,} ticks", abs(brawl.world.now - day), target=NONE)
    beats = day * 10 // 7
    missed = abs(brawl.keeper["Beats"] - beats)
    bench.row(f"Beats lost or gained, of {beats:,}", missed, target=NONE, unit=count)
