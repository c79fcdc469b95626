"""Slots: equipping and unequipping lasting effects."""

import json

import pytest

import gas
from tests.engine.twins import play_twins
from tests.scene import content, effect, ends, scene

AFFIXES = (
    effect("ring", 'add = "amount"', attribute="MaxHealth", more='params = ["amount"]')
    + effect("might", 'add = "amount"', attribute="Power", more='params = ["amount"]')
    + effect("sword", "add = 1")
    + effect("greatsword", "add = 9", more='if = "owner.Strength >= 20"')
    + effect("belt", "add = 10", attribute="Strength")
    + effect("rolled", 'add = "size"', more='vars = { size = "rand_int(1, 1000000)", twice = "2" }')
)


def affix(name, amount):
    return {"effect": name, "params": {"amount": amount}}


@pytest.mark.parametrize("stacking", ["", "stacking = { limit = 5 }"])
def test_each_entry_is_an_instance_of_its_own(stacking):
    world, hero = scene(effect("might", 'add = "amount"', more=f'params = ["amount"]\n{stacking}'))
    hero.equip("left", [affix("might", 7)])
    hero.equip("right", [affix("might", 9)])
    assert hero["X"] == 16
    hero.apply_effect("might", params={"amount": 100})
    assert hero.unequip("left") == [affix("might", 7)]
    assert hero["X"] == 109 and hero.equipped == {"right": [affix("might", 9)]}


def test_set_bonuses_come_and_go_with_the_count():
    world, hero = scene(
        effect("piece", more='tags = ["Team"]')
        + effect("two", "add = 2", more="active_while = \"equipped(owner, 'Team') >= 2\"")
        + effect("four", "add = 40", more="active_while = \"equipped(owner, 'Team') >= 4\"")
    )
    hero.equip("sets", ["two", "four"])
    hero.apply_effect("piece")
    seen = []
    for slot in "abcd":
        hero.equip(slot, ["piece", "piece"])
        seen.append(hero["X"])
    for slot in "abcd":
        hero.unequip(slot)
        seen.append(hero["X"])
    assert seen == [0, 2, 2, 42, 2, 2, 0, 0]


def test_a_refused_entry_leaves_the_slot_as_it_was():
    world, hero = scene(AFFIXES, Strength=15)
    hero.equip("hand", ["sword"])
    [sword], log, refusals, before = hero.effects, ends(world), [], world.checksum()
    world.on_refusal(lambda each: refusals.append(each.name))
    result = hero.equip("hand", [affix("might", 3), "greatsword"])
    assert not result and (result.name, result.reasons) == ("greatsword", ("if",))
    assert sword.active and (world.checksum(), log, refusals) == (before, [], ["greatsword"])


def test_requirements_are_tested_with_the_outgoing_off_and_earlier_entries_on():
    world, hero = scene(AFFIXES, Strength=15)
    hero.equip("hand", ["belt"])
    assert not hero.equip("hand", ["greatsword"])
    hero.unequip("hand")
    assert hero.equip("hand", ["belt", "greatsword"])


def test_what_one_hero_unequips_another_equips_with_the_same_rolls():
    world, hero = scene(AFFIXES)
    heir = world.spawn("unit")
    hero.equip("neck", ["rolled", {"effect": "sword", "level": 3}, affix("might", 7)])
    worth = hero["X"]
    entries = json.loads(json.dumps(hero.unequip("neck")))
    assert entries[0] == {"effect": "rolled", "params": {"size": worth - 1}}
    assert heir.equip("neck", entries)
    assert (hero["X"], heir["X"], heir["Power"], heir.effects[1].level) == (0, worth, 12, 3)


def test_unchanged_entries_keep_their_instances_and_take_the_new_order():
    world, hero = scene(AFFIXES)
    hero.equip("all", ["rolled", affix("might", 1), affix("might", 2)])
    rolled, one, two = hero.effects
    hero.equip("all", ["sword", affix("might", 2), "rolled"])
    assert (rolled.active, one.active, two.active, two.slot) == (True, False, True, "all")
    assert hero.equipped["all"][:2] == ["sword", affix("might", 2)]
    before = world.checksum()
    hero.equip("all", hero.equipped["all"])
    assert world.checksum() == before


@pytest.mark.parametrize(
    "dispel",
    [
        'removes = "Buff"',
        'on_apply = [{ remove = { source = "owner" } }]',
        "on_apply = [{ remove = \"instances(owner, 'Buff')\" }]",
        'on_apply = [{ remove = "Buff", stacks = 1 }]',
    ],
)
def test_no_dispel_takes_equipment(dispel):
    world, hero = scene(effect("e", "add = 1", more='tags = ["Buff"]') + f"[effects.d]\n{dispel}")
    hero.equip("slot", ["e"])
    hero.apply_effect("e")
    hero.apply_effect("d")
    assert (hero.remove_effect("e"), hero["X"], hero.equipped) == (0, 1, {"slot": ["e"]})


def test_an_entry_that_ends_leaves_its_slot():
    charm = 'triggers = [{ after = "Ping", do = [{ remove = "this" }] }]'
    world, hero = scene(effect("oil", duration=5) + effect("charm", more=charm))
    hero.equip("belt", ["oil", "charm"])
    world.tick(5)
    assert hero.equipped == {"belt": ["charm"]}
    hero.emit("Ping")
    assert hero.equipped == {} and hero.unequip("belt") == []


@pytest.mark.parametrize("hook", ["", 'on_end = ["owner.Health -= 1"]'])
def test_what_needs_a_sword_outlasts_a_swap_of_swords(hook):
    world, hero = scene(
        effect("old", more=f'grants = ["Busy"]\n{hook}')
        + effect("new", more='grants = ["Busy"]')
        + effect("stance", more='ends_when = { none = ["Busy"] }')
    )
    hero.equip("hand", ["old"])
    stance, log = hero.apply_effect("stance"), ends(world)
    hero.equip("hand", ["new"])
    assert stance.active
    hero.unequip("hand")
    assert [each[1:] for each in log] == [
        ("old", "unequipped"),
        ("new", "unequipped"),
        ("stance", "ends_when"),
    ]


TASKS = """
[actors.knight]
attribute_sets = ["Stats"]
equipped = { "main hand" = ["sword", { effect = "might", params = { amount = 2 } }] }
abilities = ["forge", "drop"]
[abilities.forge]
tasks = [
  { equip = "main hand", effects = ["greatsword"], into = "worn" },
  { if = "not worn", equip = "main hand", effects = [{ effect = "might", params = { amount = "level * 4" } }] },
]
[abilities.drop]
tasks = [{ unequip = "main hand" }]
"""  # noqa: E501


def test_actors_and_tasks_equip():
    knight = gas.World(content(AFFIXES + TASKS)).spawn("knight")
    assert knight.equipped == {"main hand": ["sword", affix("might", 2)]}
    assert "in slot main hand" in str(knight.explain("might"))
    knight.activate("forge")
    assert knight.equipped == {"main hand": [affix("might", 4)]}
    knight.activate("drop")
    assert knight.equipped == {}


@pytest.mark.parametrize(
    "slot, entries, message",
    [
        (1, [], "name must be text"),
        ("a", "sword", r"write \['sword'\]"),
        ("a", ["swrod"], "sword"),
        ("a", [7], "name or a dict"),
        ("a", [{"efect": "sword"}], "effect"),
        ("a", [{"level": 2}], "needs an `effect`"),
        ("a", ["might"], "needs the param 'amount'"),
        ("a", [{"effect": "sword", "level": "high"}], "finite number"),
        ("a", ["belt", "hit"], "hit is instant"),
    ],
)
def test_a_bad_entry_is_an_error_and_changes_nothing(slot, entries, message):
    world, hero = scene(AFFIXES + "[effects.hit]")
    hero.equip("a", ["sword"])
    with pytest.raises(gas.GasError, match=message):
        hero.equip(slot, entries)
    assert hero.equipped == {"a": ["sword"]}


def test_slots_hold_across_saves_snapshots_and_replays(tmp_path):
    steps = [
        lambda world: world[1].equip("a", ["rolled", affix("ring", 5)]),
        lambda world: world[1].equip("a", [affix("ring", 5), "greatsword"]),
        lambda world: world[1].equip("a", ["sword", "rolled"]),
        lambda world: world[2].equip("b", world[1].unequip("a")),
    ]
    world = play_twins(AFFIXES, steps, tmp_path)
    assert world[2].equipped["b"][0] == "sword"


def test_slots_travel_with_their_actor():
    world, hero = scene(AFFIXES)
    hero.equip("a", ["rolled", affix("ring", 5)])
    assert gas.World(world.content).import_actor(world.export_actor(hero)).equipped == hero.equipped
