"""Files that were written in format 1 open in every later version. Never write them again."""

import hashlib
import json
from pathlib import Path

import gas
from gas.replay import Replay

FOLDER = Path(__file__).with_name("format_1")


def assert_fought_out(world):
    knight, mage = world
    assert dict(knight.attributes) == {"MaxHealth": 220, "Health": 184, "Mana": 50, "Armor": 0}
    assert dict(mage.attributes) == {"MaxHealth": 200, "Health": 180, "Mana": 70, "Armor": 0}


def test_the_save_opens_and_goes_on():
    host = {"nearest": lambda _: world[1]}
    world = gas.World.load(FOLDER / "fight.save", gas.load(FOLDER / "rules.toml"), host)
    assert world.adjustments == ()
    world.tick(0.5)
    assert (world[1].buffer.action, world[1].buffer.combo) == ("second", 2)
    world.tick(9.5)
    assert_fought_out(world)


def test_the_save_opens_under_a_patch():
    patch = {"effects": {"new": {"duration": 1}}}
    world = gas.World.load(FOLDER / "fight.save", gas.load(FOLDER / "rules.toml", patch))
    assert world.adjustments == ()


def test_the_replay_plays_as_recorded():
    for content in (None, gas.load(FOLDER / "rules.toml")):
        replay = Replay(FOLDER / "fight.replay", content)
        assert replay.play() is None and replay.errors == []
        assert_fought_out(replay.world)


def test_the_digest_is_as_the_manual_says():
    data = json.loads((FOLDER / "fight.save").read_text())
    _, _, digest = map(data.pop, ("gas", "format", "digest"))
    text = json.dumps(data, sort_keys=True, separators=(",", ":"))
    assert hashlib.blake2b(text.encode(), digest_size=16).hexdigest() == digest
