"""Against the last release, on the same work; the ratio is how much faster this source is."""

from __future__ import annotations

import random
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import gas
from benchmarks import _arena as arena
from benchmarks import _core as core
from benchmarks import actions, crowd, price, scaling, sim, state, tools, width
from benchmarks._harness import FRAME, Bench, Staged, Timed, Work, at_least, require
from benchmarks._lived_in import lived_in
from benchmarks._packs import write_pack
from benchmarks._release import HERE, Worker, released_source

NO_SLOWER = 0.95
DAY = 86_400


def crowd_frame(count: int) -> Timed:
    fighters = crowd.Crowd(count)
    for _ in range(crowd.TURN):
        fighters.play_frame()
    return Staged.repeating(fighters.play_frame, 60)


def pressing_frame(count: int) -> Timed:
    return actions.combo(core.load(actions.RULES), count)


def party_fight(runs: int) -> Timed:
    return sim.playing(arena.load(), "party", runs)


def refusal(reason: str) -> Timed:
    world = lived_in(arena.load())
    mage, foe = world.spawn("mage"), world.spawn("dummy")
    if reason == "cost":
        mage.set_base("Mana", 0)
    elif reason == "stun":
        mage.apply_effect("stun", params={"seconds": 60})
    else:
        mage.activate("fireball", target=foe)
        world.tick(1.5)
    require(not mage.can_activate("fireball", target=foe), f"a refusal for the {reason}")
    return Work("mage.can_activate('fireball', target=foe)", mage=mage, foe=foe)


def crowd_checksum(count: int) -> Timed:
    world = core.busy_world(core.load(), count)
    world.checksum()
    return Staged(partial(world.tick, FRAME), world.checksum)


def duel_checksum() -> Timed:
    """A rollback game's world holds the two fighters and no more."""
    world = gas.World(arena.load())
    arena.start_duel(world)
    start = world.snapshot()

    def play() -> None:
        world.restore(start)
        world.tick(FRAME * random.randint(1, 8))

    return Staged(play, world.checksum)


def save_and_load(count: int, path: Path) -> Timed:
    content = core.load()
    world = core.busy_world(content, count)
    statement = "world.save(path); load(path, content)"
    return Work(statement, world=world, path=path, content=content, load=gas.World.load)


def reloading(count: int) -> Timed:
    contents = [core.load(), state.edited_content()]
    world = core.busy_world(contents[0], count)
    return Work(state.WHOLE_WORLD["Reload"], world=world, contents=contents)


def offline(days: float) -> Timed:
    world = lived_in(arena.load())
    world.spawn("hero")
    return Work("world.tick(seconds)", world=world, seconds=days * DAY)


def starting(program: str) -> Timed:
    return tools.Python("-c", program, folder=Path(gas.__file__).parent.parent)


def loading(pack: Path) -> Timed:
    return Work("load(pack)", load=gas.load, pack=pack)


def loading_the_arena() -> Timed:
    return loading(arena.folder)


def full_hit(health_bars: bool) -> Timed:
    scene = price.FromData(arena.load(), 5.0, price.CRIT_CHANCE, lambda cue: None)
    for actor in (scene.source, *scene.targets) if health_bars else ():
        actor.on_attribute("Health", lambda change: None)
    return Staged(scene.raise_shields, scene.hit_all, price.TARGETS)


def busy_frame(count: int) -> Timed:
    return core.frame(core.busy_world(core.load(), count))


def spawning() -> Timed:
    return Work("world.despawn(world.spawn('warrior'))", world=lived_in(arena.load()))


def snapshot() -> Timed:
    return scaling.snapshot_and_restore(arena.load(), 0)[0]


def feature(label: str) -> Timed:
    return width.staged(label, 10)


def run(bench: Bench) -> None:
    many, count, days, runs = bench.size((10_000, 1000, 30, 20), quick=(100, 60, 0.01, 1))
    with (
        tempfile.TemporaryDirectory() as folder,
        released_source() as released,
        Worker(HERE, released / "content/arena") as now,
        Worker(released, released / "content/arena") as then,
    ):

        def compare(
            label: str, scene: Callable[[], Timed], speedup: float, rounds: int = 8
        ) -> None:
            if not bench.wants(label):
                return
            now.stage(scene)
            then.stage(scene)
            times = bench.race(now, then, rounds=rounds)
            bench.row(label, *times, at_least(speedup), faster=True)

        compare(f"A frame of {many:,} arena fighters", partial(crowd_frame, many), 2, 5)
        compare(f"A frame of {count:,} pressing fighters", partial(pressing_frame, count), 2)
        compare("One fight of the arena's party", partial(party_fight, runs), 2.5, 4)
        for reason in ("cooldown", "cost", "stun"):
            compare(f"can_activate, refused for a {reason}", partial(refusal, reason), 3)
        compare(f"Checksum of {count:,} actors after a frame", partial(crowd_checksum, count), 10)
        compare("Checksum of a duel after a few frames", duel_checksum, 2)
        saving = partial(save_and_load, count, Path(folder, "world.save"))
        compare(f"Save and load of {count:,} actors", saving, 2)
        compare(f"{days} days offline, for a rested hero", partial(offline, days), 100, 1)
        for program in ("import gas", "from gas import World, load"):
            compare(f"Starting Python to run `{program}`", partial(starting, program), 2)
        pack = write_pack(Path(folder, "pack"), many)
        compare(f"Loading {many:,} definitions", partial(loading, pack), 2, 2)

        compare("Loading the arena", loading_the_arena, NO_SLOWER)
        compare(f"Reloading under {count:,} actors", partial(reloading, count), NO_SLOWER)
        compare("The arena's full hit", partial(full_hit, False), NO_SLOWER)
        compare("That hit, with a health bar on each fighter", partial(full_hit, True), NO_SLOWER)
        compare(f"A frame of {count:,} buffed actors", partial(busy_frame, count), NO_SLOWER)
        compare("Spawn and despawn an arena fighter", spawning, NO_SLOWER)
        compare("Snapshot and restore a duel", snapshot, NO_SLOWER)
        for label in width.CASES:
            compare(label.format(10), partial(feature, label), NO_SLOWER)
