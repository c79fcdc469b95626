"""Times that are not whole flicks, and numbers that are not Python's own."""

import copy
import random

import pytest

import gas

CONTENT = gas.load(
    {
        "attribute_sets": {"Stats": {"Count": 0}},
        "clocks": {"turn": {}},
        "host": {"near": {"params": ["actor"], "returns": "boolean"}},
        "effects": {
            "beat": {
                "params": ["t"],
                "duration": "infinite",
                "period": "t",
                "tick_modifiers": [{"attribute": "Count", "add": 1}],
            },
            "brief": {"params": ["t"], "duration": "t", "stacking": {"limit": 5}},
            "turn": {"duration": 1, "clock": "turn"},
        },
        "abilities": {"cast": {"params": ["t"], "cooldown": "t", "tasks": [{"wait": "t"}]}},
        "actors": {"unit": {"attribute_sets": ["Stats"], "abilities": ["cast"]}},
    }
)


def unit(**options):
    world = gas.World(CONTENT, **options)
    return world, world.spawn("unit")


@pytest.mark.parametrize("rate", [11, 13, 17, 19, 23, 1024])
def test_a_period_of_one_nth_ticks_n_times_in_each_second(rate):
    world, actor = unit()
    actor.apply_effect("beat", params={"t": 1 / rate})
    for second in (1, 2, 3):
        world.tick(1)
        assert actor["Count"] == rate * second


def test_a_cooldown_duration_or_wait_of_any_length_is_over_after_a_tick_of_that_length():
    world, actor = unit()
    dice = random.Random(3)
    for turn in range(1000):
        t = dice.choice([dice.random(), 1 / dice.randint(1, 2000), dice.random() * 1000])
        assert actor.activate("cast", params={"t": t})
        brief = actor.apply_effect("brief", params={"t": t})
        world.tick(t) if turn % 2 else world.advance_to(world.now + t)
        assert actor.cooldown("cast").ready and not brief.active and not actor.is_running("cast")


@pytest.mark.parametrize("rate", [0.3, 0.55, 0.85, 1.1, 1.15, 1.3, 1.7, 2, 3])
def test_so_is_one_on_a_clock_that_runs_at_another_rate(rate):
    for t in (0.25, 1, 1.5, 2, 7):
        world, actor = unit()
        actor.set_clock_rate(rate)
        actor.activate("cast", params={"t": t})
        world.tick(t / rate)
        assert actor.cooldown("cast").ready and not actor.is_running("cast")


@pytest.mark.parametrize("t", [0.7, 0.1, 1 / 60, 1234.567, 2_592_000.1])
def test_a_timer_of_whole_flicks_is_not_shortened(t):
    assert unit()[1].apply_effect("brief", params={"t": t}).remaining == t


@pytest.mark.parametrize("parts", [11, 13])
def test_parts_of_a_turn_add_up_to_a_turn(parts):
    _, actor = unit()
    effect = actor.apply_effect("turn")
    for _ in range(parts):
        assert effect.active
        actor.advance_clock("turn", 1 / parts)
    assert not effect.active


def test_numpy_values_are_taken_as_python_ones():
    numpy = pytest.importorskip("numpy")
    world, actor = unit(seed=numpy.int64(7), host={"near": lambda actor: numpy.bool_(True)})
    params = {"t": numpy.array(2)}
    actor.apply_effect("brief", params=params, stacks=numpy.int32(2))
    world.tick(numpy.float32(0.5))
    assert world.evaluate("near(source)", source=actor) is True
    assert world[numpy.int64(1)] is actor and numpy.uint8(1) in world
    plain, twin = unit(seed=7)
    twin.apply_effect("brief", params={"t": 2}, stacks=2)
    plain.tick(0.5)
    assert world.to_data() == plain.to_data() and world.checksum() == plain.checksum()


def test_a_whole_number_that_would_lose_digits_is_refused():
    _, actor = unit()
    actor.set_base("Count", 2**60)
    for call in (
        lambda: actor.apply_effect("brief", params={"t": 2**60 + 1}),
        lambda: actor.set_base("Count", 2**60 + 1),
    ):
        with pytest.raises(gas.GasError, match="which a float cannot hold exactly"):
            call()


def test_a_copied_worlds_host_function_asks_about_the_copy():
    world, actor = unit(host={"near": lambda actor: len(actor.world.actors) > 1})
    twin = copy.deepcopy(world)
    twin.spawn("unit")
    assert twin.evaluate("near(source)", source=twin[1])
    assert not world.evaluate("near(source)", source=actor)
