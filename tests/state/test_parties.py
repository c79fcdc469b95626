import json

import pytest

import gas
from gas import replay

RULES = """
[attribute_sets.Vitals]
Health = { initial = 100, max = 100 }
Power = 10

[effects.tether]
duration = "infinite"
ends_when = "not alive(source)"
modifiers = [{ attribute = "Power", add = "source.Power" }]
on_end = [{ despawn = "owner" }]

[effects.feast]
duration = 600
period = 60
tick_modifiers = [{ attribute = "Health", add = 1 }]
modifiers = [{ attribute = "Power", add = 5 }]
on_end = ["owner.Power += 1"]

[effects.fading]
duration = 30
on_end = [{ despawn = "owner" }]

[effects.shield]
duration = "infinite"

[abilities.hearth]
cooldown = 3600

[abilities.guard]
tasks = [{ apply = "shield", bound = true }, { wait = 9 }]

[abilities.hatch]
tasks = [{ wait = 100 }, { spawn = "pet" }]

[actors.hero]
attribute_sets = ["Vitals"]
abilities = ["hearth", "guard", "hatch"]

[actors.pet]
attribute_sets = ["Vitals"]
"""
CONTENT = gas.loads(RULES)


def party():
    home = gas.World(CONTENT)
    home.spawn("pet")
    hero, pet = home.spawn("hero", {"Health": 50}), home.spawn("pet")
    pet.apply_effect("tether", source=hero)
    return home, hero, pet


def exported(world, *actors):
    return json.loads(json.dumps(world.export_actors(actors)))


def elsewhere(content=CONTENT):
    world = gas.World(content)
    world.spawn("pet").apply_effect("feast")
    world.tick(5)
    return world


def test_a_hero_and_its_pet_arrive_alive_and_still_linked():
    home, hero, pet = party()
    away = elsewhere()
    pet, hero = away.import_actors(exported(home, pet, hero), bodies=["dog", "knight"])
    assert (hero.kind, hero.body, pet.body, pet.effects[0].source) == (
        "hero",
        "knight",
        "dog",
        hero,
    )
    hero.set_base("Power", 20)
    assert pet["Power"] == 30
    away.despawn(hero)
    assert not pet.alive


def test_what_one_member_has_bound_on_another_still_ends_with_its_ability():
    home, hero, pet = party()
    hero.activate("guard", target=pet)
    away = elsewhere()
    hero, pet = away.import_actors(exported(home, hero, pet))
    assert pet.stacks("shield") == 1
    away.tick(9)
    assert pet.stacks("shield") == 0


def test_elapsed_time_runs_timers_and_hooks_while_the_destination_stands_still():
    home, hero, pet = party()
    hero.activate("hearth")
    hero.apply_effect("feast")
    away = elsewhere()
    hero, pet = away.import_actors(exported(home, hero, pet), elapsed=7200)
    assert hero.cooldown("hearth").ready and hero.effects == ()
    assert (hero["Health"], hero["Power"], pet["Power"]) == (60, 11, 21)
    assert (away.now, away[1].effects[0].remaining) == (5, 595)


def test_part_of_a_timer_can_elapse_for_one_actor():
    home, hero, _ = party()
    hero.activate("hearth")
    hero = elsewhere().import_actor(home.export_actor(hero), "knight", elapsed=600)
    assert (hero.cooldown("hearth").remaining, hero.body) == (3000, "knight")


def test_a_member_that_ends_meanwhile_is_returned_despawned_and_summons_come_along():
    home, hero, pet = party()
    pet.apply_effect("fading")
    hero.activate("hatch")
    away, heard = elsewhere(), []
    away.on_actor(lambda change: heard.append((change.kind, change.actor.kind)))
    hero, pet = away.import_actors(exported(home, hero, pet), elapsed=200)
    assert (hero.alive, pet.alive) == (True, False)
    assert heard == [("spawned", "hero"), ("spawned", "pet")] and len(away.actors) == 3


def test_an_import_with_elapsed_time_is_replayed(tmp_path):
    home, hero, pet = party()
    hero.apply_effect("feast")
    away = elsewhere()
    with replay.record(away, tmp_path / "a.replay"):
        away.import_actors(exported(home, hero, pet), elapsed=150)
        away.tick(60)
    again = replay.Replay(tmp_path / "a.replay")
    assert again.play() is None and again.world[2]["Health"] == 53


def test_adjustments_name_the_new_ids():
    home, hero, pet = party()
    away = elsewhere(gas.loads(RULES.replace("initial = 100, max = 100", "initial = 1, max = 70")))
    _, pet = away.import_actors(exported(home, hero, pet), elapsed=1)
    assert [(each.outcome, each.actors) for each in away.adjustments] == [("clamped", (pet.id,))]


def test_an_error_in_the_elapsed_time_changes_nothing():
    home, hero, _ = party()
    hero.apply_effect("feast")
    away = gas.World(gas.loads(RULES.replace("Power += 1", "Power += 1 / (level - 1)")))
    before = away.to_data()
    with pytest.raises(gas.GasError, match="division by zero"):
        away.import_actors(exported(home, hero), elapsed=601)
    assert away.to_data() == before


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda world, hero: world.export_actors(hero), "expected a list of actors"),
        (lambda world, hero: world.export_actors([hero, hero]), "listed twice"),
        (lambda world, hero: world.import_actor(exported(world, hero)), "holds a saved party"),
        (lambda world, hero: world.import_actors(exported(world, hero), -1), "cannot go back"),
        (lambda world, hero: world.import_actors(exported(world, hero), bodies=[]), "a list of 1"),
    ],
)
def test_a_mistaken_call_says_what_is_wrong(call, message):
    home, hero, _ = party()
    with pytest.raises(gas.GasError, match=message):
        call(home, hero)


def test_an_export_holds_only_the_actors_that_the_party_refers_to():
    home, hero, _ = party()
    for _ in range(20):
        follower = home.spawn("hero")
        follower.apply_effect("feast", source=hero)
        hero = follower
    assert len(home.export_actor(hero)["world"]["actors"]) == 2


def test_a_source_that_is_left_behind_reads_as_it_was():
    home, hero, pet = party()
    hero.apply_effect("feast")
    pet.remove_effect("tether")
    other = home.spawn("pet")
    other.apply_effect("shield", source=hero)
    away = elsewhere()
    source = away.import_actor(home.export_actor(other)).effects[0].source
    assert away.evaluate("value(source, 'Power', [], 1)", source=source) == 6
