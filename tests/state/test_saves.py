import copy
import json
import os
import pickle
import subprocess
import sys

import pytest

import gas
from tests.state import play
from tests.state.game import CONTENT, GAME, fight, patched, without


def through_json(data):
    return json.loads(json.dumps(data, sort_keys=True))


@pytest.mark.parametrize("seed", range(4))
def test_a_world_saved_and_loaded_at_every_step_goes_on_like_one_that_was_not(seed):
    original, loaded = play.new_world(seed), play.new_world(seed)
    for turn in range(120):
        loaded = gas.World.from_data(through_json(loaded.to_data()), play.CONTENT, play.HOST)
        traces = original.trace(), loaded.trace()
        for world in (original, loaded):
            play.step(world, f"{seed} {turn}")
        assert loaded.to_data() == original.to_data()
        assert traces[0] == traces[1]
        traces[0].stop()


def test_a_save_goes_on_in_another_process(tmp_path):
    world = play.new_world(5)
    for turn in range(150):
        play.step(world, turn)
    world.save(tmp_path / "a.save")
    for turn in range(150, 300):
        play.step(world, turn)
    script = (
        "import sys, gas; from tests.state import play\n"
        "world = gas.World.load(sys.argv[1], play.CONTENT, play.HOST)\n"
        "for turn in range(150, 300): play.step(world, turn)\n"
        "print(world.checksum())"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, tmp_path / "a.save"],
        cwd=play.RULES.parents[2],
        env=os.environ | {"PYTHONHASHSEED": "3"},
        capture_output=True,
        text=True,
    )
    assert done.stdout.strip() == world.checksum(), done.stderr


def test_the_data_shares_nothing_with_either_world():
    world, mage, _ = fight()
    data = world.to_data()
    before = through_json(data)
    loaded = gas.World.from_data(data, patched("add = 10", "add = 12"))
    for each in (world, loaded):
        each[1].tags.add("State.Stunned")
        each.tick(9)
    assert data == before


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda w: pickle.loads(pickle.dumps(w))]
)
def test_a_copy_is_a_world_of_its_own(clone):
    world, _, ogre = fight()
    twin = clone(world)
    assert twin.checksum() == world.checksum()
    twin.tick(1)
    assert (twin[2]["Health"], ogre["Health"]) == (66, 100)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda w: pickle.loads(pickle.dumps(w))])
def test_actors_are_copied_with_their_world_and_handles_are_refused(clone):
    world, mage, ogre = fight()
    actor, tags, spec, twin = clone((ogre, ogre.tags, mage.make_spec("link"), world))
    assert actor is twin[2] is not ogre and tags is actor.tags and spec.source is twin[1]

    with pytest.raises(gas.GasError, match="keep its `id`"):
        clone(ogre.apply_effect("link", source=mage))


def test_the_world_of_a_copied_game_asks_that_game():
    class Game:
        def __init__(self):
            self.depth = 1
            self.world = gas.World(gas.loads(rules), host={"water": self.water})
            self.diver = self.world.spawn("diver")

        def water(self):
            return self.depth

    rules = """
attribute_sets.Body.Air = 10
actors.diver.attribute_sets = ["Body"]
host.water.returns = "number"
effects.dive.on_apply = ["owner.Air -= water()"]
"""
    twin = copy.deepcopy(Game())
    twin.depth = 4
    twin.diver.apply_effect("dive")
    assert twin.world[1]["Air"] == 6


def test_an_effect_still_reads_a_source_that_despawned_before_the_save():
    world, mage, ogre = fight()
    ogre.apply_effect("link", source=mage)
    world.despawn(mage)
    loaded = gas.World.from_data(world.to_data(), patched(*without("actors.mage")))
    source = loaded[2].find_effects("link")[0].source
    assert (loaded[2]["Armor"], source["Mana"], source.alive) == (22, 70, False)
    assert gas.World.from_data(loaded.to_data(), loaded.content).checksum() == loaded.checksum()


def test_reordering_changes_nothing():
    world, *_ = fight()
    swapped = GAME.replace("Armor = 5\n", "").replace(
        "MaxHealth = 100", "Armor = 5\nMaxHealth = 100"
    )
    loaded = gas.World.from_data(
        world.to_data(), gas.loads("\n\n".join(swapped.split("\n\n")[::-1]))
    )
    for each in (world, loaded):
        each.tick(3)
    assert loaded.checksum() == world.checksum()


def test_added_attributes_take_their_initial_values():
    world, *_ = fight()
    content = patched(
        "Armor = 5", 'Armor = 5\nLuck = { initial = "Mana / 7" }\nGuard = "2 * Armor"'
    )
    loaded = gas.World.from_data(world.to_data(), content)
    assert (loaded[1]["Luck"], loaded[2]["Guard"], loaded.adjustments) == (10, 30, ())


def test_renames_follow_redirects():
    world, *_ = fight()
    renames = {"Mana": "Ether", "ward": "aegis", "fireball": "blast", "ogre": "troll"}
    renames |= {"Team.Red": "Side.Left", "State.Burning": "Status.Aflame"}
    redirects = "[redirects]\n" + "".join(f'"{old}" = "{new}"\n' for old, new in renames.items())
    content = patched(*(name for pair in renames.items() for name in pair), add=redirects)
    loaded = gas.World.from_data(world.to_data(), content)
    mage, troll = loaded
    assert (mage["Ether"], list(mage.tags), mage.cooldown("blast").remaining) == (
        70,
        ["Side.Left"],
        4.75,
    )
    assert (troll.kind, troll.stacks("aegis"), troll.tags.count("Status")) == ("troll", 1, 1)
    assert "State" not in troll.tags and mage.abilities == {"blast": 1, "guard": 1}
    loaded.tick(0.25)
    assert troll["Health"] == 70


MISSING = (
    *without("effects.ward"),
    *without("abilities.fireball"),
    *('"fireball", ', "", '"Team.Red" = ""', "", 'grants = ["Team.Red"]', ""),
    *("Mana", "Ether"),
)


def test_every_missing_definition_is_named():
    with pytest.raises(gas.GasError) as error:
        gas.World.from_data(fight()[0].to_data(), patched(*MISSING))
    named = "ability 'fireball', attribute 'Mana', effect 'ward', tag 'Team.Red'"
    assert named in str(error.value)


def test_missing_definitions_are_dropped_only_on_request_and_are_reported(caplog):
    loaded = gas.World.from_data(fight()[0].to_data(), patched(*MISSING), drop_missing=True)
    assert [(each.name, each.outcome, each.actors) for each in loaded.adjustments] == [
        ("fireball", "missing", (1,)),
        ("Mana", "missing", (1, 2)),
        ("ward", "missing", (2,)),
        ("Team.Red", "missing", (1,)),
    ]
    assert "effect 'ward' dropped on #2: it is no longer defined" in caplog.text
    assert (loaded[2]["Armor"], loaded[1].running, list(loaded[1].tags)) == (5, (), [])


def test_an_actor_whose_kind_is_dropped_is_despawned_with_what_it_had_bound():
    world, mage, ogre = fight()
    mage.activate("guard", target=ogre)
    content = patched(*without("actors.mage"))
    with pytest.raises(gas.GasError, match="actor 'mage'"):
        gas.World.from_data(world.to_data(), content)
    (ogre,) = gas.World.from_data(world.to_data(), content, drop_missing=True)
    assert [each.name for each in ogre.effects] == ["burn", "ward"] and ogre["Armor"] == 15


def test_a_listener_may_save_but_a_host_function_may_not():
    world, _, ogre = fight()
    saves = []
    ogre.on_attribute("Health", lambda _: saves.append(world.to_data()))
    world.tick(3)
    loaded = gas.World.from_data(saves[0], CONTENT)
    assert loaded.now == 1.5
    loaded.advance_to(world.now)
    assert loaded.checksum() == world.checksum()

    content = patched("add = -30", 'add = "ask()"', add='[host.ask]\nreturns = "number"')
    world = gas.World(content, host={"ask": lambda: world.to_data()})
    with pytest.raises(gas.GasError, match="may not save"):
        world.spawn("ogre").apply_effect("hit")


def test_a_modifier_of_a_channel_that_its_holder_lacks_disturbs_no_other():
    rusting = '{ channels = { rust = "max" }, combine = "base - rust" }'
    content = patched(
        "Armor = 5",
        f"Armor = 5\n[attribute_sets.Other]\nArmor = {rusting}",
        add='[effects.rust]\nduration = 5\nmodifiers = [{ attribute = "Armor", rust = 1 }]',
    )
    world = gas.World(content)
    ogre = world.spawn("ogre")
    ogre.apply_effect("rust"), ogre.apply_effect("ward")
    assert gas.World.from_data(world.to_data(), content)[1]["Armor"] == 15
