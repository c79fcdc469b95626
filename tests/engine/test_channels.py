"""The order in which a channel's amounts count."""

import os
import random
from functools import reduce
from operator import add, mul

import pytest

import gas
from tests.scene import effect, scene

ROOTS = effect("root", "override = 0", attribute="Speed", more="stacking = { limit = 1 }") + effect(
    "sprint", "override = 20", attribute="Speed"
)


def test_a_restacked_override_is_the_newest():
    world, unit = scene(ROOTS)
    speeds = []
    for name in ("root", "sprint", "root", "sprint", "root"):
        unit.apply_effect(name)
        speeds.append(unit["Speed"])
    assert speeds == [0, 20, 0, 20, 0]
    assert [each.effect for each in unit.explain("Speed").modifiers if not each.off] == ["root"]

    loaded = gas.World.from_data(world.to_data(), world.content)[unit.id]
    loaded.set_base("Speed", 1)
    assert loaded["Speed"] == 0


def test_a_restacked_override_still_loses_to_a_higher_priority():
    _, unit = scene(ROOTS + effect("dash", "override = 50, priority = 1", attribute="Speed"))
    for name in ("root", "dash", "root"):
        unit.apply_effect(name)
    assert unit["Speed"] == 50


AMOUNTS = "".join(
    effect(channel, f'{channel} = "n"', attribute=attribute, more='params = ["n"]')
    for channel, attribute in (("add", "X"), ("multiply", "Power"), ("override", "Gold"))
)


def test_amounts_are_added_from_oldest_to_newest_on_every_python():
    _, unit = scene(AMOUNTS)
    for amount in (0.1, 0.2, 0.3):
        unit.apply_effect("add", params={"n": amount})
    assert unit["X"] == unit.explain("X").channels["add"] == 0.6000000000000001


@pytest.mark.parametrize("seed", range(int(os.environ.get("GAS_FUZZ_RUNS", 2))))
def test_long_channels_give_the_same_bits_as_short_ones(seed):
    dice = random.Random(seed)
    _, unit = scene(AMOUNTS, Power=1)
    held = {"add": [], "multiply": [], "override": []}
    for step in range(900):
        name = dice.choice(list(held))
        if held[name] and dice.random() < (0.2 if step < 600 else 0.9):
            index = dice.choice([0, -1, dice.randrange(len(held[name]))])
            unit.remove_effect(held[name].pop(index)[0])
        else:
            amount = dice.uniform(0.5, 1.5)
            held[name].append((unit.apply_effect(name, params={"n": amount}), amount))
        adds, factors, overrides = ([amount for _, amount in each] for each in held.values())
        assert unit["X"] == reduce(add, adds, 0)
        assert unit["Power"] == reduce(mul, factors, 1)
        assert unit["Gold"] == [0, *overrides][-1]
        if step == 600:
            assert [each.amount for each in unit.explain("X").modifiers] == adds


def test_a_value_can_be_read_from_another_base():
    _, unit = scene(effect("keen", "add = 5", 'percent = 100, for = ["Elem.Fire"]'))
    unit.apply_effect("keen")
    assert (unit.value("X", base=10), unit.value("X", ["Elem.Fire"], base=10)) == (15, 30)
    with pytest.raises(gas.GasError, match="the base must be a finite number"):
        unit.value("X", base="10")
