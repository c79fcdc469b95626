"""Stats, sets and shares work in replays, under a patch, on a client and in the checker."""

import gas
from gas import replay
from tests.net.table import Table

RULES = """
[attribute_sets.Body]
MaxHealth = 100
Health = { initial = 60, min = 0, max = "MaxHealth", keeps_share = true }
Mana = 100

[attribute_sets.Mount]
Gallop = 40

[abilities.ride]
vars = { bulk = 50 }
cost = { Mana = 30 }
tasks = [{ add_attribute_set = "Mount" }, { apply = "mounted", params = { bulk = "bulk" } }]

[effects.mounted]
duration = 1
params = ["bulk"]
modifiers = [{ attribute = "MaxHealth", percent = "bulk" }, { attribute = "Gallop", add = 2 }]
on_end = [{ remove_attribute_set = "Mount" }]

[effects.rider]
duration = "infinite"
modifiers = [
  { of = "ride", stat = "cost.Mana", percent = -20 },
  { of = "ride", stat = "bulk", multiply = 2 },
  { of = "mounted", stat = "duration", add = 1 },
]

[actors.knight]
attribute_sets = ["Body"]
abilities = ["ride"]
effects = ["rider"]
"""
MOUNTED = {"MaxHealth": 200, "Health": 120, "Mana": 76, "Gallop": 42}
ON_FOOT = {"MaxHealth": 100, "Health": 60, "Mana": 76}


def test_a_replay_plays_the_same(tmp_path):
    world = gas.World(gas.loads(RULES))
    knight = world.spawn("knight")
    with replay.record(world, tmp_path / "ride.replay"):
        knight.add_attribute_set("Mount")
        knight.set_base("Gallop", 50)
        knight.activate("ride")
        world.tick(1.5)
    player = replay.Replay(tmp_path / "ride.replay")
    player.play()
    assert player.world[knight.id].attributes == MOUNTED | {"Gallop": 52}
    assert player.world.checksum() == world.checksum()


def test_a_patch_changes_the_next_use_and_keeps_the_added_set():
    world = gas.World(gas.loads(RULES))
    knight = world.spawn("knight")
    knight.activate("ride")
    world.reload(gas.loads(RULES.replace("-20", "-50")))
    assert knight.attributes == MOUNTED and knight.ability("ride").cost == {"Mana": 15}
    world.tick(2)
    assert knight.attributes == ON_FOOT


def test_a_preview_takes_it_all_back():
    world = gas.World(gas.loads(RULES))
    knight, before = world.spawn("knight"), world.checksum()
    with world.preview():
        knight.activate("ride")
        assert knight.attributes == MOUNTED
    assert world.checksum() == before and "Gallop" not in knight.attributes


def test_a_client_predicts_what_the_server_does():
    table = Table(gas.loads(RULES), kind="knight")
    ann, bob = table.sit("ann", latency=0.1), table.sit("bob", latency=0.1)
    table.run(1)
    ann.client.activate(ann.me, "ride")
    assert ann.me.attributes == MOUNTED
    table.run(1.5)
    assert ann.me.attributes == ann.real.attributes == bob.sees(ann).attributes == MOUNTED
    table.run(1.5)
    assert ann.me.attributes == ann.real.attributes == bob.sees(ann).attributes == ON_FOOT
