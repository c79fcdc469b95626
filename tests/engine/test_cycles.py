"""Live modifiers that would depend on one another in a cycle."""

import pytest

import gas
from tests.scene import effect, scene

SKILLS = "abilities.a.vars.n = 1\nabilities.b.vars.n = 2\nabilities.c.vars.n = 4\n"
DERIVED = """attribute_sets.More.D = "stat(owner, 'a', 'n')"\n"""


def stat(name, actor="owner"):
    return f"stat({actor}, '{name}', 'n')"


def boost(name, skill, amount, more=""):
    modifier = f'{{ of = "{skill}", stat = "n", add = "{amount}" }}'
    return f'[effects.{name}]\nduration = "infinite"\nmodifiers = [{modifier}]\n{more}\n'


@pytest.mark.parametrize(
    "rules, chain",
    [
        (boost("e", "a", stat("b")) + boost("f", "b", stat("a")), "e.modifiers[0] f.modifiers[0]"),
        (effect("e", f'add = "{stat("a")}"') + boost("f", "a", "owner.X"), "X f.modifiers[0]"),
        (boost("e", "a", "owner.X") + effect("f", f'add = "{stat("a")}"'), "e.modifiers[0] X"),
        (DERIVED + effect("e") + boost("f", "a", "owner.D"), "D f.modifiers[0]"),
        (effect("e") + boost("f", "a", stat("a", "source")), "f.modifiers[0]"),
    ],
)
def test_a_cycle_through_stats_is_an_error_that_names_it(rules, chain):
    world, unit = scene(SKILLS + rules)
    if DERIVED in rules:
        unit.add_attribute_set("More")
    unit.apply_effect("e")
    before, names = world.checksum(), [f"<unit #1>.{each}" for each in chain.split()]
    with pytest.raises(gas.GasError) as caught:
        unit.equip("finger", ["f"])
    assert f"in a cycle: {' -> '.join([*names, names[0]])} in" in str(caught.value)
    assert world.checksum() == before


def test_a_chain_of_stats_is_no_cycle():
    world, unit = scene(SKILLS + boost("e", "a", stat("b")) + boost("f", "b", stat("c")))
    assert unit.equip("finger", ["e", "f"])
    loaded = gas.World.from_data(world.to_data(), world.content)[unit.id]
    assert unit.ability("a").vars == loaded.ability("a").vars == {"n": 7}


def test_a_stat_may_follow_the_same_stat_of_another_actor_but_not_both_ways():
    world, unit = scene(SKILLS + boost("link", "a", stat("a", "source")))
    ally = world.spawn("unit")
    unit.apply_effect("link", source=ally)
    assert unit.ability("a").vars == {"n": 2}
    with pytest.raises(gas.GasError, match="cycle"):
        ally.apply_effect("link", source=unit)


WET, BUSY = 'active_while = ["Wet"]', 'active_while = ["Busy"]'
DRY = 'active_while = { none = ["Wet"] }'


def test_two_stances_may_convert_in_opposite_directions():
    _, unit = scene(
        SKILLS
        + effect("wet", 'add = "owner.Gold"', more=WET)
        + effect("dry", 'add = "owner.X"', attribute="Gold", more=DRY)
        + boost("e", "a", stat("b"), WET)
        + boost("f", "b", stat("a"), DRY),
        X=1,
        Gold=10,
    )
    unit.equip("stances", ["wet", "dry", "e", "f"])
    seen = []
    for change in (unit.tags.add, unit.tags.remove) * 2:
        change("Wet")
        seen.append((unit["X"], unit["Gold"], *(unit.ability(it).vars["n"] for it in "ab")))
    assert seen == [(11, 10, 3, 2), (1, 11, 1, 3)] * 2


def test_resuming_is_an_error_if_it_closes_a_cycle():
    _, unit = scene(SKILLS + boost("e", "a", stat("b"), WET) + boost("f", "b", stat("a"), BUSY))
    unit.equip("stances", ["e", "f"])
    unit.tags.add("Wet")
    unit.tags.remove("Wet")
    unit.tags.add("Busy")
    with pytest.raises(gas.GasError, match="cycle"):
        unit.tags.add("Wet")


def test_a_save_opens_while_a_live_modifier_waits_for_its_attribute():
    world, unit = scene(
        "attribute_sets.Mount.Gallop = 9\n"
        + effect("spurs", 'add = "owner.X"', attribute="Gallop"),
        X=1,
    )
    unit.add_attribute_set("Mount")
    unit.apply_effect("spurs")
    unit.remove_attribute_set("Mount")
    loaded = gas.World.from_data(world.to_data(), world.content)[unit.id]
    loaded.add_attribute_set("Mount")
    assert loaded["Gallop"] == 10


def test_a_cycle_is_found_in_a_loaded_world():
    world, unit = scene(SKILLS + boost("e", "a", "owner.X") + effect("f", f'add = "{stat("a")}"'))
    unit.apply_effect("e")
    loaded = gas.World.from_data(world.to_data(), world.content)[unit.id]
    with pytest.raises(gas.GasError, match="cycle"):
        loaded.apply_effect("f")
