"""Modifiers that choose their skill while the game runs."""

import pytest

import gas
from tests.builds.cases import RULES, begin, lasting


def gem_rules(only, *keys):
    halved = f'of = "Skill", only = "{only}", stat = "cost.Mana", multiply = 0.5'
    return lasting("gem", f"modifiers = [{{ {halved} }}]", *keys)


GEM = gem_rules("skill", 'params = ["skill"]')


def gem(skill):
    return {"effect": "gem", "params": {"skill": skill}}


def costs(hero, *names):
    return [hero.ability(name).cost["Mana"] for name in names or ("fireball", "volley")]


def wearing(skill):
    hero = gas.World(gas.loads(RULES, GEM)).spawn("unit")
    hero.equip("socket", [gem(skill)])
    return hero


@pytest.mark.parametrize(
    "skills, expected",
    [
        (["fireball"], [15, 25]),
        (["skill.shot"], [30, 12.5]),
        (["volley", "Skill"], [15, 6.25]),
        (["dash"], [30, 25]),
    ],
)
def test_each_gem_changes_the_skills_that_it_names(play, skills, expected):
    begin(play, GEM)
    play.hero.equip("socket", [gem(each) for each in skills])
    play.cast("fireball", "foe")
    assert costs(play.hero) == expected and play.hero["Mana"] == 100 - expected[0]


def test_a_formula_chooses_again_when_its_answer_changes(play):
    begin(play, gem_rules("'fireball' if owner.Mana < 80 else 'volley'"))
    play.hero.equip("socket", ["gem"])
    play.cast("volley", "foe")
    play.cast("volley", "foe")
    assert play.hero["Mana"] == 75 and costs(play.hero) == [15, 25]


def test_explain_names_a_gem_only_under_its_skill():
    hero = wearing("volley")
    assert "gem" in str(hero.explain("volley")) and "gem" not in str(hero.explain("fireball"))


def test_a_misspelt_skill_changes_nothing():
    hero = wearing("volley")
    with pytest.raises(gas.GasError, match="did you mean 'fireball'"):
        hero.equip("socket", [gem("firebal")])
    assert hero.equipped == {"socket": [gem("volley")]}


def test_a_word_in_a_table_must_be_a_skill():
    rules = gem_rules("table('links', 1)"), 'tables.links = { 1 = "firebal" }'
    hero = gas.World(gas.loads(RULES, *rules)).spawn("unit")
    with pytest.raises(gas.GasError, match="did you mean 'fireball'"):
        hero.equip("socket", ["gem"])


@pytest.mark.parametrize(
    "only, message",
    [("firebal", "did you mean 'fireball'"), ("dash", "`of` picks no dash with the stat")],
)
def test_a_written_name_that_can_match_nothing_does_not_load(only, message):
    with pytest.raises(gas.GasError, match=message):
        gas.loads(RULES, gem_rules(only))


def test_a_gem_follows_its_skill_to_a_new_name():
    hero = wearing("volley")
    hero.world.reload(gas.loads(RULES.replace("volley", "hail"), GEM, 'redirects.volley = "hail"'))
    assert costs(hero, "hail") == [12.5] and hero.equipped == {"socket": [gem("hail")]}


def test_a_save_opens_after_a_patch_has_removed_the_linked_skill():
    saved = wearing("volley").world.to_data()
    patched = gas.loads(RULES.replace("volley", "hail"), GEM)
    (hero,) = gas.World.from_data(saved, patched, drop_missing=True).actors
    assert costs(hero, "fireball", "hail") == [30, 25] and "socket" in hero.equipped
    hero.equip("socket", [gem("hail")])
    assert costs(hero, "hail") == [12.5]
