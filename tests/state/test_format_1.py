"""Files that were written in format 1 open in every later version. Never write them again."""

import hashlib
import json
import math
import pickle
from pathlib import Path

import gas
from gas.replay import Replay
from gas.state import format_1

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


def test_an_exported_actor_arrives_whole():
    world = gas.World(gas.load(FOLDER / "rules.toml"))
    world.tick(50)
    mage = world.import_actor(json.loads((FOLDER / "mage.json").read_text()))
    assert dict(mage.attributes) == {"MaxHealth": 270, "Health": 190, "Mana": 70, "Armor": 0}
    assert [(each.name, each.remaining) for each in mage.effects] == [
        ("blessing", 1),
        ("link", math.inf),
    ]
    assert [each.name for each in mage.running] == ["channel", "counter"]
    assert (mage.cooldown("channel").remaining, world.adjustments) == (0.375, ())


def test_a_pickled_game_opens_and_goes_on():
    game = pickle.loads((FOLDER / "game.pickle").read_bytes())
    world = game["world"]
    assert game["hero"] is world[1] and game["shot"].source is world[2]
    world.reload(world.content, host={"nearest": lambda _: world[1]})
    world.tick(10)
    assert (world[1]["Health"], game["shot"].params) == (168, {"heat": 2})


def test_a_wait_that_a_patch_has_moved_is_not_trusted():
    rules = (FOLDER / "rules.toml").read_text()
    start = rules.index("tasks = [", rules.index("[abilities.counter]")) + len("tasks = [")
    patched = gas.loads(f"{rules[:start]}'owner.Mana -= 1', {rules[start:]}")
    world = gas.World.load(FOLDER / "fight.save", patched)
    assert [(each.name, each.outcome) for each in world.adjustments] == [("counter", "ended")]
    assert [each.name for each in world[2].running] == ["channel"]


def test_the_same_rules_are_known_for_what_they_are():
    """Release 0.1.0 gave these rules this digest, so a save under them needs no migration."""
    rules = 'attribute_sets.S = { A = { initial = 1, description = "a" }, B = { derived = "A" } }'
    assert format_1.rules_digest(gas.loads(rules)) == "c3b438f229ccedfe79ad8df0cd4d2341"
