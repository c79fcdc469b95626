"""Attributes that come and go."""

import pytest

import gas
from tests.scene import content, effect, scene

MOUNT = """
[attribute_sets.Mount]
MaxStamina = "30 + Vigor"
Stamina = { initial = "MaxStamina", min = 0, max = "MaxStamina" }
Gallop = "20 if has(owner, 'Wet') else 40"

[attribute_sets.Saddle]
Comfort = "Gallop / 2"

[attribute_sets.Rival]
Speed = 1

[actors.crate]

[effects.spurs]
duration = "infinite"
modifiers = [
  { attribute = "Gallop", add = "owner.MaxStamina / 9" },
  { attribute = "MaxStamina", add = 10 },
  { attribute = "Power", add = 1 },
]
"""


def test_mounting_adds_a_set_and_dismounting_removes_it():
    _, unit = scene(
        MOUNT
        + """
        [effects.mounted]
        duration = 5
        on_apply = [{ add_attribute_set = "Mount" }]
        on_end = [{ remove_attribute_set = "Mount" }]
        """
    )
    values = unit.attributes
    mounted = unit.apply_effect("mounted")
    assert (values["Stamina"], unit.attribute_sets) == (35, ("Mount", "Stats"))
    unit.remove_effect(mounted)
    assert "Stamina" not in values and unit.attribute_sets == ("Stats",)


def test_modifiers_wait_and_come_back_with_their_attributes():
    _, unit = scene(MOUNT, Health=70)
    unit.apply_effect("spurs")
    for _ in range(2):
        assert unit.add_attribute_set("Mount") and not unit.add_attribute_set("Mount")
        assert (unit["Gallop"], unit["Stamina"], unit["MaxStamina"]) == (45, 45, 45)
        unit.set_base("Stamina", 3)
        assert unit.remove_attribute_set("Mount") and not unit.remove_attribute_set("Mount")
        assert (unit["Power"], unit["Health"]) == (6, 70)


def test_an_added_attribute_follows_its_siblings_and_tags():
    _, unit = scene(MOUNT)
    unit.add_attribute_set("Mount")
    unit.set_base("Vigor", 1)
    unit.tags.add("Wet")
    assert (unit["Stamina"], unit["Gallop"]) == (31, 20)
    assert unit.explain("Gallop").value == 20


def test_a_starting_set_can_be_removed_and_added_again():
    world = gas.World(content('[actors.rich]\nextends = "unit"\nattributes = { Gold = 7 }'))
    unit = world.spawn("rich", {"Gold": 9})
    start = world.checksum()
    unit.remove_attribute_set("Stats")
    assert not unit.attributes
    unit.add_attribute_set("Stats")
    assert unit["Gold"] == 7
    unit.set_base("Gold", 9)
    assert world.checksum() == start


def test_sets_hold_across_snapshots_and_saves():
    world, unit = scene(MOUNT)
    unit.apply_effect("spurs")
    on_foot, checksum = world.snapshot(), world.checksum()
    unit.add_attribute_set("Mount")
    unit.set_base("Stamina", 3)
    mounted = world.snapshot()
    world.restore(on_foot)
    assert "Stamina" not in unit.attributes and world.checksum() == checksum
    world.restore(mounted)
    loaded = gas.World.from_data(world.to_data(), world.content)
    assert loaded.checksum() == world.checksum()
    for each in (unit, loaded[unit.id]):
        each.tags.add("Wet")
        assert (each["Stamina"], each["Gallop"]) == (3, 25)


@pytest.mark.parametrize(
    "name, message",
    [
        ("Mout", "did you mean 'Mount'"),
        ("Saddle", "Comfort reads Gallop, which is in none of this actor's sets"),
        ("Rival", "'Speed' is in both Rival and Stats, and differs"),
    ],
)
def test_a_set_that_does_not_fit_is_an_error_and_changes_nothing(name, message):
    world, unit = scene(MOUNT)
    before = world.checksum()
    for _ in range(2):
        with pytest.raises(gas.GasError, match=message):
            unit.add_attribute_set(name)
    assert world.checksum() == before


def test_a_task_naming_no_set_is_a_load_error():
    with pytest.raises(gas.ContentError, match="did you mean 'Mount'"):
        content(MOUNT + '[abilities.ride]\ntasks = [{ add_attribute_set = "Mout" }]')


def test_a_live_formula_can_follow_whether_an_attribute_is_there():
    guarded = 'add = "owner.Gallop", if = "has_attribute(owner, \'Gallop\')"'
    _, unit = scene(MOUNT + effect("charge", guarded))
    unit.apply_effect("charge")
    unit.add_attribute_set("Mount")
    assert unit["X"] == 40
    unit.remove_attribute_set("Mount")
    assert unit["X"] == 0


@pytest.mark.parametrize("guard", ["", ", if = \"has_attribute(owner, 'Speed')\""])
def test_a_frost_nova_that_hits_a_crate_still_slows_the_rest(guard):
    nova = '[abilities.nova]\ntasks = [{ each = "actors()", do = [{ apply = "frost" }] }]'
    frost = effect("frost", f"percent = -50{guard}", attribute="Speed", duration=2)
    world, unit = scene(MOUNT + frost + nova)
    crate, other = world.spawn("crate"), world.spawn("unit")
    unit.activate("nova")
    assert (other["Speed"], dict(crate.attributes)) == (300, {})
    world.tick(2)
    assert other["Speed"] == 600
