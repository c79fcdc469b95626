import pytest

RULES = """
[effects.poison]
clock = "turn"
duration = 3
period = 1
tick_modifiers = [{ attribute = "Damage", add = 4 }]

[effects.rally]
clock = "round"
duration = 2
modifiers = [{ attribute = "Power", add = 1 }]

[effects.slow]
duration = 4
clock_rate = 0.5

[abilities.brace]
clock = "turn"
cooldown = 2
tasks = [{ wait = 1 }, "owner.Mana += 1"]
"""


@pytest.fixture
def world(make_world):
    return make_world(RULES)


def test_a_hand_clock_ignores_time_and_other_actors(world, mage, foe):
    poison = mage.apply_effect("poison")
    world.tick(100)
    foe.advance_clock("turn")
    assert (mage["Health"], poison.remaining) == (100, 3)
    mage.advance_clock("turn")
    assert (mage["Health"], poison.remaining, mage.time("turn"), world.now) == (96, 2, 1, 100)


@pytest.mark.parametrize("steps", [[5], [1] * 5, [0.5] * 10, [0, 2.5, 2.5]])
def test_any_split_of_turns_gives_the_same_result(steps, mage):
    mage.apply_effect("poison")
    for step in steps:
        mage.advance_clock("turn", step)
    assert (mage["Health"], mage.effects, mage.time("turn")) == (88, (), 5)


def test_a_world_clock_moves_for_everyone(world, mage, foe):
    mage.apply_effect("rally")
    world.advance_clock("round")
    foe.apply_effect("rally")
    world.advance_clock("round")
    assert (mage["Power"], foe["Power"]) == (20, 21)


def test_waits_and_cooldowns_follow_their_abilitys_clock(mage):
    mage.grant_ability("brace")
    mage.activate("brace")
    mage.advance_clock("turn")
    assert mage["Mana"] == 101 and mage.activate("brace").reasons == ("cooldown",)
    mage.advance_clock("turn")
    assert mage.activate("brace")


def test_restoring_winds_a_hand_clock_back(world, mage):
    mage.apply_effect("poison")
    mark = world.snapshot()
    mage.advance_clock("turn", 3)
    world.restore(mark)
    mage.advance_clock("turn")
    assert (mage["Health"], mage.time("turn")) == (96, 1)


def test_effects_multiply_the_rate_that_the_game_sets(world, mage):
    mage.set_clock_rate(0.5)
    mage.apply_effect("slow")
    world.tick(6)
    assert (mage.time(), mage.clock_rate) == (2, 0.5)


def test_a_paused_actor_keeps_its_timers(world, mage):
    stun = mage.apply_effect("stun")
    mage.set_clock_rate(0)
    world.tick(100)
    mage.set_clock_rate(1)
    world.tick(1.5)
    assert stun.remaining == 0.5
