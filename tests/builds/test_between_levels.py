"""A party that moves to another world."""

import json

import gas
from tests.builds.cases import RULES, lasting

CONTENT = gas.loads(
    RULES,
    lasting("tamed", 'ends_when = "not alive(source)"', 'on_end = [{ despawn = "owner" }]'),
    "[effects.well_fed]\nduration = 600",
)


def arrive(play, elapsed=0, **party):
    data = json.loads(json.dumps(party["hero"].world.export_actors(list(party.values()))))
    play.start(CONTENT, native="unit")
    arrivals = play.world.import_actors(data, elapsed=elapsed)
    play.ids |= {name: actor.id for name, actor in zip(party, arrivals, strict=True)}
    play.pause()


def test_a_hero_and_its_pet_arrive_alive_and_still_linked(play):
    town = gas.World(CONTENT)
    hero, pet = town.spawn("unit"), town.spawn("unit")
    pet.apply_effect("tamed", source=hero)
    arrive(play, hero=hero, pet=pet)
    play.tick(1)
    assert play.pet.alive and play.pet.effects[0].source is play.hero
    play.world.despawn(play.hero)
    assert play.world.actors == (play.native,)


def test_two_hours_away_end_a_cooldown_and_a_buff(play):
    hero = gas.World(CONTENT).spawn("unit")
    hero.activate("hearth")
    hero.apply_effect("well_fed")
    arrive(play, elapsed=7200, hero=hero)
    assert (play.hero.effects, play.world.now) == ((), 0) and play.cast("hearth")
