"""Snapshots stay true, and small, as the journal is tidied. `GAS_FUZZ_RUNS=500` is a long run."""

import gc
import os
import random
import tracemalloc

import pytest

import gas
from gas.engine.core import history
from tests.scene import content

RUNS = int(os.environ.get("GAS_FUZZ_RUNS", 6))
PACK = content(
    """
[effects.haste]
duration = 1.5
modifiers = [{ attribute = "Speed", add = "source.Power" }]
grants = ["Buff.Haste"]
triggers = [{ after = "Harm", do = ["owner.Gold += 1"] }]

[effects.poison]
duration = 2
period = 0.5
stacking = { limit = 3 }
on_tick = [{ emit = "Harm", params = { amount = "rand_int(1, 3)" } }]

[effects.freeze]
duration = 0.25
clock_rate = 0

[abilities.sting]
cooldown = { time = 1, charges = 2 }
grants = ["Busy"]
tasks = [
  { apply = "haste", bound = true },
  { race = [[{ wait = 0.75 }], [{ wait = { event = "Harm" } }]] },
  { apply = "poison" },
  "owner.Power = rand_int(1, 9)",
]

[actors.wasp]
attribute_sets = ["Stats"]
abilities = ["sting"]
"""
)


def hive():
    world = gas.World(PACK)
    for _ in range(4):
        world.spawn("wasp")
    return world


def swarm(world, rng, rounds):
    for _ in range(rounds):
        one, other = rng.sample(world.actors, 2)
        one.activate("sting", target=other)
        other.apply_effect(rng.choice(["haste", "poison", "freeze"]), source=one)
        if rng.random() < 0.15:
            world.despawn(one)
            world.spawn("wasp")
        world.tick(0.25)


def future(world):
    """Where a state leads, which also shows what a checksum leaves out: timers and hooks."""
    swarm(world, random.Random(0), 4)
    return world.checksum()


@pytest.mark.parametrize("seed", [34, *range(100, 100 + RUNS)], ids="seed{}.".format)
def test_snapshots_can_be_held_dropped_and_restored_in_any_order(seed, monkeypatch):
    monkeypatch.setattr(history, "_TIDY_ABOVE", [16, 256, history._TIDY_ABOVE][seed % 3])
    world, rng, held = hive(), random.Random(seed), []

    def check(snapshot, checksum, leads_to):
        world.restore(snapshot)
        assert world.checksum() == checksum
        if rng.random() < 0.5:
            assert future(world) == leads_to

    for step in rng.choices(["play", "hold", "drop", "restore"], [4, 4, 2, 2], k=80):
        if step == "play":
            swarm(world, rng, rng.choice([1, 5, 60]))
        elif step == "hold" or not held:
            held.append((world.snapshot(), world.checksum(), future(world)))
        elif step == "drop":
            del held[rng.randrange(len(held))]
        else:
            check(*rng.choice(held))
    for each in rng.sample(held, len(held)):
        check(*each)


def play_on(world, rng):
    swarm(world, rng, 1)


def snapshot_each_round(world, rng):
    world.snapshot()
    swarm(world, rng, 1)


def roll_back_each_round(world, rng):
    snapshot = world.snapshot()
    swarm(world, rng, 1)
    world.restore(snapshot)
    swarm(world, rng, 1)


@pytest.mark.parametrize("play", [play_on, snapshot_each_round, roll_back_each_round])
def test_memory_is_flat_while_an_old_snapshot_is_held(play, monkeypatch):
    monkeypatch.setattr(history, "_TIDY_ABOVE", 256)
    world, rng = hive(), random.Random(0)
    swarm(world, rng, 20)
    old, checksum = world.snapshot(), world.checksum()

    def bytes_after(rounds):
        for _ in range(rounds):
            play(world, rng)
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        early, late = bytes_after(100), bytes_after(700)
    finally:
        tracemalloc.stop()
    assert late - early < 100_000
    world.restore(old)
    assert world.checksum() == checksum


def test_nothing_is_kept_once_every_snapshot_is_dropped():
    world, rng = hive(), random.Random(0)
    held = []
    for _ in range(10):
        held.append(world.snapshot())
        swarm(world, rng, 5)
    world.restore(held[4])
    held.clear()
    swarm(world, rng, 1)
    assert not world._kernel.history.recording


def test_a_despawned_source_survives_going_back_to_before_it_spawned():
    world = gas.World(PACK)
    crowd = [world.spawn("unit") for _ in range(300)]
    early = world.snapshot()
    source = world.spawn("unit")
    source.set_base("Power", 7)
    for each in crowd:
        each.apply_effect("haste", source=source)
    world.despawn(source)
    late, checksum = world.snapshot(), world.checksum()
    world.restore(early)
    for gold in range(3000):
        crowd[0].set_base("Gold", gold)
    world.restore(late)
    assert (source["Power"], world.checksum()) == (7, checksum)


def test_an_actor_from_an_undone_timeline_is_refused_however_long_ago_it_died():
    world = gas.World(PACK)
    survivor, early = world.spawn("unit"), world.snapshot()
    ghosts = [world.spawn("unit") for _ in range(2000)]
    for each in ghosts:
        world.despawn(each)
    world.restore(early)
    with pytest.raises(gas.GasError, match="a timeline that has been undone"):
        survivor.apply_effect("haste", source=ghosts[0])
