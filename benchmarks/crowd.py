"""A crowd of arena fighters: every frame of one run, garbage collection included."""

from __future__ import annotations

import gc
import statistics
import time

from benchmarks import _arena as arena
from benchmarks._core import HEALTH, phases, spread
from benchmarks._harness import FRAME, Bench, cpu_time, require, under
from benchmarks._lived_in import lived_in

MOVES = {"warrior": "slash", "mage": "frostbolt", "cleric": "smite", "ogre": "club"}
TURN = 300  # frames between one fighter's abilities: five seconds


class Crowd:
    """Each fighter has three buffs, and every third bleeds. The arena adds a tick of recovery."""

    def __init__(self, count: int, recovery: bool = True) -> None:
        self.world, self.refused = lived_in(arena.load()), 0
        self.fighters = fighters = []
        kinds = list(MOVES)
        for index, phase in enumerate(phases(count)):
            self.world.advance_to(2 * phase)  # Spread over the longest period.
            fighter = self.world.spawn(kinds[index % len(kinds)], {"MaxHealth": HEALTH})
            for name in (*arena.LONG_BUFFS, *(["long_bleed"] if index % 3 == 0 else [])):
                fighter.apply_effect(name)
            if not recovery:
                fighter.remove_effect("recovery")
            fighters.append(fighter)
        # A foe acts half a turn later, so that no flinch stops an ability.
        orders = [
            (fighter, MOVES[fighter.kind], fighters[(index + count // 2) % count])
            for index, fighter in enumerate(fighters)
        ]
        self.orders = spread(orders, TURN)

    def play_frame(self) -> None:
        for fighter, move, foe in next(self.orders):
            if not fighter.activate(move, target=foe):
                self.refused += 1
        self.world.tick(FRAME)


def run(bench: Bench) -> None:
    count, turns = bench.size((10_000, 3), quick=(100, 1))
    label = f"Mean frame: {count:,} fighters, an ability each every 5 s"
    measure(bench, label, Crowd(count, recovery=False), turns)
    measure(bench, "Mean frame: the same, each recovering twice a second", Crowd(count), turns)


def measure(bench: Bench, label: str, crowd: Crowd, turns: int) -> None:
    for _ in range(TURN):
        crowd.play_frame()

    marks: list[float] = []  # the start and the end of each collection
    gc.callbacks.append(lambda phase, info: marks.append(time.process_time()))
    frames = [cpu_time(crowd.play_frame) for _ in range(turns * TURN)]
    gc.callbacks.pop()
    pauses = [end - start for start, end in zip(marks[::2], marks[1::2], strict=True)]

    require(not crowd.refused, f"every ability to start, but {crowd.refused} were refused")
    require(all(each["Health"] < HEALTH for each in crowd.fighters), "every fighter to be hit")
    bench.row(label, statistics.fmean(frames), target=under(FRAME / 4))
    bench.row("99th percentile", statistics.quantiles(frames, n=100)[-1])
    bench.row(f"Worst of {len(frames):,} frames", max(frames), target=under(FRAME))
    bench.row(f"Longest of {len(pauses):,} garbage collections", max(pauses, default=0))
