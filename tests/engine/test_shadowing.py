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
