"""Reading and advancing hand clocks from content."""

import random

import pytest

import gas
from tests.scene import content, ends, scene

TURNS = """
clocks = { turn = {}, round = { scope = "world" } }
abilities.strike.cooldown = { time = 2, charges = 2, clock = "turn" }
abilities.plot.clock = "turn"
abilities.plot.tasks = [{ repeat = 3, do = [{ wait = 1.5 }, "owner.X = 2 * owner.X + 1"] }]
effects.pass = { params = ["n"], on_apply = [{ advance = "turn", by = "n" }] }
[effects.bleed]
clock = "turn"
duration = 3
period = 1
tick_modifiers = [{ attribute = "X", add = 5 }]
on_end = ["owner.X *= 3"]
"""


@pytest.mark.parametrize("seed", range(8))
def test_the_task_does_what_the_games_call_does(seed):
    def play(advance):
        pick, (world, unit) = random.Random(seed), scene(TURNS)
        log, seen = ends(world), []
        for _ in range(30):
            unit.activate(pick.choice(["strike", "plot"]))
            if pick.random() < 0.4:
                unit.apply_effect("bleed")
            advance(unit, pick.choice([0, 0.5, 1, 1, 4]))
            seen.append((unit["X"], unit.time("turn"), unit.cooldown("strike").remaining))
        return log, seen

    by_task = play(lambda unit, n: unit.apply_effect("pass", params={"n": n}))
    assert by_task == play(lambda unit, n: unit.advance_clock("turn", n))


def test_the_next_task_sees_what_fell_due_and_can_read_each_clock():
    world, unit = scene(
        TURNS
        + """[effects.e]
        on_apply = [
          { advance = "turn", by = 2 },
          { advance = "round" },
          "owner.Gold = owner.X + 100 * time(owner, 'turn') + 1000 * time(owner, 'round')",
          "owner.Armor = time(owner) + 10 * time(owner, 'world')",
        ]"""
    )
    unit.set_clock_rate(0.5)
    world.tick(2)
    unit.apply_effect("bleed")
    unit.apply_effect("e")
    assert (unit["Gold"], unit["Armor"]) == (1210, 21)


def test_an_error_undoes_the_advance_and_leaves_nothing_due():
    failing = '[effects.e]\non_apply = [{ advance = "turn", by = 3 }, "owner.X /= owner.Gold"]'
    world, unit = scene(TURNS + failing)
    unit.apply_effect("bleed")
    unit.apply_effect("bleed")
    with pytest.raises(gas.GasError, match="zero"):
        unit.apply_effect("e")
    world.tick(9)
    assert (unit["X"], unit.time("turn"), unit.stacks("bleed")) == (0, 0, 2)


def test_a_tick_that_advances_its_own_clock_is_stopped():
    _, unit = scene(TURNS + 'on_tick = [{ advance = "turn" }, { retime = "this", by = 1 }]')
    unit.apply_effect("bleed")
    with pytest.raises(gas.GasError, match="steps|no time"):
        unit.apply_effect("pass", params={"n": 1})


@pytest.mark.parametrize(
    "keys, message",
    [
        ('on_apply = [{ advance = "trun" }]', "did you mean 'turn'"),
        ('on_apply = [{ advance = "turn", by = -1 }]', "cannot go back"),
        ('on_apply = [{ advance = "round", on = "source" }]', "no other actor"),
        ("duration = \"time(owner, 'rund')\"", "did you mean 'round'"),
        ("duration = 1\nends_when = \"time(owner, 'turn') > 1\"", "time"),
    ],
)
def test_a_misused_clock_is_a_load_error(keys, message):
    with pytest.raises(gas.ContentError, match=message):
        content(f"{TURNS}[effects.e]\n{keys}")


def test_a_task_that_advances_a_clock_adds_to_the_games_own_advance():
    rules = """
    clocks.turn = {}
    effects.haste = { duration = 1, clock = "turn", on_end = [{ advance = "turn" }] }
    """
    for steps in ([3], [1, 1, 1]):
        _, unit = scene(rules)
        unit.apply_effect("haste")
        for step in steps:
            unit.advance_clock("turn", step)
        assert unit.time("turn") == 4
