"""A player chooses an item, a slot or a skill, within what `from_client` allows."""

import pytest

import gas
from tests.net.table import Table

RULES = """
[tags]
"Item" = ""
"Skill" = ""
"Slot.Head" = ""

[attribute_sets.Stats]
Gold = { initial = 100, visible_to = "owner" }
Power = 0

[tables.price]
sword = 30
charm = 20

[effects]
sword = { tags = ["Item"], duration = "infinite", modifiers = [{ attribute = "Power", add = 5 }] }
charm = { tags = ["Item"], duration = "infinite", visible_to = "owner" }
godhood = { duration = "infinite" }

[abilities.buy]
params = ["item", "slot"]
from_client = { item = { effect = "Item" }, slot = { whole = [1, 6] } }
cost = { Gold = "table('price', item)" }
tasks = [{ wait = 0.5 }, { equip = "slot", effects = ["item"] }]

[abilities.drop]
params = ["slot"]
tasks = [{ unequip = "slot" }]

[abilities.train]
params = ["skill"]
from_client = { skill = { ability = "Skill" } }
tasks = [{ learn = "skill" }]

[abilities.bolt]
tags = ["Skill"]

[actors.mage]
attribute_sets = ["Stats"]
abilities = ["buy", "drop", "train"]
"""
CONTENT = gas.loads(RULES)


@pytest.mark.parametrize("item, gold, seen", [("sword", 70, {"3": ["sword"]}), ("charm", 80, {})])
def test_a_purchase_is_predicted_from_start_to_end(item, gold, seen):
    table = Table(CONTENT)
    ann, bob = table.pair()
    request = ann.client.activate(ann.me, "buy", params={"item": item, "slot": 3})
    assert ann.me["Gold"] == gold
    table.run(0.55)
    assert ann.me.equipped == {"3": [item]} and ann.real.equipped == {}

    table.run(0.5)
    assert request.outcome == "started" and ann.real.equipped == {"3": [item]}
    assert bob.sees(ann).equipped == seen
    assert (item.encode() in b"".join(bob.received)) == bool(seen)


@pytest.mark.parametrize(
    "ability, params",
    [
        ("buy", {"item": "godhood", "slot": 1}),
        ("buy", {"item": "Item", "slot": 1}),
        ("buy", {"item": "bolt", "slot": 1}),
        ("buy", {"item": "sword", "slot": 1.5}),
        ("buy", {"item": "sword", "slot": 7}),
        ("buy", {"item": "sword", "slot": True}),
        ("train", {"skill": "buy"}),
        ("train", {"skill": "sword"}),
    ],
)
def test_any_other_choice_is_forbidden(ability, params):
    table = Table(CONTENT)
    ann = table.sit("ann")
    table.run(0.1)
    assert ann.client.activate(ann.me, ability, params=params).reasons == ("forbidden",)


def test_a_player_ranks_up_the_skill_that_it_names():
    table = Table(CONTENT)
    ann, _ = table.pair()
    for _ in range(2):
        ann.client.activate(ann.me, "train", params={"skill": "bolt"})
    table.run(0.5)
    assert ann.real.abilities["bolt"] == ann.me.abilities["bolt"] == 2


@pytest.mark.parametrize(
    "written, slot",
    [("n", "2"), ("n + 1", "3"), ("1 + n", "3"), ("'Slot.Head' if n else 0", "Slot.Head")]
    + [(name, name) for name in ("left ring", "Slot.Head", "7", "sword")],
)
def test_a_slot_is_text_unless_it_reads_as_a_formula(written, slot):
    wear = f"""[abilities.wear]
    vars = {{ n = 2 }}
    tasks = [{{ equip = "{written}", effects = ["sword"] }}]"""
    mage = gas.World(gas.loads(RULES, wear)).spawn("mage")
    mage.grant_ability("wear")
    mage.activate("wear")
    assert mage.equipped == {slot: ["sword"]}


def test_unequip_takes_a_formula_which_must_give_a_name():
    mage = gas.World(CONTENT).spawn("mage")
    mage.equip("2", ["sword"])
    with pytest.raises(gas.GasError, match="abilities.drop.* whole number, not 2.5"):
        mage.activate("drop", params={"slot": 2.5})
    mage.activate("drop", params={"slot": 2})
    assert mage.equipped == {}
