"""`from_client` declares the params that a client may send."""

import pytest

import gas
from tests.scene import content

SHOT = """
[abilities.shot]
params = ["aim"]
vars = { loud = false, foe = "owner", element = "'Damage.Ice'" }
tasks = ["foe.Health -= aim"]
"""
PRESSED = """
[movesets.gun]
routes = [{ command = "Fire", to = "shot" }]
[commands.Fire]
"""


def test_each_entry_allows_only_values_within_its_limits():
    limits = 'aim = [-180, 180], loud = "boolean", foe = "actor", element = { tag = "Damage" }'
    loaded = content(f"{SHOT}from_client = {{ {limits} }}")
    unit = gas.World(loaded).spawn("unit")
    values = [-180, 180.0, 181, float("nan"), True, unit, None, "Damage.Fire", "Wet", [1]]

    allowed = {
        name: [value for value in values if limit.allows(value, loaded._rules)]
        for name, limit in loaded._rules.abilities["shot"].from_client.items()
    }
    assert allowed == {
        "aim": [-180, 180],
        "loud": [True],
        "foe": [unit],
        "element": ["Damage.Fire"],
    }


@pytest.mark.parametrize("rules", [SHOT, SHOT + PRESSED])
@pytest.mark.parametrize(
    "entry, message",
    [
        ("aimm = [0, 1]", "'aim'"),
        ("aim = [5, 1]", r"write \[1, 5\]"),
        ("aim = [5]", "two numbers"),
        ('aim = "number"', "'number'"),
        ('aim = "actor"', "use it as number"),
        ('element = { tag = "Damag" }', "'Damage'"),
        ('element = { effect = "nothing" }', "unknown effect or tag 'nothing'"),
        ('element = { tag = "Damage", whole = [1, 2] }', "give one of"),
        ("element = {}", "give one of"),
        ("aim = { whole = [5, 1] }", r"write \[1, 5\]"),
        ('aim = { ability = "shot" }', "allows abilities, but formulas use it as number"),
    ],
)
def test_a_mistaken_entry_is_a_load_error(rules, entry, message):
    with pytest.raises(gas.ContentError, match=message):
        content(f"{rules}from_client = {{ {entry} }}")
