"""Effects with `strongest` that also get in one another's way."""

import pytest

import gas


@pytest.mark.parametrize(
    "rivalry", [{"suppresses": "stance"}, {"suppresses": "Stance", "tags": ["Stance"]}]
)
def test_of_two_that_would_suppress_each_other_the_better_takes_over(rivalry):
    stance = {"duration": "level", "strongest": {"by": "level", "count": 2}, **rivalry}
    pack = {"tags": {"Stance": ""}, "effects": {"stance": stance}, "actors": {"monk": {}}}
    world = gas.World(gas.load(pack))
    monk = world.spawn("monk")
    for level in (1, 2, 3):
        monk.apply_effect("stance", level=level)
    world.tick(1)
    assert [(each.level, each.inhibited) for each in monk.effects] == [(2, True), (3, False)]
