"""What counts as using a definition or reading a var."""

import pytest

import gas
from gas.authoring.mistakes import likely_mistakes

BASE = """
[attribute_sets.Body]
Health = 100
[actors.unit]
attribute_sets = ["Body"]
abilities = ["act"]
"""


def mistakes(text):
    found = likely_mistakes(gas.loads(BASE, text), ["unused", "unread"])
    return [message for _, _, message in found]


@pytest.mark.parametrize(
    "text",
    [
        '[abilities.act]\ntasks = [{ equip = "ring", effects = ["gem"] }]',
        '[abilities.act]\n[actors.king]\nequipped = { ring = ["gem"] }',
        '[abilities.act]\n[scenarios.worn]\nactors.unit.equipped.ring = ["gem"]\nsteps = ["true"]',
        """[abilities.act]\nvars = { pick = "'gem'" }\ntasks = [{ apply = "pick" }]""",
    ],
)
def test_an_effect_that_is_equipped_or_chosen_by_a_formula_is_used(text):
    assert mistakes(f'{text}\n[effects.gem]\nduration = "infinite"') == []


def test_an_effect_that_is_only_removed_is_unused():
    text = '[abilities.act]\ntasks = [{ remove = "gem" }]\n[effects.gem]\nduration = "infinite"'
    assert mistakes(text) == ["nothing applies this effect"]


def test_an_ability_that_a_task_learns_is_used():
    assert mistakes('[abilities.act]\ntasks = [{ learn = "zap" }]\n[abilities.zap]') == []


def test_a_set_that_a_task_adds_is_used():
    text = """
    [abilities.act]
    tasks = [{ add_attribute_set = "Mount" }]
    [attribute_sets.Mount]
    Pace = 1
    """
    assert mistakes(text) == []


def test_what_only_a_tooltip_reads_is_read():
    text = """
    [abilities.act]
    display = { text = "Reaches {reach} m for {curve('growth', level)}." }
    vars = { reach = 5 }
    [curves.growth]
    points = [[1, 1]]
    """
    assert mistakes(text) == []


def test_a_name_that_is_only_assigned_is_unread():
    text = '[abilities.act]\ntasks = ["total = 1", "total += 2"]'
    assert mistakes(text) == ["nothing reads 'total'"] * 2
