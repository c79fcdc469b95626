import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gas
from tests.scene import content, effect, scene

PACE = """
[attribute_sets.Legs]
Pace = { initial = 600, channels = { slow = "max" }, combine = "(base + add) * (1 - slow)" }

[actors.runner]
attribute_sets = ["Legs"]
"""


def wearing(rules, *effects, **attributes):
    _, unit = scene(rules, **attributes)
    for name in effects:
        unit.apply_effect(name)
    return unit


def shares(explanation):
    return [(each.effect, each.channel, each.amount, each.off) for each in explanation.modifiers]


def test_it_shows_the_base_each_modifier_and_the_formula():
    rules = effect("plate", "add = 5", more="stacking = { limit = 3 }")
    rules += effect("hex", 'percent = "-10 * source.Power"', duration=8)
    world, unit = scene(rules, X=10)
    unit.apply_effect("plate", stacks=2)
    unit.apply_effect("hex", source=world.spawn("unit"))
    world.tick(2)

    assert str(unit.explain("X")).splitlines() == [
        "X of unit#1 is 10",
        "  base     10",
        "  add      10   plate from unit#1, 2 stacks",
        "  percent  -50  hex from unit#2, 6 left; -10 * source.Power",
        "  formula  10   (base + add) * (1 + percent / 100) * multiply + add_final",
        "                = (10 + 10) * (1 + (-50) / 100) * 1 + 0",
    ]
    plate, hexed = unit.explain("X").modifiers
    assert (plate.stacks, plate.source, hexed.source) == (2, unit, world[2])


def test_a_derived_base_shows_its_working():
    why = wearing("").explain("MaxHealth")
    assert (why.value, why.siblings) == (100, {"Vigor": 5})
    assert "50 + 10 * Vigor = 50 + 10 * 5" in str(why)


def test_a_clamp_shows_what_it_cut():
    why = wearing(effect("boon", "add = 30", attribute="Health"), "boon").explain("Health")
    assert (why.value, why.unclamped, why.max.reached, why.min.reached) == (100, 130, True, False)
    assert "MaxHealth; clamps 130" in str(why)


def test_of_several_conditional_modifiers_each_is_matched_to_its_amount():
    rules = effect("gear", 'add = 1, if = ["Wet"]', "add = 2", "add = 4, if = 'owner.Power > 1'")
    assert shares(wearing(rules, "gear").explain("X")) == [
        ("gear", "add", None, "`if` does not hold: Wet"),
        ("gear", "add", 2, None),
        ("gear", "add", 4, None),
    ]


@pytest.mark.parametrize(
    "more, off",
    [
        ('active_while = ["Wet"]', "`active_while` does not hold: Wet"),
        ("strongest = { by = 1 }", "only the strongest is active: gear"),
    ],
)
def test_an_inhibited_effect_says_why(more, off):
    why = wearing(effect("gear", "add = 3", more=more), "gear", "gear").explain("X")
    assert shares(why)[-1] == ("gear", "add", None, off)
    assert f"off: {off}" in str(why)


def test_the_winning_override_switches_off_the_rest():
    rules = effect("a", "add = 3") + effect("b", "override = 7, priority = 1")
    why = wearing(rules + effect("c", "override = 9"), "a", "b", "c").explain("X")
    assert why.value == 7
    assert [each.off for each in why.modifiers] == ["overridden by b", None, "overridden by b"]


def test_in_a_max_channel_only_the_greatest_counts():
    rules = effect("mud", "slow = 0.25", attribute="Pace")
    rules += effect("ice", "slow = 0.5", attribute="Pace")
    runner = gas.World(content(PACE + rules)).spawn("runner")
    runner.apply_effect("mud")
    runner.apply_effect("ice")
    why = runner.explain("Pace")
    assert (why.value, why.channels["slow"]) == (300, 0.5)
    assert [each.off for each in why.modifiers] == ["the max is that of ice", None]


def test_a_modifier_for_tags_counts_only_when_read_for_them():
    unit = wearing(effect("pyre", 'add = 6, for = ["Damage.Fire"]'), "pyre")
    assert shares(unit.explain("X")) == [("pyre", "add", 6, "only for Damage.Fire")]
    why = unit.explain("X", tags=["Damage.Fire.Big"])
    assert (why.value, why.unclamped, shares(why)) == (6, 6, [("pyre", "add", 6, None)])


def test_a_despawned_actor_is_explained_as_it_was():
    world, unit = scene(effect("plate", "add = 5"))
    unit.apply_effect("plate")
    world.despawn(unit)
    assert shares(unit.explain("X")) == [("plate", "add", 5, None)]


def test_an_explanation_does_not_change_with_the_world():
    unit = wearing(effect("plate", "add = 5"), "plate")
    why = unit.explain("X")
    before = str(why)
    unit.remove_effect("plate")
    assert str(why) == before


MODIFIERS = {
    "a": ("add = 3", 'add = 1, if = ["Wet"]'),
    "b": ("percent = 20", "multiply = 0.5"),
    "c": ("add_final = -4", 'multiply = 3, if = ["Dry"]'),
    "d": ('override = 77, if = ["Wet"]',),
    "e": ('add = "owner.Power"', 'add = 9, for = ["Team"]'),
}
MIXED = content(
    "".join(
        effect(name, *each, more="stacking = { limit = 3 }") for name, each in MODIFIERS.items()
    )
)


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from([*MODIFIERS, "Wet", "Dry"]), max_size=8), st.booleans())
def test_the_working_comes_to_the_value_and_changes_nothing(steps, for_team):
    world, tags = gas.World(MIXED), ["Team"] * for_team
    unit = world.spawn("unit", {"X": 10})
    for name in steps:
        (unit.apply_effect if name in MODIFIERS else unit.tags.add)(name)
    checksum = world.checksum()

    why = unit.explain("X", tags=tags)

    counting = [each for each in why.modifiers if not each.off]
    by_hand = eval(why.formula, {"base": why.base, **why.channels})
    if counting and counting[0].channel == "override":
        by_hand = 77
    assert by_hand == pytest.approx(why.value) == unit.value("X", tags)
    assert world.checksum() == checksum


def test_after_a_reload_the_new_modifiers_are_explained():
    world, unit = scene(effect("plate", "add = 5"))
    unit.apply_effect("plate")
    world.reload(content(effect("plate", "add = 7", "multiply = 2")))
    assert shares(unit.explain("X")) == [("plate", "add", 7, None), ("plate", "multiply", 2, None)]
