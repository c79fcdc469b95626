"""Slots, attribute sets, auras, timers and priority lists, under patches and between worlds."""

import pytest

import gas
from tests.state.test_patches import hero_under, patch

RULES = """
[clocks.turn]

[attribute_sets.Stats]
Power = 10
Mana = 100

[attribute_sets.Mount]
Stamina = 8

[effects.might]
duration = "infinite"
params = ["amount"]
modifiers = [{ attribute = "Power", add = "amount" }, { of = "bolt", stat = "cost.Mana", add = -5 }]

[effects.bleed]
duration = 4
stacking = { limit = 5, expire = "each" }

[effects.slowed]
duration = 8
rate = 0.5

[effects.mark]
duration = 2
clock = "source.turn"

[effects.banner]
duration = "infinite"
aura = { apply = "rally" }

[effects.rally]
duration = 3
modifiers = [{ attribute = "Power", add = 1 }]

[abilities.bolt]
cost = { Mana = 20 }
cooldown = 2

[priority_lists.caster]
priorities = ["bolt"]

[actors.hero]
attribute_sets = ["Stats"]
abilities = ["bolt"]
"""


def renamed(*names):
    rules = RULES
    for name in names:
        rules = rules.replace(name, f"{name}2")
    return rules + "[redirects]\n" + "".join(f'{name} = "{name}2"\n' for name in names)


def moved(world, *actors, elapsed=0):
    away = gas.World(world.content)
    away.spawn("hero").advance_clock("turn", 50)
    away.tick(77)
    return away, *away.import_actors(world.export_actors(actors), elapsed)


def test_an_equipped_effect_and_its_param_are_renamed_in_their_slot():
    world, hero = hero_under(RULES)
    hero.equip("ring", [{"effect": "might", "params": {"amount": 7}}])
    hero, noted = patch(world, renamed("might", "amount", "bolt"))
    assert (noted, hero["Power"], hero.ability("bolt2").cost) == ([], 17, {"Mana": 15})
    (entry,) = hero.equipped["ring"]
    assert (entry["effect"], entry["params"]) == ("might2", {"amount2": 7})


def test_equipment_travels():
    world, hero = hero_under(RULES)
    hero.equip("ring", [{"effect": "might", "params": {"amount": 7}}])
    _, twin = moved(world, hero, elapsed=100)
    assert twin.equipped == hero.equipped and twin.ability("bolt").cost == {"Mana": 15}


def test_an_added_attribute_set_is_renamed_or_reported():
    world, hero = hero_under(RULES)
    hero.add_attribute_set("Mount")
    hero.set_base("Stamina", 3)
    assert moved(world, hero)[1]["Stamina"] == 3
    hero, noted = patch(world, renamed("Mount"))
    assert (hero["Stamina"], hero.attribute_sets, noted) == (3, ("Mount2", "Stats"), [])
    hero, noted = patch(world, RULES.replace("[attribute_sets.Mount]\nStamina = 8", ""))
    assert noted == [("attribute", "Stamina", "missing"), ("attribute set", "Mount2", "missing")]


def test_the_timers_of_stacks_keep_their_times_on_another_clock_and_in_another_world():
    world, hero = hero_under(RULES)
    for _ in range(3):
        hero.apply_effect("bleed")
        world.tick(1)
    away, twin = moved(world, hero)
    away.tick(1)
    hero, _ = patch(world, RULES.replace("duration = 4", 'duration = 4\nclock = "turn"'))
    hero.advance_clock("turn", 2)
    assert (twin.stacks("bleed"), hero.stacks("bleed")) == (2, 1)


@pytest.mark.parametrize("rate, left", [("rate = 2", 3), ("", 5)])
def test_an_effect_takes_a_new_rate_from_now(rate, left):
    world, hero = hero_under(RULES)
    hero.apply_effect("slowed")
    world.tick(2)
    assert moved(world, hero, elapsed=2)[1].effects[0].remaining == 6
    hero, _ = patch(world, RULES.replace("rate = 0.5", rate))
    world.tick(2)
    assert hero.effects[0].remaining == left


def test_an_effect_on_its_sources_clock_keeps_its_time():
    world, hero = hero_under(RULES)
    caster = world.spawn("hero")
    caster.advance_clock("turn", 9)
    hero.apply_effect("mark", source=caster)
    caster.advance_clock("turn")
    _, twin, twin_caster = moved(world, hero, caster)
    assert twin.effects[0].remaining == 1
    twin_caster.advance_clock("turn")
    hero, _ = patch(world, RULES.replace("source.turn", "turn"))
    assert (twin.effects, hero.effects[0].remaining) == ((), 1)


def bannered():
    world, hero = hero_under(RULES)
    ally = world.spawn("hero")
    hero.apply_effect("banner").enter(ally)
    return world, hero, ally


def test_an_aura_holds_within_a_party_and_lingers_on_one_who_leaves_alone():
    world, hero, ally = bannered()
    assert moved(world, hero, ally, elapsed=60)[2]["Power"] == 11
    assert [moved(world, ally, elapsed=each)[1]["Power"] for each in (2, 3)] == [11, 10]


def test_an_aura_that_a_patch_removes_lets_its_effects_run_out():
    world, _, ally = bannered()
    patch(world, RULES.replace('aura = { apply = "rally" }', ""))
    assert ally.effects[0].remaining == 3


def test_an_aura_that_a_patch_gives_another_effect_swaps_them():
    world, _, ally = bannered()
    patch(world, RULES.replace('apply = "rally"', 'apply = "slowed"'))
    world.tick(20)
    assert [each.name for each in ally.effects] == ["slowed"]


def test_a_priority_list_is_renamed_travels_and_is_reported_when_it_is_gone():
    world, hero = hero_under(RULES)
    hero.follow("caster", enemies=[foe := world.spawn("hero")])
    world.tick(1)
    assert moved(world, hero, foe, elapsed=4)[1]["Mana"] == 40
    hero, noted = patch(world, renamed("caster"))
    world.tick(1)
    assert (hero.following, hero["Mana"], noted) == ("caster2", 60, [])
    hero, noted = patch(world, RULES)
    assert (hero.following, noted) == (None, [("priority list", "caster2", "missing")])


def test_a_save_or_import_in_a_preview_changes_nothing():
    world, hero = hero_under(RULES)
    before = world.to_data()
    with world.preview():
        world.import_actor(world.export_actor(hero), elapsed=5)
        assert len(gas.World.from_data(world.to_data(), world.content).actors) == 2
    assert world.to_data() == before and world.adjustments == ()
