import pytest

import gas
from gas.authoring import check, check_packs
from gas.bundled import bundled_pack

BASE = """
[attribute_sets.Vitals]
Mana = { initial = 50, max = 50 }

[actors.hero]
attribute_sets = ["Vitals"]
abilities = ["act"]
"""
ACT = "[abilities.act]\n"
WET = '[tags]\n"State.Wet" = ""\n'
SOAK = 'tasks = [{ apply = "soak" }]\n[effects.soak]\nduration = 1\n'


def warnings(rules, **options):
    report = check(gas.loads(BASE, rules), **options)
    assert report, report
    return [(each.code, each.as_json()["path"]) for each in report.warnings]


@pytest.mark.parametrize(
    "rules, path",
    [
        ("[effects.lost]\nduration = 1", "effects.lost"),
        ("[abilities.lost]", "abilities.lost"),
        ("[attribute_sets.Lost]\nLuck = 1", "attribute_sets.Lost"),
        ("[formulas.lost]\nvalue = 1", "formulas.lost"),
        ('[host.lost]\nreturns = "number"', "host.lost"),
        ("[curves.lost]\npoints = [[0, 1]]", "curves.lost"),
        ("[tables.lost]\na = 1", "tables.lost"),
        ("[clocks.lost]", "clocks.lost"),
        ('[tags]\nLost = ""', "tags.Lost"),
    ],
)
def test_a_definition_that_nothing_uses(rules, path):
    assert warnings(ACT + rules) == [("unused", path)]


@pytest.mark.parametrize(
    "rules, code, path",
    [
        (ACT + "vars = { heat = 1 }", "unread", "abilities.act.vars.heat"),
        (WET + ACT + 'requires = ["State.Wet"]', "never-granted", "abilities.act.requires"),
        (
            WET + ACT + 'target_requires = { any = ["State.Wet"] }',
            "never-granted",
            "abilities.act.target_requires",
        ),
        (
            WET + ACT + 'blocked_by = ["State.Wet"]\n' + SOAK + 'tags = ["State.Wet"]',
            "never-granted",
            "abilities.act.blocked_by",
        ),
        (ACT + "[events.Bang]", "never-emitted", "events.Bang"),
        (
            WET + ACT + 'tasks = [{ wait = { event = "State.Wet" } }]',
            "never-emitted",
            "abilities.act.tasks[0].wait.event",
        ),
        (ACT + "cost = { Mana = 60 }", "unusable", "actors.hero.abilities[0]"),
    ],
)
def test_a_likely_mistake(rules, code, path):
    assert warnings(rules) == [(code, path)]
    assert warnings(rules, ignore=[code]) == []


@pytest.mark.parametrize(
    "rules",
    [
        WET + ACT + 'requires = ["State"]\n' + SOAK + 'grants = ["State.Wet"]',
        WET + ACT + 'requires = { none = ["State.Wet"] }',
        WET + ACT + 'blocked_by = ["State.Wet"]',
        WET + ACT + "if = \"has(owner, 'state.wet')\"",
        ACT + 'extends = "base"\ncooldown = "rest"\n[abilities.base]\nvars = { rest = 1 }',
        ACT + 'cooldown = "slow(2)"\n[formulas.slow]\nparams = ["x"]\nvalue = "x"',
        ACT + 'tasks = [{ wait = { event = "Gas.Ability.Started" } }]',
        ACT + 'tasks = [{ emit = "Bang.Big" }]\n[events.Bang]\n[events."Bang.Big"]',
        ACT
        + "[effects.potion]\nduration = 1\n[scenarios.drink]\nactors = ['hero']\n"
        + "steps = [{ apply = 'potion', expect = 'hero.Mana == 50' }]",
    ],
)
def test_what_is_no_mistake(rules):
    assert warnings(rules) == []


@pytest.mark.parametrize("name", ["arena", "recipes", "starter"])
def test_the_bundled_packs_raise_no_alarm(name):
    report = check_packs(bundled_pack(name))
    assert not report.errors and not report.warnings, str(report)
