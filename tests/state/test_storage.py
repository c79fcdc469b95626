"""Worlds inside a game's own storage: databases, pickles and copies."""

import copy
import pickle
from collections import UserDict, UserList
from types import MappingProxyType, SimpleNamespace

import pytest

import gas
from tests.state.game import CONTENT, fight, patched, without

clones = pytest.mark.parametrize("clone", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])


def stored(data, table, sequence):
    if isinstance(data, dict):
        return table({key: stored(each, table, sequence) for key, each in data.items()})
    if isinstance(data, list):
        return sequence([stored(each, table, sequence) for each in data])
    return data


@pytest.mark.parametrize(
    "classes", [(UserDict, UserList), (MappingProxyType, tuple), (dict, tuple)]
)
def test_data_may_come_back_in_any_mappings_and_sequences(classes):
    world, mage, ogre = fight()
    loaded = gas.World.from_data(stored(world.to_data(), *classes), CONTENT)
    assert loaded.to_data() == world.to_data()
    assert loaded.import_actor(stored(world.export_actor(mage), *classes))["Mana"] == 70
    mage, ogre = loaded.import_actors(stored(world.export_actors([mage, ogre]), *classes))
    assert ogre.effects[0].source is mage


def test_data_that_contains_itself_is_refused():
    data = fight()[0].to_data()
    data["world"]["actors"].append(data)
    with pytest.raises(gas.GasError, match="is damaged"):
        gas.World.from_data(data, CONTENT)


def entities():
    world, *actors = fight()
    for position, actor in enumerate(actors):
        actor.body = SimpleNamespace(position=position, actor=actor)
    return world, [actor.body for actor in actors]


@clones
@pytest.mark.parametrize("order", [1, -1])
def test_a_copied_game_keeps_its_bodies(clone, order):
    world, (mage, ogre) = clone(entities()[::order])[::order]
    assert world[1].body is mage and mage.actor is world[1] and ogre.position == 1


@clones
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("index", [0, 1], ids=["still a source", "held only by the game"])
def test_a_copied_game_may_hold_a_despawned_actor(clone, order, index):
    world, bodies = entities()
    world.despawn(bodies[index].actor)
    twin, bodies = clone((world, bodies)[::order])[::order]
    corpse = bodies[index].actor
    assert (corpse.alive, corpse["Mana"], corpse["Armor"]) == [(False, 70, 5), (False, 100, 15)][
        index
    ]
    assert corpse.body is bodies[index] and corpse.world is twin
    assert index or twin[2].effects[0].source is corpse
    assert twin.checksum() == world.checksum()


@clones
def test_a_despawned_actor_is_copied_after_a_reload_that_removed_its_effect(clone):
    world, _, ogre = fight()
    world.despawn(ogre)
    world.reload(patched(*without("effects.ward"), *without("actors.ogre")))
    assert clone(ogre)["Armor"] == 15


class Game:
    def __init__(self):
        content = patched("add = -30", 'add = "-force()"', add='[host.force]\nreturns = "number"')
        self.strength, self.world = 7, gas.World(content, host={"force": self.force})
        self.world.spawn("ogre", body=self)

    def force(self):
        return self.strength


@clones
def test_a_world_whose_host_and_bodies_lead_back_to_it_is_copied_with_its_game(clone):
    world = clone(Game().world)
    game = world[1].body
    game.strength = 9
    world[1].apply_effect("hit")
    assert game.world is world and world[1]["Health"] == 91
