import json

import pytest

import gas
from gas import state
from tests.state.game import fight, patched
from tests.state.play import CONTENT, HOST, new_world, run_on, step


def overwrite(world, encoded, known=None):
    return state.overwrite(world._kernel, encoded, gas.AbilitySystemComponent, known)


def encoded(world):
    return json.loads(json.dumps(state.encode_world(world._kernel), sort_keys=True))


@pytest.mark.parametrize("seed", range(4))
def test_a_copy_kept_up_by_changed_actors_alone_follows_the_original(seed):
    original, copy = new_world(seed), gas.World(CONTENT, host=HOST)
    known, everyone = {}, {}
    for turn in range(120):
        everyone |= {actor.id: actor for actor in original}
        step(original, f"{seed} {turn}")
        everyone |= {actor.id: actor for actor in original}
        encoder = state.Encoder()
        changed = [
            encoder.actor(actor)
            for id, actor in everyone.items()
            if id not in known or encoder.actor(actor) != encoder.actor(known[id])
        ]
        overwrite(copy, encoded(original) | {"actors": changed}, known)
        assert encoded(copy) == encoded(original)

        before = copy.snapshot(), original.snapshot()
        for world in (copy, original):
            run_on(world)
        assert encoded(copy) == encoded(original)
        copy.restore(before[0])
        original.restore(before[1])


def test_overwriting_keeps_objects_tells_no_listener_and_can_be_restored():
    server, client = new_world(1), new_world(1)
    for world in (server, client):
        ward = world[1].apply_effect("ward")
    server[1].apply_effect("burn")
    server.tick(1)
    mage, heard, before, checksum = client[1], [], client.snapshot(), client.checksum()
    client.on_record(heard.append)

    overwrite(client, encoded(server))
    assert client[1] is mage and "State.Burning" in mage.tags
    assert ward.remaining == 2 and heard == []

    client.restore(before)
    assert client.checksum() == checksum and "State.Burning" not in mage.tags
    assert ward.remaining == 3


def test_bad_state_changes_nothing():
    server, client = new_world(1), new_world(1)
    server[3].apply_effect("burn")
    server.tick(1)
    client[1].apply_effect("wet")
    bad, checksum = encoded(server), client.checksum()
    bad["actors"][2]["effects"][0]["source"] = 9
    with pytest.raises(gas.GasError, match="refers to actor 9"):
        overwrite(client, bad)
    assert client.checksum() == checksum
    client.tick(1)
    assert "State.Wet" not in client[1].tags


def test_a_formula_that_fails_for_want_of_a_hidden_value_is_skipped():
    content = patched("Armor = 5", "Armor = 5\nSecret = 0", "add = 10", 'add = "6 / source.Secret"')
    server, client = gas.World(content), gas.World(content)
    server.spawn("ogre", {"Secret": 2}).apply_effect("ward")
    seen = encoded(server)
    del seen["actors"][0]["bases"]["Secret"], seen["actors"][0]["values"]["Secret"]
    (ogre,) = overwrite(client, seen)
    assert (ogre["Armor"], ogre["Secret"]) == (8, 0)


def test_no_timer_fires_even_if_a_restore_has_just_left_one_due():
    world, mage, ogre = fight()
    marks = []
    for actor in (ogre, mage):
        actor.apply_effect("ward")
    with ogre.on_attribute("Armor", lambda _: marks.append(world.snapshot())):
        world.tick(10)
    world.restore(marks[-1])
    overwrite(world, encoded(world))
    assert mage["Armor"] == 15
