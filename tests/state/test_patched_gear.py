"""A patch reaches the gear that is worn, and the entries that a game has stored."""

import json

import pytest

import gas

RULES = """
attribute_sets.Stats = { Power = 0, Level = 3 }
curves.growth.points = [[1, 10], [2, 20]]
actors.hero = { attribute_sets = ["Stats"], abilities = ["strike"] }
abilities.strike = { vars = { damage = 6 } }

[effects.ring]
duration = "infinite"
vars = { bonus = 2, twice = "bonus * 2", grown = "curve('growth', level)", count = 0 }
modifiers = [{ attribute = "Power", add = "bonus" }]

[effects.charm]
duration = "infinite"
vars = { frozen = "source.Level * 100", luck = "rand_int(1, 1) * 100" }

[effects.buff]
duration = 5
vars = { bonus = 2 }

[effects.polish]
duration = "infinite"
modifiers = [{ of = "ring", stat = "bonus", add = 5 }]

[effects.upgrade]
display.text = "{card} +{steps}"
duration = "infinite"
params = ["card", "steps"]
modifiers = [{ of = "strike", only = "card", stat = "damage", add = "steps" }]
"""
PATCH = RULES.replace("bonus = 2", "bonus = 3").replace("[1, 10]", "[1, 15]")
PATCH = PATCH.replace("count = 0", "count = 1").replace("* 100", "* 200")
OLD, NEW = gas.loads(RULES), gas.loads(PATCH)


def reloaded(hero, content):
    hero.world.reload(content)
    return hero


def loaded(hero, content):
    return gas.World.from_data(json.loads(json.dumps(hero.world.to_data())), content)[hero.id]


def imported(hero, content):
    world = gas.World(content)
    world.spawn("hero")
    return world.import_actor(hero.world.export_actor(hero))


@pytest.fixture(params=[reloaded, loaded, imported])
def patched(request):
    return request.param


@pytest.fixture
def hero():
    world = gas.World(OLD)
    world.spawn("hero")
    return world.spawn("hero")


@pytest.mark.parametrize("equipped", [True, False])
def test_a_patch_changes_the_numbers_of_an_infinite_effect(hero, patched, equipped):
    hero.equip("finger", ["ring"]) if equipped else hero.apply_effect("ring")
    hero = patched(hero, NEW)
    assert hero.effects[0].vars == {"bonus": 3, "twice": 6, "grown": 15, "count": 1}
    assert hero["Power"] == 3


def test_what_was_supplied_or_counted_stays(hero, patched):
    hero.equip("finger", [{"effect": "ring", "params": {"bonus": 2}}])
    hero.effects[0].set_var("count", 7)
    hero.apply_effect("ring", params={"bonus": 9})
    worn, applied = patched(hero, NEW).effects
    assert worn.vars == {"bonus": 2, "twice": 4, "grown": 15, "count": 7}
    assert (applied.vars["bonus"], applied.vars["twice"]) == (9, 18)


def test_what_was_frozen_rolled_or_timed_stays(hero, patched):
    hero.equip("neck", ["charm"])
    hero.apply_effect("buff")
    charm, buff = patched(hero, NEW).effects
    assert (charm.vars, buff.vars) == ({"frozen": 300, "luck": 100}, {"bonus": 2})


def test_a_patched_var_still_counts_its_modifiers(hero, patched):
    hero.equip("finger", ["polish", "ring"])
    assert patched(hero, NEW)["Power"] == 8


def test_a_var_can_be_patched_and_renamed_at_once(hero, patched):
    hero.equip("finger", ["ring"])
    content = gas.loads(PATCH.replace("bonus", "gain"), 'redirects.bonus = "gain"')
    assert patched(hero, content)["Power"] == 3


def test_a_restored_snapshot_has_the_newest_numbers(hero):
    hero.equip("finger", ["ring"])
    before = hero.world.snapshot()
    hero.world.reload(NEW)
    hero.world.restore(before)
    assert hero["Power"] == 3


def renamed(**names):
    text = RULES
    for old, new in names.items():
        text = text.replace(old, new)
    return gas.loads(text, "\n".join(f'redirects.{old} = "{new}"' for old, new in names.items()))


def test_an_item_in_the_bag_follows_renames():
    content = renamed(upgrade="temper", card="skill", strike="slash", polish="shine")
    hero = gas.World(content).spawn("hero")
    item = [{"effect": "upgrade", "params": {"card": "strike", "steps": 2}}, "polish"]
    assert [hero.tooltip(each) for each in item] == ["slash +2", ""]
    assert hero.equip("deck", item) and hero.ability("slash").vars == {"damage": 8}
    assert hero.unequip("deck") == [
        {"effect": "temper", "params": {"skill": "slash", "steps": 2}},
        "shine",
    ]


def test_a_game_can_ask_what_a_stored_name_is_now():
    content = renamed(strike="slash")
    assert [*map(content.renamed, ["strike", "slash", "other"])] == ["slash", "slash", "other"]
    reused = gas.loads(RULES, 'abilities.slash = {}\nredirects.strike = "slash"')
    assert reused.renamed("strike") == "strike"
