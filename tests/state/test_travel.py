import json

import pytest

import gas
from tests.state import play
from tests.state.game import CONTENT, fight, patched, without


def elsewhere(content=CONTENT):
    world = gas.World(content, seed=99)
    for _ in range(3):
        world.spawn("ogre").apply_effect("ward")
    world.tick(100)
    return world


def test_an_actor_arrives_with_its_values_and_the_time_left_on_everything():
    home, mage, ogre = fight()
    away, before = elsewhere(), home.checksum()
    mage = away.import_actor(json.loads(json.dumps(home.export_actor(mage))), body="sprite")
    ogre = away.import_actor(home.export_actor(ogre))
    assert home.checksum() == before and len(away.actors) == 5
    assert (mage.id, mage.body, mage["Mana"], "Team.Red" in mage.tags) == (4, "sprite", 70, True)
    assert mage.cooldown("fireball").remaining == 4.75 and mage.is_running("fireball")
    assert [each.remaining for each in ogre.effects] == [4.75, 8.75]
    away.tick(0.75)
    assert [each["Health"] for each in away] == [100, 100, 100, 100, 96]
    assert not mage.running


def test_those_left_behind_become_frozen_records_and_what_they_bound_ends():
    home, mage, ogre = fight()
    mage.activate("guard", target=ogre)
    ogre.apply_effect("link", source=mage)
    assert ogre["Armor"] == 29
    ogre = elsewhere().import_actor(home.export_actor(ogre))
    (link,) = ogre.find_effects("link")
    assert (ogre["Armor"], link.source.alive, link.source["Mana"]) == (22, False, 70)


def test_what_an_actor_bound_to_itself_still_ends_with_its_ability():
    home, mage, _ = fight()
    mage.activate("guard")
    away = elsewhere()
    mage = away.import_actor(home.export_actor(mage))
    assert mage["Armor"] == 12
    away.tick(9)
    assert mage["Armor"] == 5


def test_arriving_starts_lasting_cues_and_can_be_undone():
    home, _, ogre = fight()
    away, heard = elsewhere(), []

    class Flames(gas.LastingCue):
        start = stop = staticmethod(lambda cue: heard.append(cue.phase))

    away.on_lasting_cue("Cue.Burn", Flames)
    snapshot, checksum = away.snapshot(), away.checksum()
    away.import_actor(home.export_actor(ogre))
    away.restore(snapshot)
    assert heard == ["start", "stop"] and away.checksum() == checksum


def test_a_missing_definition_changes_nothing_unless_it_may_be_dropped():
    home, _, ogre = fight()
    away = elsewhere(patched(*without("effects.burn")))
    checksum = away.checksum()
    with pytest.raises(gas.GasError, match="effect 'burn'"):
        away.import_actor(home.export_actor(ogre))
    assert away.checksum() == checksum
    ogre = away.import_actor(home.export_actor(ogre), drop_missing=True)
    assert "State.Burning" not in ogre.tags and away.adjustments[0].actors == (ogre.id,)


def test_a_whole_world_is_not_an_actor():
    with pytest.raises(gas.GasError, match="not a saved actor; it holds a saved world"):
        elsewhere().import_actor(fight()[0].to_data())


@pytest.mark.parametrize("seed", range(3))
def test_any_actor_goes_on_alike_in_worlds_of_any_age(seed):
    home = play.new_world(seed)
    for turn in range(60):
        play.step(home, f"{seed} {turn}")
        data, outcomes = home.export_actor(home.actors[turn % 2]), []
        for age in (0, 1000):
            away = gas.World(play.CONTENT, seed=age, host=play.HOST)
            away.tick(age)
            away.advance_clock("round", age)
            actor = away.import_actor(data)
            play.run_on(away, 0.75)
            away.advance_clock("round")
            left = [(each.name, each.remaining) for each in actor.effects]
            outcomes.append((dict(actor.attributes), list(actor.tags), left, len(actor.running)))
        assert outcomes[0] == outcomes[1]
