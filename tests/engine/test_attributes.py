from itertools import permutations

import pytest
from pytest import approx

import gas
from tests.scene import content, effect, ends, readings, scene


def test_a_lasting_modifier_changes_current_and_not_base():
    world, a = scene(effect("haste", "add = 50", attribute="Speed", duration=5))
    a.apply_effect("haste")
    assert (a["Speed"], a.base("Speed")) == (650, 600)
    world.tick(5)
    assert a["Speed"] == 600


def test_current_is_recomputed_from_a_changed_base():
    _, a = scene(effect("more", "multiply = 1.5") + effect("hit", "add = -5", duration=None), X=40)
    a.apply_effect("more")
    assert a["X"] == 60
    a.apply_effect("hit")
    assert (a.base("X"), a["X"]) == (35, 52.5)


@pytest.mark.parametrize(
    "modifiers, duration, base, current",
    [
        (("add = 5", "multiply = 2"), None, 30, 30),
        (("multiply = 2", "add = 5"), None, 25, 25),
        (("add = 5", "multiply = 2"), 9, 10, 30),
        (("multiply = 2", "add = 5"), 9, 10, 30),
    ],
)
def test_order_matters_only_to_instant_modifiers(modifiers, duration, base, current):
    _, a = scene(effect("e", *modifiers, duration=duration), X=10)
    a.apply_effect("e")
    assert (a.base("X"), a["X"]) == (base, current)


@pytest.mark.parametrize(
    "base, modifier, result",
    [(500, "percent = 10", 600), (200, "percent = -50", 0), (200, "multiply = 0.5", 50)],
)
def test_percents_add_and_multipliers_compound(base, modifier, result):
    _, a = scene(effect("e", modifier), X=base)
    a.apply_effect("e")
    a.apply_effect("e")
    assert a["X"] == result


def test_the_default_channels_combine_in_any_order():
    modifiers = ["add = 20", "percent = 50", "multiply = 0.5", "multiply = 1.1", "add_final = 5"]
    world, _ = scene("".join(effect(f"e{i}", each) for i, each in enumerate(modifiers)))
    for order in permutations(range(5)):
        a = world.spawn("unit", {"X": 100})
        for index in order:
            a.apply_effect(f"e{index}")
        assert a["X"] == approx(104)


def test_an_override_replaces_the_result_and_leaves_base_alone():
    rules = effect("buff", "add = 10", "add_final = 3") + effect("pin", "override = 8")
    _, a = scene(rules + effect("gain", "add = 20", duration=None), X=50)
    a.apply_effect("buff")
    assert a["X"] == 63
    pin = a.apply_effect("pin")
    assert a["X"] == 8
    a.apply_effect("gain")
    assert (a["X"], a.base("X")) == (8, 70)
    a.remove_effect(pin)
    assert a["X"] == 83


@pytest.mark.parametrize("priority, expected", [(0, [20, 20, 50]), (1, [10, 20, 50])])
def test_the_highest_priority_override_wins_and_then_the_newest(priority, expected):
    first = effect("first", f"override = 10, priority = {priority}", duration=4)
    world, a = scene(first + effect("second", "override = 20", duration=9), X=50)
    a.apply_effect("first")
    world.advance_to(1)
    a.apply_effect("second")
    assert readings(world, lambda: a["X"], 2, 5, 11) == expected


RUNNER = """
[attribute_sets.Legs]
Pace = { initial = 600, channels = { slow = "max" }, combine = "(base + add) * (1 - slow)" }
Guard = { initial = 100, min = 0, max = 300 }
[actors.runner]
attribute_sets = ["Legs"]
"""


def test_only_the_strongest_in_a_max_channel_counts():
    slows = effect("a", "slow = 0.5", attribute="Pace", duration=2)
    world, _ = scene(RUNNER + slows + effect("b", "slow = 0.2", attribute="Pace", duration=5))
    a = world.spawn("runner")
    a.apply_effect("a")
    a.apply_effect("b")
    assert readings(world, lambda: a["Pace"], 1, 3, 5) == [300, 480, 600]


def test_modifying_a_channel_that_the_formula_ignores_is_a_load_error():
    with pytest.raises(gas.ContentError, match="ignores the channel 'percent'"):
        content(RUNNER + effect("e", "percent = 5", attribute="Pace"))


def test_bounds_hold_for_current_and_leave_base_alone():
    world, _ = scene(RUNNER + effect("wall", "add = 500", attribute="Guard"))
    a = world.spawn("runner")
    a.apply_effect("wall")
    assert a["Guard"] == 300
    a.remove_effect("wall")
    assert a["Guard"] == 100


def test_overhealing_stores_no_surplus():
    _, a = scene(effect("heal", "add = 75", attribute="Health", duration=None), Health=60)
    changes = []
    a.on_attribute("Health", lambda change: changes.append((change.old, change.new)))
    a.apply_effect("heal")
    assert changes == [(60, 100)]
    a.emit("Harm", params={"amount": 15})
    assert a["Health"] == 85


VIGOR = effect("vigor", "add = 3", attribute="Vigor", duration=2)


def test_a_derived_attribute_follows_at_once():
    world, a = scene(VIGOR)
    a.apply_effect("vigor")
    assert a["MaxHealth"] == 130
    world.tick(2)
    assert a["MaxHealth"] == 100


def test_a_falling_bound_takes_base_down_for_good():
    world, a = scene(VIGOR)
    a.apply_effect("vigor")
    a.set_base("Health", 130)
    world.tick(2)
    a.apply_effect("vigor")
    assert (a["Health"], a.base("Health")) == (100, 100)


def test_refreshing_a_max_health_buff_never_cuts_health_on_the_way():
    _, a = scene(VIGOR + '[abilities.again]\ntasks = [{ remove = "vigor" }, { apply = "vigor" }]')
    a.apply_effect("vigor")
    a.set_base("Health", 130)
    changes = []
    a.on_attribute("Health", changes.append)
    a.activate("again")
    assert (a["Health"], changes) == (130, [])


def test_a_var_is_fixed_with_the_spec_and_a_live_formula_follows_the_source():
    fixed = effect("fixed", 'add = "s"', attribute="Armor", more='vars = { s = "source.Strength" }')
    world, source = scene(fixed + effect("live", 'add = "source.Strength"', attribute="Armor"))
    a, b = world.spawn("unit"), world.spawn("unit")
    specs = source.make_spec("fixed"), source.make_spec("live")
    source.set_base("Strength", 20)
    a.apply_effect(specs[0])
    b.apply_effect(specs[1])
    assert (a["Armor"], b["Armor"]) == (10, 20)
    source.set_base("Strength", 30)
    assert (a["Armor"], b["Armor"]) == (10, 30)
    world.despawn(source)
    b.set_base("Armor", 1)
    assert (a["Armor"], b["Armor"]) == (10, 31)


def test_a_modifier_counts_only_while_its_condition_holds():
    _, a = scene(
        """
        [effects.keys]
        duration = "infinite"
        modifiers = [
          { attribute = "Strength", add = 2, if = "has(target, 'Key.Str')" },
          { attribute = "Dexterity", add = 2, if = ["Key.Dex"] },
        ]
        """
    )
    a.apply_effect("keys")
    a.tags.add("Key.Str")
    assert (a["Strength"], a["Dexterity"]) == (12, 10)
    a.tags.remove("Key.Str")
    a.tags.add("Key.Dex")
    assert (a["Strength"], a["Dexterity"]) == (10, 12)


def test_a_modifier_for_tags_counts_only_when_read_for_them():
    _, a = scene(effect("e", "add = 20", 'percent = 50, for = ["Damage.Fire"]'), X=100)
    a.apply_effect("e")
    assert (a["X"], a.value("X", ["Damage.Ice"]), a.value("X", ["Damage.Fire.Big"])) == (
        120,
        120,
        180,
    )


def test_a_cycle_across_actors_is_an_error_that_names_it():
    world, a = scene(effect("lean", 'add = "source.X"'))
    b = world.spawn("unit")
    a.apply_effect("lean", source=b)
    with pytest.raises(gas.GasError, match="cycle: <unit #1>.X -> <unit #2>.X -> <unit #1>.X"):
        b.apply_effect("lean", source=a)


def test_an_attribute_can_be_derived_from_tags():
    world, _ = scene(
        """
        [attribute_sets.Legs]
        Pace = "0 if has(owner, 'Stunned') else 300"
        [actors.runner]
        attribute_sets = ["Legs"]
        """
    )
    a = world.spawn("runner")
    a.tags.add("Stunned")
    assert a["Pace"] == 0
    a.tags.remove("Stunned")
    assert a["Pace"] == 300


def test_a_missing_param_or_a_failing_formula_changes_nothing():
    needy = effect("needy", 'add = "n"', duration=None, more='params = ["n"]')
    world, a = scene(needy + effect("bad", "add = 1", 'add = "1 / target.Armor"', duration=None))
    before = world.checksum()
    with pytest.raises(gas.GasError, match="needs the param 'n'"):
        a.apply_effect("needy")
    with pytest.raises(gas.GasError, match=r"effects.bad.modifiers\[1\].add: division by zero"):
        a.apply_effect("bad")
    assert a["X"] == 0 and world.checksum() == before


def test_a_failing_tick_is_skipped_and_other_effects_go_on():
    ticks = 'period = 1\ntick_modifiers = [{ attribute = "X", add = "10 / target.Armor" }]'
    world, a = scene(effect("e", more=ticks))
    b, log = world.spawn("unit", {"Armor": 2}), ends(world)
    a.apply_effect("e")
    b.apply_effect("e")
    with pytest.raises(gas.GasError, match="division by zero"):
        world.tick(2)
    assert (world.now, a["X"], b["X"], log) == (2, 0, 10, [])


def test_each_actor_of_a_kind_starts_afresh():
    content = gas.loads(
        """
        attribute_sets.Body = { Max = 10, Health = { initial = "Max", max = "Max" } }
        attribute_sets.Age = { Born = { initial = "now" } }
        actors.orc = { attribute_sets = ["Body"] }
        actors.troll = { attribute_sets = ["Body"], attributes = { Max = "rand(10, 20)" } }
        actors.elf = { attribute_sets = ["Age"] }
        """
    )
    world = gas.World(content)
    assert world.spawn("orc", {"Max": 30})["Health"] == 30
    for seconds in (0, 1, 2):
        orc, elf = world.spawn("orc"), world.spawn("elf")
        assert (orc["Health"], elf["Born"]) == (10, seconds)
        orc.set_base("Health", 3)
        world.tick(1)
    assert world.spawn("orc", {"Max": 20})["Health"] == 20
    assert len({world.spawn("troll")["Health"] for _ in range(3)}) == 3
