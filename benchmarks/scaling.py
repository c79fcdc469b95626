"""The library against itself, as worlds, histories and packs grow."""

from __future__ import annotations

import copy
import tempfile
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import gas
from benchmarks import _arena as arena
from benchmarks import _core as core
from benchmarks._harness import (
    FRAME,
    Bench,
    Staged,
    Work,
    allocations,
    at_least,
    at_most,
    memory,
    require,
    under,
)
from benchmarks._lived_in import lived_in
from benchmarks._packs import write_pack


def run(bench: Bench) -> None:
    content = core.load()
    for workload in (tag_test, idle_actors, periodic_ticks, old_world, churn):
        workload(bench, content)
    snapshots(bench)
    loading(bench)


def tag_test(bench: Bench, content: gas.Content) -> None:
    actor = lived_in(content).spawn("unit")
    actor.tags.add("State.Buffed.Might")
    bare = SimpleNamespace(tags={"State": 1, "State.Buffed": 1, "State.Buffed.Might": 1})
    require("State.Buffed" in actor.tags, "the parent tag to be held")
    times = bench.race(*(Work("'State.Buffed' in a.tags", a=each) for each in (actor, bare)))
    bench.row("A parent tag in actor.tags, against a bare dict", *times, at_most(3))


def idle_actors(bench: Bench, content: gas.Content) -> None:
    busy, idle = bench.size((1000, 100_000), quick=(60, 500))
    crowded, plain = core.busy_world(content, busy), core.busy_world(content, busy)
    core.populate(crowded, "unit", idle)
    times = bench.race(core.frame(crowded), core.frame(plain))
    bench.row(f"A frame with {idle:,} idle actors added, against without", *times, at_most(1.2))


def periodic_ticks(bench: Bench, content: gas.Content) -> None:
    counts = bench.size((100_000, 1000), quick=(600, 60))
    frames = [core.frame(core.busy_world(content, count)) for count in counts]
    times = bench.race(*frames, rounds=8, seconds=0.2)
    ticks = [time / (count * FRAME) for time, count in zip(times, counts, strict=True)]
    label = "A periodic tick among {:,} actors, against {:,}".format(*counts)
    bench.row(label, *ticks, at_most(2.5))


def old_world(bench: Bench, content: gas.Content) -> None:
    hits = bench.size(1_000_000, quick=1000)
    pairs = [core.populate(lived_in(content), "unit", 2) for _ in range(2)]
    source, target = pairs[0]
    for _ in range(hits):
        target.apply_effect("strike", source=source)
    # Short rounds, so that the new world stays new.
    works = (Work("b.apply_effect('strike', source=a)", a=a, b=b) for a, b in pairs)
    times = bench.race(*works, rounds=20, seconds=0.002)
    bench.row(f"A hit after {hits:,} hits, against a new world", *times, at_most(1.1))


def churn(bench: Bench, content: gas.Content) -> None:
    buffs, actor = bench.size(1_000_000, quick=1000), lived_in(content).spawn("unit")
    with allocations() as in_use:
        readings = []
        for count in (buffs // 100, buffs):
            for _ in range(count):
                actor.remove_effect(actor.apply_effect("might"))
            readings.append(in_use())
    # Anything kept for each buff would come to megabytes.
    label = f"Memory growth over {buffs:,} applied and removed buffs"
    bench.row(label, readings[1] - readings[0], target=under(50_000, memory), unit=memory)


def plain_state(actor: gas.AbilitySystemComponent) -> dict[str, Any]:
    """What a game without snapshots would have to copy for this actor."""
    return {
        "base": {name: actor.base(name) for name in actor.attributes},
        "current": dict(actor.attributes),
        "tags": {str(tag): actor.tags.count(tag) for tag in actor.tags},
        "effects": [
            {
                "name": each.name,
                "source": each.source.id,
                "stacks": each.stacks,
                "remaining": each.remaining,
            }
            for each in actor.effects
        ],
        "abilities": actor.abilities,
        "cooldowns": {name: actor.cooldown(name).remaining for name in actor.abilities},
        "running": [{"name": each.name} for each in actor.running],
    }


def snapshot_and_restore(content: gas.Content, idle: int) -> tuple[Staged, list[dict[str, Any]]]:
    """Each restore has a frame and a hit each way to undo, and only undoing them is timed."""
    world = lived_in(content)
    core.populate(world, "bystander", idle)
    warrior, mage = arena.start_duel(world)
    state, snapshot = [plain_state(warrior), plain_state(mage)], world.snapshot()

    def play() -> None:
        warrior.apply_effect("plain_hit", source=mage)
        mage.apply_effect("plain_hit", source=warrior)
        world.tick(FRAME)

    def go_back() -> None:
        nonlocal snapshot
        world.restore(snapshot)
        snapshot = world.snapshot()

    play()
    require([plain_state(warrior), plain_state(mage)] != state, "the duel to move on")
    go_back()
    require([plain_state(warrior), plain_state(mage)] == state, "the duel to be restored")
    return Staged(play, go_back), state


def snapshots(bench: Bench) -> None:
    content, idle = arena.load(), bench.size(10_000, quick=100)
    (duel, state), (crowded, _) = (snapshot_and_restore(content, count) for count in (0, idle))
    deep_copy = Work("deepcopy(state)", deepcopy=copy.deepcopy, state=state)
    alone, copying, among = bench.race(duel, deep_copy, crowded)
    label = "Snapshot and restore of a duel: how much faster than deepcopy"
    bench.row(label, alone, copying, at_least(20), faster=True)
    bench.row(f"That duel among {idle:,} idle actors, against alone", among, alone, at_most(10))


def loading(bench: Bench) -> None:
    counts = bench.size((10_000, 1000), quick=(100, 10))
    with tempfile.TemporaryDirectory() as folder:
        packs = [write_pack(Path(folder, str(count)), count) for count in counts]
        times = bench.race(*(Work("load(p)", load=gas.load, p=pack) for pack in packs), rounds=1)
    bench.row("Loading {:,} definitions, against {:,}".format(*counts), *times, at_most(12))
