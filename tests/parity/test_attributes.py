"""What Unreal's attributes, modifier operations, magnitudes and executions can do."""

import pytest

import gas
from tests.scene import effect, scene


def test_lasting_modifiers_change_current_and_instant_ones_change_base():
    world, unit = scene(
        effect("buff", "multiply = 1.5", duration=1) + effect("hit", "add = -5", duration=None),
        X=40,
    )
    unit.apply_effect("buff")
    unit.apply_effect("hit")
    assert (unit.base("X"), unit["X"], len(unit.effects)) == (35, 52.5, 1)
    world.tick(1)
    assert unit["X"] == 35


@pytest.mark.parametrize(
    "modifiers, result",
    [
        (["add = 5", "multiply = 2"], 30),
        (["multiply = 2", "add_final = 5"], 25),
        (['multiply = "1 / 4"'], 2.5),
        (["override = 7"], 7),
        (["add = 5", 'add = "target.X"'], 25),  # Every magnitude is read before the first write.
    ],
)
def test_executed_modifiers_run_in_order(modifiers, result):
    _, unit = scene(effect("e", *modifiers, duration=None), X=10)
    unit.apply_effect("e")
    assert unit["X"] == result


def combined(attribute, *modifiers):
    rules = f"""
    attribute_sets.Own.X = {{ initial = 100, {attribute} }}
    actors.unit.attribute_sets = ["Own"]
    """
    unit = gas.World(gas.loads(rules + effect("e", *modifiers))).spawn("unit")
    unit.apply_effect("e")
    return unit["X"]


DIVIDING = """channels = { divide = "sum" }, combine = \
"(base + add) * (1 + percent / 100) / (1 + divide) * multiply + add_final" """
TWO_STAGES = """channels = { later = "sum" }, combine = \
"base * (1 + percent / 100) * (1 + later / 100)" """
WORST_SLOW = 'channels = { slow = "min" }, combine = "base + add + slow"'


@pytest.mark.parametrize(
    "attribute, modifiers, result",
    [
        (DIVIDING, ["add = 20, percent = 50, divide = 1, multiply = 1.1, add_final = 5"], 104),
        (DIVIDING, ["percent = 50", "percent = 50"], 200),
        (DIVIDING, ["divide = 1", "divide = 2"], 25),
        (DIVIDING, ["multiply = 1.5", "multiply = 1.5"], 225),
        (DIVIDING, ["override = 10", "add_final = 5"], 10),
        (DIVIDING, ["override = 10, priority = 1", "override = 20"], 10),
        (TWO_STAGES, ["percent = 50", "later = 50"], 225),
        (WORST_SLOW, ["add = 5", "add = 5", "slow = -30", "slow = -20"], 80),
    ],
)
def test_channels_give_every_operation_stage_and_qualifier(attribute, modifiers, result):
    assert combined(attribute, *modifiers) == pytest.approx(result)


@pytest.mark.parametrize(
    "magnitude, level, result",
    [
        ("2 * curve('c', level)", 3, 60),
        ("curve('c', level)", 1.5, 15),
        ("curve('c', level)", 99, 30),
        ("curve('stepped', level)", 2.9, 10),
        ("curve('cubic', level)", 1.5, 13.125),
        ("1.5 * (2 + source.Power) + 4", 1, 52),
        ("base(source, 'Power')", 1, 5),
        ("source.Power - base(source, 'Power')", 1, 25),
        ("curve('c', source.Power / 15)", 1, 20),
        ("curve('c', custom(source))", 1, 20),
    ],
)
def test_a_formula_gives_every_kind_of_magnitude(magnitude, level, result):
    rules = """
    curves.c.points = [[1, 10], [3, 30]]
    curves.stepped = { extends = "c", interpolation = "step" }
    curves.cubic = { extends = "c", interpolation = "cubic" }
    host.custom = { params = ["who"], returns = "number" }
    """
    rules += effect("buff", "add = 25", attribute="Power")
    _, unit = scene(
        rules + effect("e", f'add = "{magnitude}"', duration=None), {"custom": lambda who: 2}
    )
    unit.apply_effect("buff")
    unit.apply_effect("e", level=level)
    assert unit["X"] == result


def test_a_caller_sets_magnitudes_and_durations():
    _, unit = scene(effect("e", 'add = "n"', duration='"n"', more='params = ["n"]'))
    assert (unit.apply_effect("e", params={"n": 3}).remaining, unit["X"]) == (3, 3)
    with pytest.raises(gas.GasError, match="needs the param"):
        unit.apply_effect("e")


def test_a_spec_captures_its_source_when_made_and_its_target_when_applied():
    captured = """vars = { a = "source.Power * (1 + has(source, 'Wet'))", b = "target.Armor" }"""
    world, unit = scene(effect("e", 'add = "a + b"', more=captured))
    other = world.spawn("unit")
    unit.tags.add("Wet")
    spec = unit.make_spec("e")
    unit.tags.remove("Wet")
    unit.set_base("Power", 1000)
    other.set_base("Armor", 100)
    other.apply_effect(spec)
    other.set_base("Armor", 0)
    assert other["X"] == 110


def test_a_live_magnitude_follows_its_source_and_its_level():
    world, unit = scene(effect("e", 'add = "source.Power * level"'))
    other = world.spawn("unit")
    handle = other.apply_effect("e", source=unit)
    unit.set_base("Power", 7)
    handle.set_level(3)
    assert other["X"] == 21


def test_a_cycle_of_live_magnitudes_is_stopped():
    _, unit = scene(
        effect("a", 'add = "owner.Gold + 1"') + effect("b", 'add = "owner.X"', attribute="Gold")
    )
    unit.apply_effect("a")
    with pytest.raises(gas.GasError, match="cycle"):
        unit.apply_effect("b")


def test_a_modifier_may_depend_on_the_source_or_on_what_it_is_read_for():
    world, unit = scene(
        effect("e", """add = 1, if = "has(source, 'Wet')" """, 'add = 20, for = ["Size.Big"]')
        + """[effects.hit]
        on_apply = ["target.Gold = value(source, 'X', tags(target, 'Size'))"]"""
    )
    giant = world.spawn("unit")
    giant.tags.add("Size.Big")
    unit.apply_effect("e")
    unit.tags.add("Wet")
    giant.apply_effect("hit", source=unit)
    assert (unit["X"], giant["Gold"]) == (1, 21)


def test_each_tick_reads_magnitudes_and_requirements_again():
    world, unit = scene(
        """[effects.e]
        duration = 3
        period = 1
        tick_modifiers = [{ attribute = "X", add = "source.Power", if = ["Wet"] }]"""
    )
    unit.apply_effect("e")
    world.tick(1)
    unit.tags.add("Wet")
    unit.set_base("Power", 10)
    world.tick(2)
    assert unit["X"] == 20


def test_tasks_are_an_execution_with_scoped_values_outputs_and_conditional_effects():
    _, unit = scene(
        """
        effects.mark = { duration = 1, grants = ["Wet"] }
        effects.e.on_apply = [
          "power = source.Power + 20",
          "target.Health -= power * stacks",
          "target.Mana *= 0.5",
          { cue = "Cue.Hit", magnitude = "power" },
          { apply = "mark", if = "target.Health <= 50" },
        ]"""
    )
    unit.apply_effect("e", stacks=2)
    assert (unit["Health"], unit["Mana"], unit["Power"], "Wet" in unit.tags) == (50, 50, 5, True)


def test_triggers_edit_veto_and_follow_each_write():
    _, unit = scene(
        """[effects.hooks]
        duration = "infinite"
        triggers = [
          { before = "Gas.Attribute.Changed.X", do = ["event.delta *= 2"] },
          { before = "Gas.Attribute.Changed.Mana", do = [{ cancel = "event" }] },
          { after = "Gas.Attribute.Changed.X", do = ["owner.Gold += event.new"] },
        ]
        [effects.e]
        modifiers = [{ attribute = "Mana", add = -5 }, { attribute = "X", add = 5 }]"""
    )
    unit.apply_effect("hooks")
    unit.apply_effect("e")
    assert (unit["Mana"], unit["X"], unit["Gold"]) == (100, 10, 10)


def test_bounds_follow_other_attributes_and_hold_for_direct_writes():
    _, unit = scene()
    unit.set_base("Health", 500)
    assert unit.base("Health") == 100
    unit.set_base("Vigor", 1)
    assert unit["Health"] == 60


def test_a_meta_attribute_is_spent_on_others():
    world, _ = scene(
        """
        attribute_sets.Meta = { Shield = 30, Damage = { meta = "Hurt" } }
        actors.shielded.attribute_sets = ["Stats", "Meta"]
        effects.e.modifiers = [{ attribute = "Damage", add = 45 }]
        events.Hurt.params = ["amount"]
        events.Hurt.do = [
          "soaked = min(target.Shield, event.amount)",
          "target.Shield -= soaked",
          "target.Health -= event.amount - soaked",
        ]"""
    )
    unit = world.spawn("shielded")
    unit.apply_effect("e")
    assert (unit["Shield"], unit["Health"]) == (0, 85)


def test_a_direct_write_skips_immunity_but_is_heard_by_triggers():
    _, unit = scene(
        """[effects.e]
        duration = "infinite"
        immune_to = { modifies = "X" }
        triggers = [{ before = "Gas.Attribute.Changed.X", do = ["event.new += 1"] }]"""
    )
    unit.apply_effect("e")
    unit.set_base("X", 5)
    assert unit["X"] == 6


def test_an_actor_takes_an_attribute_once_from_two_sets_that_declare_it_alike():
    rules = 'attribute_sets.More.Armor = {}\nactors.a.attribute_sets = ["Stats", "More"]'
    assert scene(rules.format("{ description = 'Mail.' }"))[0].spawn("a")["Armor"] == 0
    with pytest.raises(gas.ContentError, match="declare it alike in both, or delete one"):
        scene(rules.format(5))
