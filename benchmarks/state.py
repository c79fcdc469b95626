"""Rollback, checksums, saves and reloads; a ratio is the cost per actor, large against small."""

from __future__ import annotations

import tempfile
from pathlib import Path

import gas
from benchmarks import _arena as arena
from benchmarks import _core as core
from benchmarks._harness import FRAME, Bench, Work, at_most, memory, require, under
from benchmarks._lived_in import NEIGHBOURHOOD, NEIGHBOURS, lived_in

LINEAR = at_most(1.5)  # Room for a large world falling out of the processor's cache.
WHOLE_WORLD = {
    "A frame and a checksum": "world.tick(dt); world.checksum()",
    "Save": "world.save(path)",
    "Load": "load(path, contents[0])",
    "Reload": "contents.reverse(); world.reload(contents[0])",
}


def run(bench: Bench) -> None:
    rollback(bench)
    with tempfile.TemporaryDirectory() as folder:
        whole_world(bench, Path(folder))


def rollback(bench: Bench) -> None:
    """As a client corrects itself: go back, then play forward with a snapshot at each frame."""
    world = lived_in(arena.load())
    warrior, mage = arena.start_duel(world)
    confirmed, health = world.snapshot(), mage["Health"]

    def roll_back() -> list[gas.Snapshot]:
        world.restore(confirmed)
        history = []
        for _ in range(8):
            world.tick(FRAME)
            history.append(world.snapshot())
        return history

    roll_back()
    first = world.checksum()
    require(mage["Health"] < health, "a blow to land within the eight frames")
    (time,) = bench.race(Work("roll_back()", roll_back=roll_back))
    require(world.checksum() == first, "each replay to end alike")
    bench.row("An 8-frame rollback in a duel, with a stunning blow", time, target=under(FRAME / 10))


def edited_content() -> gas.Content:
    return gas.loads(core.RULES.replace("add = 10", "add = 12"), NEIGHBOURHOOD)


def whole_world(bench: Bench, folder: Path) -> None:
    large, small = counts = bench.size((10_000, 1000), quick=(300, 150))
    content, edited = core.load(), edited_content()
    scenes = [
        {
            "world": core.busy_world(content, count - NEIGHBOURS),
            "path": folder / f"{count}.save",
            "contents": [content, edited],
            "load": gas.World.load,
            "dt": FRAME,
        }
        for count in counts
    ]
    world, path = scenes[1]["world"], scenes[1]["path"]
    world.save(path)
    require(gas.World.load(path, content).checksum() == world.checksum(), "the save to load alike")

    for name, statement in WHOLE_WORLD.items():
        times = bench.race(*(Work(statement, **scene) for scene in scenes), rounds=2, seconds=0.2)
        for count, time in zip(counts, times, strict=True):
            bench.row(f"{name}, {count:,} actors", time)
        bench.row(f"{name}, per actor", times[0] / large, times[1] / small, LINEAR)
    bench.row("Save file, per actor", path.stat().st_size / small, unit=memory)
