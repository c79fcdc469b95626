"""Timers fire in the order of a sorted list. `GAS_FUZZ_RUNS=2000` makes it a long run."""

import os
import random
from fractions import Fraction

import pytest

import gas
from tests.scene import content, ends

RUNS = int(os.environ.get("GAS_FUZZ_RUNS", 8))
PACK = content(
    """
effects.own = { params = ["seconds"], duration = "seconds" }
effects.shared = { params = ["seconds"], duration = "seconds", clock = "world" }
"""
)
# With these rates and times, every expiry falls on a whole flick.
RATES = [0, Fraction(1, 2), 1, 1, 2]
GRAIN = Fraction(1, 100)


class Timers:
    """A world of effects that do nothing but expire, beside a plain table of their times left."""

    def __init__(self, rng):
        self.rng, self.world = rng, gas.World(PACK)
        self.actors = [self.world.spawn("unit") for _ in range(5)]
        self.rates = dict.fromkeys(self.actors, 1)
        self.left = {}  # by actor, effect and id, oldest first
        self.handles = {}
        self.now = Fraction(0)
        self.marks = []
        self.expired = []
        self.world.on_effect(self.hear)

    def hear(self, change):
        if change.reason == "expired":
            self.expired.append((change.time, (change.actor, change.effect, change.id)))

    def seconds(self):
        return GRAIN * self.rng.randint(1, self.rng.choice([3, 30, 300, 3000]))

    def some(self):
        share = self.rng.choice([0.01, 0.1, 0.6])
        return [key for key in self.left if self.rng.random() < share]

    def start(self):
        for _ in range(self.rng.choice([1, 10, 150])):
            actor, name = self.rng.choice(self.actors), self.rng.choice(["own", "own", "shared"])
            seconds = self.seconds()
            handle = actor.apply_effect(name, params={"seconds": float(seconds)})
            key = actor, name, handle.id
            self.left[key], self.handles[key] = seconds, handle

    def cancel(self):
        for key in self.some():
            key[0].remove_effect(self.handles[key])
            del self.left[key]

    def retime(self):
        for key in self.some():
            self.left[key] = self.seconds()
            self.handles[key].retime(float(self.left[key]))

    def change_rate(self):
        actor = self.rng.choice(self.actors)
        self.rates[actor] = self.rng.choice(RATES)
        actor.set_clock_rate(float(self.rates[actor]))

    def snapshot(self):
        tables = dict(self.rates), dict(self.left), dict(self.handles)
        self.marks.append((self.world.snapshot(), self.now, tables))

    def restore(self):
        if self.marks:
            snapshot, self.now, tables = self.rng.choice(self.marks)
            self.rates, self.left, self.handles = map(dict, tables)
            self.world.restore(snapshot)

    def tick(self, seconds=None):
        seconds, due = seconds or self.seconds() / 2, []
        for key, left in list(self.left.items()):
            rate = self.rates[key[0]] if key[1] == "own" else 1
            self.left[key] -= seconds * rate
            if self.left[key] <= 0:
                due.append((float(self.now + left / rate), key))
                del self.left[key]
        self.now += seconds
        self.expired.clear()
        self.world.tick(float(seconds))
        assert self.expired == sorted(due, key=lambda each: each[0])


@pytest.mark.parametrize("seed", range(RUNS), ids="seed{}.".format)
def test_hundreds_of_timers_fire_by_time_and_then_by_age(seed):
    rng = random.Random(seed)
    timers = Timers(rng)
    steps = "start start tick tick tick cancel retime change_rate change_rate snapshot restore"
    for step in rng.choices(steps.split(), k=100):
        getattr(timers, step)()
    timers.tick(61)
    assert {key[0].clock_rate for key in timers.left} <= {0}
    assert not list(timers.world._kernel.schedule)


@pytest.mark.parametrize("count", [1, 16, 40])
def test_timers_that_start_during_hit_stop_run_from_its_end(count):
    world = gas.World(PACK)
    actor = world.spawn("unit")
    actor.set_clock_rate(0)
    handles = [actor.apply_effect("own", params={"seconds": 1}) for _ in range(count)]
    world.tick(5)
    actor.set_clock_rate(1)
    world.tick(0.99)
    assert len(actor.effects) == len(handles)
    world.tick(0.01)
    assert len(actor.effects) == 0


def listings(world):
    schedule = world._kernel.schedule
    held = [schedule.near, schedule._keys, schedule._stale, *schedule._buckets.values()]
    return sum(map(len, held))


def replace(world, actor, handles, rng):
    actor.remove_effect(handles.pop(rng.randrange(len(handles))))
    handles.append(actor.apply_effect("own", params={"seconds": rng.uniform(100, 5000)}))


def retime(world, actor, handles, rng):
    rng.choice(handles).retime(rng.uniform(100, 5000))


def retime_alike(world, actor, handles, rng):
    rng.choice(handles).retime(rng.choice([100, 200]))


def roll_back(world, actor, handles, rng):
    snapshot = world.snapshot()
    replace(world, actor, handles.copy(), rng)
    world.restore(snapshot)


@pytest.mark.parametrize("churn", [replace, retime, retime_alike, roll_back])
@pytest.mark.parametrize("count", [10, 200])
@pytest.mark.parametrize("frame", [0, 0.01], ids=["no ticks", "ticks"])
def test_cancelled_timers_do_not_pile_up(churn, count, frame):
    world, rng = gas.World(PACK), random.Random(0)
    actor = world.spawn("unit")
    handles = [actor.apply_effect("own", params={"seconds": 100 + n}) for n in range(count)]
    for _ in range(3000):
        churn(world, actor, handles, rng)
        if frame:
            world.tick(frame)
    assert listings(world) < 5 * count + 70
    log = ends(world)
    world.tick(5000)
    assert len(log) == count
