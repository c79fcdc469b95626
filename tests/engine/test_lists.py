import pytest

import gas
from gas.testing import evaluate

CHAIN = gas.loads(
    """
attribute_sets.Body = { Health = 100 }
actors.unit = { attribute_sets = ["Body"], abilities = ["arc", "hoard"] }
host.near = { params = ["actor"], returns = "actors" }

[abilities.arc]
vars = { struck = "[owner]", damage = 40 }
tasks = [{ repeat = 4, do = [
  { each = "first([foe for foe in near(struck[-1]) if foe not in struck])", do = [
    "target.Health -= damage", "damage /= 2", "struck += [target]",
  ] },
  { wait = 1 },
] }]

[abilities.hoard]
tasks = ["heap = [1]", { repeat = 17, do = ["heap += [each for each in heap]", { wait = 1 }] }]
"""
)


def test_plus_joins_lists():
    assert evaluate(CHAIN, "[1, 2] + [] + [3]") == (1, 2, 3)


@pytest.mark.parametrize("formula", ["[1] + 2", "2 + [1]", "[1] - [1]"])
def test_a_list_joins_only_a_list(formula):
    with pytest.raises(gas.GasError, match="expected a"):
        evaluate(CHAIN, formula)


def test_a_run_remembers_whom_it_struck_across_a_save():
    host = {"near": lambda actor: world.actors}
    world = gas.World(CHAIN, host=host)
    caster, *_ = (world.spawn("unit") for _ in range(4))
    caster.activate("arc")
    world.tick(1.5)
    world = gas.World.from_data(world.to_data(), CHAIN, host)
    world.tick(5)
    assert [each["Health"] for each in world] == [100, 60, 80, 90]


def test_a_list_cannot_grow_past_what_a_save_holds():
    world = gas.World(CHAIN)
    world.spawn("unit").activate("hoard")
    with pytest.raises(gas.GasError, match="at most 100,000 items"):
        world.tick(20)
