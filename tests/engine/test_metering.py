"""`partial_tick = "always"`: ticks that pay for exactly the time that an effect is active."""

import random

import pytest

import gas
from tests.scene import content, scene

DRAIN = """[effects.e]
duration = 10
period = 1
partial_tick = "always"
tick_modifiers = [{ attribute = "X", add = 8 }]
active_while = { none = ["Wet"] }
"""


def test_inhibition_and_removal_pay_what_has_built_up():
    world, unit = scene(DRAIN)
    unit.apply_effect("e")
    world.tick(1.25)
    assert unit["X"] == 8
    unit.tags.add("Wet")
    assert unit["X"] == 10
    world.tick(3)
    unit.tags.remove("Wet")
    world.tick(0.5)
    unit.remove_effect("e")
    assert unit["X"] == 14


@pytest.mark.parametrize("stop", ['{ remove = "this" }', '{ apply = "soak" }'])
def test_a_tick_that_stops_its_own_effect_is_paid_once(stop):
    world, unit = scene(f'{DRAIN}on_tick = [{stop}]\n[effects.soak]\nduration=99\ngrants=["Wet"]')
    unit.apply_effect("e")
    world.tick(20)
    assert unit["X"] == 8


def test_an_effect_goes_on_if_its_last_tick_undoes_the_reason_to_stop():
    world, unit = scene(
        f'{DRAIN}on_tick = [{{ remove = "soak" }}]\n[effects.soak]\nduration=99\ngrants=["Wet"]'
    )
    unit.apply_effect("e")
    world.tick(0.5)
    unit.apply_effect("soak")
    world.tick(20)
    assert unit["X"] == 80


def test_a_despawned_holder_is_not_ticked():
    world, unit = scene(DRAIN + 'on_tick = ["source.Gold += 1"]')
    other = world.spawn("unit")
    other.apply_effect("e", source=unit)
    world.tick(0.5)
    world.despawn(other)
    assert unit["Gold"] == 0


@pytest.mark.parametrize("seed", range(12))
def test_the_strongest_of_many_pays_its_rate_for_its_time_across_saves(seed, tmp_path):
    pick = random.Random(seed)
    world, unit = scene(
        f"""[effects.e]
        params = ["rate"]
        duration = 4
        period = "{pick.choice(["1", "0.7", "1 / 11", "9"])}"
        partial_tick = "always"
        strongest = {{ by = "rate" }}
        tick_modifiers = [{{ attribute = "X", add = "rate" }}]"""
    )
    period = world.content.effects["e"].period
    burns = sorted((pick.randrange(200), pick.randint(1, 9)) for _ in range(8))
    for start, rate in burns:
        world.advance_to(start / 20)
        world.save(tmp_path / "save")
        world = gas.World.load(tmp_path / "save", world.content)
        world[unit.id].apply_effect("e", params={"rate": rate})
    world.tick(9)
    rates = (max((r for at, r in burns if at <= t < at + 80), default=0) for t in range(300))
    seconds = 1 / 11 if period == "1 / 11" else float(period)
    assert world[unit.id]["X"] * seconds == pytest.approx(sum(rates) / 20)


@pytest.mark.parametrize("key", ['period_on_resume = "tick"', "stacking.reset_period = true"])
def test_what_would_add_or_lose_time_is_a_load_error(key):
    with pytest.raises(gas.ContentError, match="pays by time alone"):
        content(DRAIN + key)
