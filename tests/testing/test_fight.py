import pytest

import gas
from gas.testing import evaluate


def test_a_named_formula_takes_its_params(gas_content):
    assert evaluate(gas_content, "mitigate", raw=100, armor=25) == 80


def test_dicts_stand_in_for_actors_and_events(fight):
    formula = "mitigate(event.amount, target.Armor) * (2 if has(target, 'State') else 1)"
    target = {"Armor": 100, "tags": ["State.Burning"]}
    assert fight.evaluate(formula, event={"amount": 30}, target=target) == 30


@pytest.mark.parametrize(
    "formula, values, message",
    [
        ("mitigat", {}, "did you mean 'mitigate'"),
        ("mitigate", {"raw": 1}, "needs a value for armor"),
        ("mitigate", {"raw": 1, "armour": 1}, "did you mean 'armor'"),
        ("mitigate", {"raw": 1, "armor": -100}, "zero"),
        ("mitigate", {"raw": float("nan"), "armor": 0}, "raw"),
        ("target.Armor", {"target": {"Health": 1}}, "does not give"),
        ("target.Armor", {"target": {"Armour": 1}}, "did you mean 'Armor'"),
    ],
)
def test_a_mistaken_evaluation_says_what_is_wrong(fight, formula, values, message):
    with pytest.raises(gas.GasError, match=message):
        fight.evaluate(formula, **values)


@pytest.mark.parametrize(
    "dice, formula, results",
    [
        ({"chance": True}, "chance(0.01)", [True, True]),
        ({"chance": True}, "chance(0)", [False]),
        ({"chance": [False, 0.19, 0.2]}, "chance(0.2)", [False, True, False]),
        ({"rolls": [1, 2, 6, 6]}, "roll('2d6+3')", [6, 15]),
        ({"rolls": "max"}, "rand_int(85, 100)", [100, 100]),
        ({"totals": [27, "min"]}, "roll('8d6')", [27, 8]),
    ],
)
def test_dice_can_be_forced(fight, dice, formula, results):
    fight.force_dice(**dice)
    assert [fight.evaluate(formula) for _ in results] == results


@pytest.mark.parametrize("rolls, message", [([], "ran out"), (7, "not from 1 to 6")])
def test_an_impossible_forced_roll_is_an_error(fight, rolls, message):
    fight.force_dice(rolls=rolls)
    with pytest.raises(gas.GasError, match=message):
        fight.evaluate("roll('1d6')")


def test_a_list_of_draws_is_rolled_back_with_the_world(fight):
    mage = fight.spawn("mage")
    fight.force_dice(chance=[True, False])
    start = fight.snapshot()
    mage.activate("strike")
    fight.restore(start)
    mage.activate("strike")
    assert mage["Health"] == 100


def test_events_cues_and_refusals_are_recorded(fight):
    mage, ogre = fight.spawn("mage"), fight.spawn("ogre")
    fight.stub(distance=9)
    mage.activate("ignite", target=ogre)
    fight.stub(distance=lambda a, b: 1)
    mage.activate("ignite", target=ogre)
    fight.tick(10)
    assert [each.reasons for each in fight.refusals("ignite")] == [("if",)]
    assert [each.time for each in fight.events("Event", on=ogre)] == [2, 4, 6]
    assert fight.events("Event", on=mage) == []
    assert [each.phase for each in fight.cues("Cue.Burn")] == ["start", *["tick"] * 3, "stop"]


def test_a_misspelt_name_is_an_error_rather_than_an_empty_list(fight):
    for ask in (fight.events, fight.cues, fight.refusals, lambda name: fight.stub(**{name: 1})):
        with pytest.raises(gas.GasError, match="unknown"):
            ask("nonsense")
