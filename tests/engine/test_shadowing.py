"""A pack's own names hide the built-in ones, so that a new built-in never breaks a pack."""

import pytest

import gas
from gas.engine.formula.functions import FUNCTIONS

HERO = """
[attribute_sets.stats]
Power = 0
[actors.hero]
attribute_sets = ["stats"]
"""


def power_after(text, formula, **world):
    effect = f'[effects.set]\non_apply = ["target.Power = {formula}"]'
    hero = gas.World(gas.loads(HERO, text, effect), **world).spawn("hero")
    hero.apply_effect("set")
    return hero["Power"]


@pytest.mark.parametrize("name", sorted(FUNCTIONS))
def test_a_formula_hides_the_built_in_function_of_its_name(name):
    own = f'[formulas.{name}]\nparams = ["x"]\nvalue = "x + 40"'
    assert power_after(own, f"{name}(2)") == 42


def test_a_host_function_hides_the_built_in_function_of_its_name():
    own = '[host.sqrt]\nparams = ["x"]\nreturns = "number"'
    assert power_after(own, "sqrt(9)", host={"sqrt": lambda x: x + 1}) == 10


def test_inside_its_own_body_a_formulas_name_means_the_built_in_function():
    own = '[formulas.sqrt]\nparams = ["x"]\nvalue = "sqrt(abs(x))"'
    assert power_after(own, "sqrt(-9)") == 3


@pytest.mark.parametrize("name", ["paid", "by", "this", "change"])
def test_a_var_or_a_local_hides_the_built_in_name(name):
    text = f"""
    [effects.own]
    duration = 1
    vars = {{ {name} = 1 }}
    on_end = ["target.Power += {name}"]

    [effects.local]
    duration = 1
    on_end = ["{name} = 20", "target.Power += {name}"]

    [abilities.own]
    vars = {{ {name} = 300 }}
    tasks = [{{ apply = "own" }}, {{ apply = "local" }}]
    on_end = ["target.Power += {name}"]

    [abilities.local]
    tasks = ["{name} = 4000", {{ activate = "own" }}, {{ wait = 1 }}]
    on_end = ["target.Power += {name}"]
    """
    world = gas.World(gas.loads(HERO, text))
    hero = world.spawn("hero")
    hero.grant_ability("own")
    hero.grant_ability("local")
    hero.activate("local")
    world.tick(1)
    assert hero["Power"] == 4321


def test_an_events_own_field_hides_its_cause():
    text = """
    [events.Push]
    vars = { cause = 7 }
    do = ["target.Power = event.cause"]
    """
    hero = gas.World(gas.loads(HERO, text)).spawn("hero")
    hero.emit("Push")
    assert hero["Power"] == 7


def test_a_tag_hides_a_new_reason_of_its_name():
    text = '[tags]\nSuppressed = ""'
    assert power_after(text, "'suppressed' == 'Suppressed'") == 1


def test_a_var_named_subject_can_be_tested_beside_on():
    text = """
    [effects.set]
    vars = { subject = 0 }
    on_apply = [{ on = "source", if = "subject == 0", do = ["target.Power = 5"] }]
    """
    hero = gas.World(gas.loads(HERO, text)).spawn("hero")
    hero.apply_effect("set")
    assert hero["Power"] == 5
