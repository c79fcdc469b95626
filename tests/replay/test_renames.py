"""A rename does not stop playback, even where a built-in event has the name in its tag."""

import pytest

import gas
from gas import replay

RULES = """
tags."State.Wet" = ""
attribute_sets.Stats = { Mana = 5, Heard = 0 }
effects.soak = { duration = 1, grants = ["State.Wet"] }
abilities.splash = { cost = { Mana = 1 }, tasks = [{ apply = "soak" }] }
actors.mage = { attribute_sets = ["Stats"], abilities = ["splash"], effects = ["ear"] }

[effects.ear]
duration = "infinite"

[[effects.ear.triggers]]
after = ["Gas.Ability.Ended", "Gas.Effect.Applied", "Gas.Tag.Gained", "Gas.Attribute.Changed.Mana"]
do = ["owner.Heard += 1"]
"""


@pytest.mark.parametrize(
    ("old", "new"),
    [("splash", "spray"), ("soak", "drench"), ("Mana", "Ether"), ("State.Wet", "State.Damp")],
)
def test_a_trigger_on_a_built_in_event_follows_a_rename(tmp_path, old, new):
    world = gas.World(gas.loads(RULES))
    with replay.record(world, tmp_path / "fight.replay"):
        world.spawn("mage").activate("splash")
    content = gas.loads(RULES.replace(old, new), f'redirects."{old}" = "{new}"')
    played = replay.Replay(tmp_path / "fight.replay", content)
    assert played.play() is None
    assert played.world[1]["Heard"] == world[1]["Heard"] >= 4
