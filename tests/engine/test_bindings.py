"""Bound stacks: a parent takes with it those of its own that are left, and no others."""

import pytest

import gas
from tests.scene import scene

RULES = """
effects.e = { duration = "infinite", stacking = { limit = "target.Strength" } }
abilities.a.tasks = [{ apply = "e", stacks = 3, bound = true }, { wait = 99 }]
abilities.b.extends = "a"
"""


@pytest.fixture(params=["live", "saved", "restored"])
def interlude(request, tmp_path):
    def go_on(world):
        if request.param == "saved":
            world.save(tmp_path / "save")
            return gas.World.load(tmp_path / "save", world.content)
        if request.param == "restored":
            mark = world.snapshot()
            world.actors[-1].remove_effect("e", stacks=1)
            world.restore(mark)
        return world

    return go_on


def test_stacks_that_replace_removed_ones_are_not_the_parents(interlude):
    world, unit = scene(RULES)
    unit.activate("a", target=world.spawn("unit"))
    world = interlude(world)
    unit, foe = world.actors
    foe.remove_effect("e", stacks=2)
    foe.apply_effect("e", stacks=4)
    unit, foe = interlude(world).actors
    unit.cancel("a")
    assert foe.stacks("e") == 4


@pytest.mark.parametrize("removed, after_a, after_b", [(0, 5, 2), (2, 3, 0), (4, 3, 0), (6, 2, 0)])
def test_unbound_stacks_are_removed_first_and_then_the_oldest_parents(
    interlude, removed, after_a, after_b
):
    world, unit = scene(RULES)
    unit.activate("a")
    unit.apply_effect("e", stacks=2)
    unit.activate("b")
    (unit,) = interlude(world).actors
    if removed:
        unit.remove_effect("e", stacks=removed)
    unit.cancel("a")
    assert unit.stacks("e") == after_a
    unit.cancel("b")
    assert unit.stacks("e") == after_b


def test_stacks_lost_to_a_lower_limit_are_forgotten_too():
    _, unit = scene(RULES)
    unit.activate("a")
    for limit in (1, 9):
        unit.set_base("Strength", limit)
        unit.apply_effect("e", stacks=2)
    unit.cancel("a")
    assert unit.stacks("e") == 2
