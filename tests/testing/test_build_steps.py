"""The steps of scenarios that deal with builds."""

import pytest

import gas
from gas.testing import Fight, check_scenarios, run_scenario

RULES = """
[attribute_sets.Stats]
Health = 100
Power = 10

[attribute_sets.Rage]
Rage = 5

[host.near]
params = ["who"]
returns = "actors"
default = "[]"

[abilities.bolt]
display.text = "Deals {damage}."
vars.damage = "source.Power * level"
cooldown = 1
tasks = ["target.Health -= damage"]

[effects.might]
duration = "infinite"
params = ["amount"]
modifiers = [{ attribute = "Power", add = "amount" }]

[effects.heavy]
duration = "infinite"
if = "target.Power >= 20"

[effects.hit]
on_apply = ["target.Health -= 1"]

[effects.banner]
duration = "infinite"
aura = { apply = "might", params = { amount = 3 } }

[effects.glow]
duration = "infinite"
aura = { apply = "might", params = { amount = 1 }, to = "near(owner)" }

[priority_lists.caster]
priorities = ["bolt"]

[actors.hero]
attribute_sets = ["Stats"]
abilities = ["bolt"]

[scenarios.s]
actors.hero.equipped.ring = [{ effect = "might", params = { amount = 2 } }]
actors.ally = "hero"
"""
MIGHT = '{ effect = "might", params = { amount = "3 + 4" } }'


def scenario(*steps):
    return gas.loads(f"{RULES}steps = [{', '.join(steps)}]")


@pytest.mark.parametrize(
    "steps",
    [
        ["\"stat(hero, 'bolt', 'damage') == 12\""],
        [f'{{ equip = "ring", effects = [{MIGHT}], expect = "hero.Power == 17" }}'],
        ['{ unequip = "ring", expect = "hero.Power == 10" }'],
        ['{ equip = "ring", effects = ["heavy"], refused = true, expect = "hero.Power == 12" }'],
        ['{ expect_tooltip = "bolt", text = "Deals 20.", by = "ally", level = 2 }'],
        ['{ add_attribute_set = "Rage" }', '{ set = { Rage = 7 }, expect = "hero.Rage == 7" }'],
        [
            '{ apply = "banner" }',
            '{ enter = "banner", target = "ally", expect = "ally.Power == 13" }',
            '{ leave = "banner", target = "ally", expect = "ally.Power == 10" }',
        ],
        ['{ apply = "glow" }', '{ host = { near = "[ally]" }, expect = "ally.Power == 11" }'],
        [
            '{ follow = "caster", target = "ally" }',
            '{ at = 1.5, stop_following = "hero" }',
            '{ at = 5, expect = "ally.Health == 76" }',
        ],
    ],
)
def test_a_step_passes(steps):
    (result,) = run_scenario(scenario(*steps), "s")
    assert result, result.report()


@pytest.mark.parametrize(
    "step, expected",
    [
        ('{ expect_tooltip = "bolt", text = "Deals 9." }', "actual:   'Deals 12.'"),
        ('{ equip = "hand", effects = ["heavy"], expect = "true" }', "expected: allowed"),
        ('{ unequip = "rign", expect = "true" }', "the slot 'rign' holds nothing"),
    ],
)
def test_a_step_fails(step, expected):
    (result,) = run_scenario(scenario(step), "s")
    assert not result and expected in result.report()


@pytest.mark.parametrize(
    "step, expected",
    [
        ('{ equip = "might" }', "needs `effects`"),
        ('{ equip = "a", effects = ["migt"] }', "did you mean 'might'"),
        ('{ equip = "a", effects = ["might"] }', "needs the param 'amount'"),
        ('{ equip = "a", effects = ["hit"] }', "hit is instant"),
        ('{ enter = "might", target = "ally" }', "has no `aura`"),
        ('{ add_attribute_set = "Rag" }', "did you mean 'Rage'"),
        ('{ expect_tooltip = "blot", text = "" }', "did you mean 'bolt'"),
    ],
)
def test_a_mistake_is_found_without_running(step, expected):
    (problem,) = check_scenarios(scenario(step))
    assert expected in problem.message


def test_a_fight_evaluates_as_a_world_does():
    fight = Fight(scenario())
    hero = fight.spawn("hero")
    assert fight.evaluate("source.Power + target.Power", hero) == 20
