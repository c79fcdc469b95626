"""A game of turns happens at one instant, so its logs and its stops go by hand clocks."""

import pytest

import gas
from gas import replay
from gas.explain import timeline
from tests.scene import scene

RULES = """
clocks = { turn = {}, round = { scope = "world" } }

[effects.bleed]
clock = "turn"
duration = "infinite"
period = 2
tick_modifiers = [{ attribute = "Health", add = -5 }]
"""


@pytest.fixture
def played(tmp_path):
    world, unit = scene(RULES)
    unit.apply_effect("bleed")
    with replay.record(world, tmp_path / "fight"):
        for _ in range(3):
            unit.advance_clock("turn", 3)
            world.advance_clock("round")
    return replay.Replay(tmp_path / "fight")


def test_the_log_shows_each_step_of_a_clock_before_what_it_causes(played):
    assert played.play(1, "round") is None
    assert timeline(played.log).splitlines() == [
        "0.000s  unit#1  clock turn 0 -> 2",
        "0.000s  unit#1  effect bleed ticked",
        "0.000s  unit#1  Health 100 -> 95 (-5)",
        "0.000s  unit#1  clock turn 2 -> 3",
        "0.000s  world   clock round 0 -> 1",
    ]


def test_playback_goes_on_from_one_reading_to_the_next(played):
    healths = [played.play(turn, "turn") or played.world[1]["Health"] for turn in (0, 4, 6)]
    assert healths == [100, 90, 85]
    assert played.play() is None and played.world[1].time("round") == 3


@pytest.mark.parametrize(
    "until, clock, message",
    [(1, "trun", "did you mean 'turn'"), (None, "turn", "give the reading")],
)
def test_a_stop_needs_a_known_clock_and_a_reading(played, until, clock, message):
    with pytest.raises(gas.GasError, match=message):
        played.play(until, clock)
