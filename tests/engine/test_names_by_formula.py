"""Picking effects, abilities and cues by a name or tag that a formula gives."""

import pytest

import gas
from gas.testing import Fight
from tests.engine.twins import play_twins
from tests.scene import content, scene

RULES = """
effects.slow = { duration = 5, tags = ["Debuff.Slow"] }
effects.poison = { duration = 7, tags = ["Debuff.Poison"], stacking = { limit = 9 } }
abilities.aim = { tags = ["Ab.Aim"], cooldown = 8, tasks = [{ wait = 9 }] }
abilities.shoot = { extends = "aim", tags = ["Ab.Shoot"] }
"""


def after(keys, name):
    _, unit = scene(f'{RULES}[effects.e]\nparams = ["name"]\n{keys}')
    unit.apply_effect("slow")
    unit.apply_effect("poison", stacks=3)
    unit.activate("aim")
    unit.activate("shoot")
    unit.apply_effect("e", params={"name": name})
    return unit


@pytest.mark.parametrize(
    "keys, name, left",
    [
        ('on_apply = [{ remove = "name" }]', "slow", [7]),
        ('on_apply = [{ remove = "name" }]', "Debuff", []),
        ('removes = "name"', "Debuff.Poison", [5]),
        ('removes = { effect = "name", source = "source" }', "poison", [5]),
        ('removes = { effect = "name", tags = ["Debuff.Slow"] }', "poison", [5, 7]),
        ('on_apply = [{ retime = "name", by = 1 }]', "poison", [5, 8]),
        ('on_apply = [{ retime = { effect = "name" }, to = 1 }]', "Debuff", [1, 1]),
    ],
)
def test_effects(keys, name, left):
    assert [each.remaining for each in after(keys, name).effects] == left


@pytest.mark.parametrize("name", ["aim", "Ab.Aim"])
def test_runs_and_cooldowns(name):
    unit = after('on_apply = [{ cancel = "name" }, { retime.cooldown = "name", by = -3 }]', name)
    assert [each.name for each in unit.running] == ["shoot"]
    assert [unit.cooldown(each).remaining for each in ("aim", "shoot")] == [5, 8]


def test_an_immunity():
    unit = after('duration = 1\nimmune_to = "name"', "Debuff.Slow")
    assert unit.apply_effect("poison") and not unit.apply_effect("slow")


@pytest.mark.parametrize(
    "formula, name, value",
    [
        ("stacks(owner, name)", "Debuff", 4),
        ("remaining(owner, name)", "slow", 5),
        ("cooldown(owner, name) + running(owner, name)", "aim", 9),
        ("sum(stacks(owner, each) ** 2 for each in effects(owner, name))", "Debuff", 10),
    ],
)
def test_functions(formula, name, value):
    assert after(f'on_apply = ["owner.X = {formula}"]', name)["X"] == value


def test_a_live_formula_follows_the_named_effects():
    unit = after('duration = 9\nmodifiers = [{attribute="X", add="stacks(owner, name)"}]', "poison")
    unit.apply_effect("poison")
    assert unit["X"] == 4


def test_a_derived_attribute_counts_kinds_of_effect():
    derived = "sum(stacks(owner, each) > 1 for each in effects(owner, 'Debuff'))"
    world, _ = scene(f'{RULES}attribute_sets.S.N = "{derived}"\nactors.a.attribute_sets = ["S"]')
    actor = world.spawn("a")
    actor.apply_effect("slow")
    actor.apply_effect("poison", stacks=2)
    assert actor["N"] == 1


def test_a_cue():
    fight = Fight(content('effects.e = { params = ["name"], on_apply = [{ cue = "name" }] }'))
    fight.spawn("unit").apply_effect("e", params={"name": "cue.hit.ice"})
    assert [cue.tag for cue in fight.cues()] == ["Cue.Hit.Ice"]


def test_a_name_of_the_wrong_kind_is_an_error_when_it_is_used():
    with pytest.raises(gas.GasError, match="unknown effect or tag 'aim'"):
        after('on_apply = [{ remove = "name" }]', "aim")


@pytest.mark.parametrize("key", ["remove", "cancel", "cue", "grant", "revoke"])
def test_a_quoted_name_is_checked_on_loading(key):
    with pytest.raises(gas.ContentError, match="unknown .* 'Nope'"):
        content(f"""effects.e.on_apply = [{{ {key} = "'Nope' if level else 'Nope'" }}]""")


@pytest.mark.parametrize("task, left", [('remove = "debuff"', 1), ('remove = "Debuff"', 0)])
def test_a_local_is_not_hidden_by_a_tag_that_differs_from_it_in_case(task, left):
    assert len(after(f'on_apply = ["debuff = name", {{ {task} }}]', "slow").effects) == left


def test_nor_is_a_field_of_an_event():
    trigger = '{ after = "Gas.Ability.Started", do = [{ cancel = "event.ability" }] }'
    keys = f'duration = 1\ntriggers = [{trigger}]\n[tags]\n"Event.Ability" = ""'
    _, unit = scene(f"{RULES}[effects.e]\n{keys}")
    unit.apply_effect("e")
    assert not unit.activate("aim").active


CASTS = """
[abilities.cast]
params = ["school"]
instancing = "parallel"
tasks = [{ wait = { time = 5, name = "%s" } }, "owner.X += 1"]

[effects.delay]
params = ["school"]
on_apply = [{ retime = { wait = "%s" }, by = 2 }]
"""
CHOICE = "'quick' if school == 'Wet' else 'lazy'"


@pytest.mark.parametrize(
    "named, picked", [("school", "school"), ("school", "wet"), (CHOICE, "quick"), (CHOICE, CHOICE)]
)
def test_a_formula_names_a_wait_and_picks_it(named, picked, tmp_path):
    steps = [
        lambda world: world[1].grant_ability("cast"),
        lambda world: [world[1].activate("cast", params={"school": it}) for it in ("Wet", "Dry")],
        lambda world: world[1].apply_effect("delay", params={"school": "Wet"}),
        lambda world: world.tick(6),
    ]
    unit = play_twins(CASTS % (named, picked), steps, tmp_path)[1]
    assert [(run.vars["school"], run.remaining) for run in unit.running] == [("Wet", 1)]


def test_a_wait_may_share_its_name_with_a_number():
    _, unit = scene(CASTS % ("school", "school"))
    run = unit.activate("cast", params={"school": 1})
    unit.apply_effect("delay", params={"school": 2})
    assert run.remaining == 7


@pytest.mark.parametrize("named, picked", [(CHOICE, "quik"), ("quick", "'Wet'")])
def test_a_name_that_no_wait_can_have_is_a_load_error(named, picked):
    with pytest.raises(gas.ContentError, match="unknown wait"):
        content(CASTS % (named, picked))


def test_a_name_without_its_quotes_is_pointed_out():
    with pytest.raises(gas.ContentError, match="quote it: 'slow'"):
        content(f'{RULES}effects.e.vars = {{ what = "slow" }}')
