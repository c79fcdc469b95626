"""Names that a formula gives, assignments with a test, and hints for numbers with units."""

import pytest

import gas
from gas.authoring import check
from tests.scene import content, scene

CHOICES = """
[tables.curse]
"Elem.Fire" = "burn"
"*" = "chill"

[effects.burn]
duration = 1
params = ["power"]

[effects.chill]
duration = 1
stacking = { limit = 9 }
vars = { power = 1 }

[effects.jolt]

[abilities.gift]
vars = { gold = 1 }
tasks = ["target.Gold += gold"]
"""


def cast(task, **params):
    world, unit = scene(f"{CHOICES}[abilities.cast]\nparams = {[*params]}\ntasks = [{task}]")
    unit.activate("cast", params=params)
    return world, unit


@pytest.mark.parametrize("element, effect", [("Elem.Fire", "burn"), ("Wet", "chill")])
def test_a_table_chooses_the_effect(element, effect):
    _, unit = cast("""{ apply = "table('curse', of)", params = { power = 3 } }""", of=element)
    assert [(each.name, each.vars) for each in unit.effects] == [(effect, {"power": 3})]


def test_a_param_chooses_the_ability_the_event_and_the_actor():
    world, unit = cast(
        """{ activate = "move", params = { gold = 4 } }, { spawn = "kind" },
           { emit = "what", params = { amount = 7 } }""",
        move="gift",
        what="Harm",
        kind="unit",
    )
    assert (unit["Gold"], unit["Health"], len(world.actors)) == (4, 93, 2)


def test_a_definition_wins_over_a_param_of_its_name():
    _, unit = cast('{ apply = "chill" }', chill="jolt")
    assert unit.stacks("chill") == 1


@pytest.mark.parametrize(
    "task, name, message",
    [
        ('{ apply = "it" }', "gift", "unknown effect 'gift'"),
        ('{ apply = "it" }', 3, "must be a tag"),
        ('{ apply = "it" }', "burn", "needs the param 'power'"),
        ('{ apply = "it", params = { powr = 1 } }', "chill", "did you mean 'power'"),
        ('{ apply = "it", stacks = 2, params = { power = 1 } }', "burn", "no `stacking`"),
        ('{ apply = "it", bound = true }', "jolt", "cannot be bound"),
        ('{ activate = "it" }', "burn", "unknown ability 'burn'"),
        ('{ emit = "it" }', "burn", "unknown tag 'burn'"),
        ('{ spawn = "it", attributes = { MaxHealth = 1 } }', "unit", "is derived"),
    ],
)
def test_a_chosen_name_that_does_not_fit_is_an_error(task, name, message):
    with pytest.raises(gas.GasError, match=message):
        cast(task, it=name)


@pytest.mark.parametrize(
    "task, message",
    [
        ('{ apply = "chil" }', "unknown effect 'chil'; did you mean 'chill'"),
        ("""{ apply = "'chill' if chance(0.5) else 'gift'" }""", "unknown effect 'gift'"),
        ("""{ apply = "['jolt', 'chil'][0]" }""", "did you mean 'chill'"),
        ('{ apply = "level" }', "expected a tag, but this is a number"),
        ('"owner.X = 1 if owner.Gld"', "did you mean 'Gold'"),
        ('"owner.X = powr if owner.Gold"', "unknown name 'powr'"),
        ('"owner.X = 1 if level else 2 if level"', "expected 'else'"),
        ('"if level: owner.X = 1"', "such as 'x = 1' or 'x = 1 if y > 0'"),
    ],
)
def test_mistakes_are_found_on_loading(task, message):
    with pytest.raises(gas.ContentError, match=message) as caught:
        cast(task)
    assert len(caught.value.problems) == 1


def test_an_effect_that_a_formula_may_give_is_not_reported_unused():
    task = """{ apply = "table('curse', 'Wet')" }"""
    report = check(content(f"{CHOICES}[abilities.cast]\ntasks = [{task}]"))
    paths = [each.problem.path for each in report.warnings if each.code == "unused"]
    assert [path[1] for path in paths if path[0] == "effects"] == ["jolt"]


@pytest.mark.parametrize("parts, gold", [(0, 0), (4, 5)])
def test_an_assignment_with_a_test_is_worked_out_only_if_that_holds(parts, gold):
    _, unit = cast('"owner.Gold += 20 / parts if parts > 0", "owner.X = 1"', parts=parts)
    assert (unit["Gold"], unit["X"]) == (gold, 1)


def test_an_if_with_an_else_is_still_a_choice_of_value():
    _, unit = cast('"n = 3 if false else 4", "n *= (2 if false else 5) if true", "owner.X = n"')
    assert unit["X"] == 20


@pytest.mark.parametrize(
    "formula, hint",
    [
        *((each, "take no unit") for each in ("3s", "1.5 sec", "250ms", "2 Turns", "level * 6f")),
        *((each, "for 40% write 0.4") for each in ("-40%", "5 % * level", "min(9%, 1)", "10% + 5")),
        ("2d6 + 1", r"roll\('2d6'\)"),
        ("level && 1", "write and, or, not"),
        ("level != ", r"\(invalid syntax\) \(in"),
    ],
)
def test_a_formula_that_does_not_parse_gets_the_hint_that_fits(formula, hint):
    with pytest.raises(gas.ContentError, match=hint):
        content(f'effects.a.duration = "{formula}"')


def test_a_remainder_is_no_percentage():
    _, unit = cast('"owner.X = 7%4 + 7 % -4"')
    assert unit["X"] == 2
