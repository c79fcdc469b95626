import random
from collections import Counter

import pytest

import gas
from tests.actions.fixture import COMMANDS, content

PACK = content(
    '[abilities.Sprint]\ngrants = ["Close"]\ntasks = [{ wait = { release = true } }]',
    """
  { command = "Run", to = "Sprint", beside = true },
  { from = "idle", command = "Roll", to = "Dodge" },
  { window = "hit", command = "Both", to = "Finisher" },
  { from = "idle", command = "Twice", to = "Special" },
""",
    ("Sprint",),
    moveset="capacity = 3",
    commands=COMMANDS
    + """
B = {}
Roll = { tap = "B", time = 0.1 }
Run = { hold = "B", time = 0.1 }
Both = { chord = ["H", "S"], time = 0.04, replace = false }
Twice = { sequence = ["D", "D"], time = 0.1 }
""",
)


def mash(seed, split=1):
    dice, world = random.Random(seed), gas.World(PACK)
    fighter, trace = world.spawn("fighter", {"Stamina": 200}), world.trace()
    snapshot = world.snapshot()
    for _ in range(400):
        roll, button = dice.random(), dice.choice("LLLHSDB")
        if roll < 0.5:
            fighter.buffer.press(button)
        elif roll < 0.8:
            fighter.buffer.release(button)
        elif roll < 0.88:
            frames = dice.randint(1, 12)
            fighter.apply_effect(dice.choice(["stun", "hit_stop"]), params={"frames": frames})
        elif roll < 0.97:
            snapshot = world.snapshot()
        else:
            world.restore(snapshot)
        for _ in range(dice.randint(0, 5) * split):
            world.tick(1 / 60 / split)
    fighter.buffer.release("B")
    world.tick(5)
    return world, fighter, trace


@pytest.mark.parametrize("seed", range(12))
def test_mashing_leaves_nothing_unaccounted_for(seed):
    world, fighter, trace = mash(seed)
    commands = trace.of(gas.CommandChange)
    pressed = [each.id for each in commands if each.kind == "pressed"]
    assert sorted(each.id for each in commands if each.outcome) == pressed
    assert len(set(pressed)) == len(pressed) > 100

    windows = Counter()
    for change in trace:
        if isinstance(change, gas.MontageChange):
            windows[change.id, change.name] += {"opened": 1, "closed": -1}[change.kind]
            assert windows[change.id, change.name] in (0, 1)
        elif getattr(change, "kind", "") == "activated" and change.ability != "Sprint":
            assert not +windows
    assert not +windows
    assert (list(fighter.tags), fighter.running, fighter.buffer.commands) == ([], (), ())


@pytest.mark.parametrize("seed", range(12))
def test_no_command_starts_after_its_ttl(seed):
    local, rate, since, born = 0.0, 1.0, 0.0, {}
    for change in mash(seed)[2]:
        local, since = local + (change.time - since) * rate, change.time
        kind = getattr(change, "kind", "")
        if kind == "clock":
            rate = change.rate
        elif kind in ("pressed", "recognised"):
            born[change.id] = local
        elif kind == "started":
            assert local - born[change.id] < 0.3 - 1e-9


@pytest.mark.parametrize("seed", range(4))
def test_mashing_does_not_depend_on_the_frame_rate(seed):
    (one, _, one_trace), (other, _, other_trace) = mash(seed), mash(seed, split=4)
    assert (one.checksum(), one_trace) == (other.checksum(), other_trace)
