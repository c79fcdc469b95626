import itertools

import pytest

import gas
from gas.testing import DeterminismError, check_determinism


@pytest.fixture
def world(gas_content):
    return gas.World(gas_content, seed=3)


def test_a_deterministic_game_passes_and_ends_as_if_played_once(gas_content, world):
    def game(world):
        mage = world.spawn("mage")

        def step(frame):
            mage.activate("strike", target=world.spawn("ogre"))
            world.tick(0.4)

        return step

    check_determinism(world, game(world), frames=12, rollback=3)
    once = gas.World(gas_content, seed=3)
    list(map(game(once), range(12)))
    assert world.checksum() == once.checksum()


def test_state_kept_outside_the_world_is_caught_at_its_frame(world):
    ogre, amounts = world.spawn("ogre"), itertools.count(10, 10)

    def step(frame):
        if frame == 4:
            ogre.set_base("Armor", next(amounts))

    with pytest.raises(DeterminismError, match=r"(?s)frame 4 .*first: .*10.*again: .*20"):
        check_determinism(world, step, frames=10)


def test_a_difference_that_leaves_no_record_is_named_by_its_place(world):
    steps = itertools.count(1)
    with pytest.raises(DeterminismError) as caught:
        check_determinism(world, lambda frame: world.tick(next(steps)), frames=1)
    assert caught.value.difference.startswith("now\n")


def test_the_games_own_state_is_restored_and_compared(world):
    game, leak = {"x": 0}, itertools.count()
    own = {"save": game.copy, "restore": game.update}
    check_determinism(world, lambda frame: game.update(x=game["x"] + 1), frames=5, **own)
    assert game == {"x": 5}
    with pytest.raises(DeterminismError, match="game.x"):
        check_determinism(world, lambda frame: game.update(x=next(leak)), frames=5, **own)
