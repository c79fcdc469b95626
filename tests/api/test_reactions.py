"""Whatever sets tasks off, they read live values that have already caught up."""

import pytest

import gas
from tests.scene import scene

LIVE = """
[effects.live]
duration = "infinite"
modifiers = [{ attribute = "Power", add = 10, if = ["Wet"] }]
"""
READ = '["owner.X = owner.Power"]'


@pytest.mark.parametrize(
    "reader",
    [
        f'[effects.reader]\nduration = 9\nends_when = ["Wet"]\non_end = {READ}',
        f'[effects.reader]\nduration = 9\ntriggers = [{{ after = "Gas.Tag.Gained", do = {READ} }}]',
        f'[abilities.reader]\ntasks = [{{ wait = {{ until = ["Wet"] }} }}, {{ do = {READ} }}]',
        f'[abilities.reader]\ninterrupted_by = ["Wet"]\ntasks = [{{ wait = 9 }}]\non_end = {READ}',
        f'[abilities.reader]\npassive = true\nrequires = ["Wet"]\ntasks = {READ}',
    ],
)
def test_a_reaction_sees_a_younger_modifier_that_the_same_change_switched_on(reader):
    world, unit = scene(LIVE + reader)
    (unit.activate if world.content.abilities else unit.apply_effect)("reader")
    unit.apply_effect("live")
    unit.tags.add("Wet")
    assert unit["X"] == 15


def test_a_tick_on_application_sees_what_the_effect_granted():
    _, unit = scene(
        LIVE + '[effects.rain]\nduration = 9\nperiod = 1\ntick_on_apply = true\ngrants = ["Wet"]\n'
        'tick_modifiers = [{ attribute = "X", add = "target.Power" }]'
    )
    unit.apply_effect("live")
    unit.apply_effect("rain")
    assert unit["X"] == 15


def test_a_meta_attributes_event_sees_the_modifiers_listed_before_it():
    world, _ = scene(
        """
        attribute_sets.Meta = { Hurt = { meta = "Hurt" } }
        events.Hurt = { params = ["amount"], do = ["target.X = target.Armor"] }
        effects.live = { duration = 9, modifiers = [{ attribute = "Armor", add = "target.Gold" }] }
        effects.hit.modifiers = [{ attribute = "Gold", add = 5 }, { attribute = "Hurt", add = 1 }]
        actors.dummy = { attribute_sets = ["Stats", "Meta"], effects = ["live", "hit"] }
        """
    )
    assert world.spawn("dummy")["X"] == 5


def test_a_wait_that_ends_while_an_error_is_cleaned_up_goes_on():
    world, unit = scene(
        """
        effects.rain = { duration = 1, grants = ["Wet"], on_end = ["owner.X = 1 / owner.Gold"] }
        abilities.shelter.tasks = [{ wait = { until = { none = ["Wet"] } } }, "owner.X = 7"]
        """
    )
    unit.apply_effect("rain")
    unit.activate("shelter")
    with pytest.raises(gas.GasError, match="division by zero"):
        world.tick(2)
    assert (unit.running, unit["X"]) == ((), 7)


def test_a_listener_that_hears_of_such_an_end_can_start_an_ability():
    world, unit = scene(
        """
        effects.rain = { duration = 1, on_end = ["owner.X = 1 / owner.Gold"] }
        abilities.cheer.tasks = [{ wait = 1 }, "owner.X = 7"]
        """
    )
    unit.apply_effect("rain")
    unit.on_effect(lambda change: unit.activate("cheer"))
    with pytest.raises(gas.GasError, match="division by zero"):
        world.tick(2)
    assert unit["X"] == 7


def test_a_change_that_both_ends_a_wait_and_interrupts_only_interrupts():
    _, unit = scene(
        """
        [abilities.bask]
        interrupted_by = ["Status"]
        tasks = [{ wait = { until = ["Status.Burn"] } }, "owner.X = 7"]
        """
    )
    unit.activate("bask")
    unit.tags.add("Status.Burn")
    assert (unit.running, unit["X"]) == ((), 0)


def test_a_minimum_holds_when_the_maximum_falls_below_it():
    _, unit = scene()
    unit.set_base("Vigor", -10)
    assert (unit["MaxHealth"], unit["Health"], unit.base("Health")) == (-50, 0, 0)


def test_an_effect_ends_if_a_before_trigger_made_its_end_condition_hold():
    _, unit = scene(
        """
        effects.calm = { duration = 9, ends_when = "owner.X > 0" }
        effects.nerves.duration = 9
        effects.nerves.triggers = [{ before = "Gas.Effect.Applied.calm", do = ["owner.X = 1"] }]
        """
    )
    unit.apply_effect("nerves")
    assert not unit.apply_effect("calm").active
