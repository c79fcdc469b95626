"""A despawned actor answers formulas as it did just before, and the same after a save."""

import json
import os
import random

import pytest

import gas
from tests.scene import scene

RULES = """
[attribute_sets.Angry]
Rage = "5 * stacks(owner, 'fury')"

[abilities.bolt]
tags = ["Elem.Fire"]
vars = { damage = "10 * level + source.Power" }
cost = { Mana = 1 }
cooldown = 3
grants = ["Busy"]
tasks = [{ wait = 2 }]

[effects.might]
duration = 4
vars = { size = "rand(0, 9)" }
tags = ["Buffed"]
modifiers = [{ attribute = "Power", add = "size + source.Vigor" }]

[effects.flame]
duration = 6
grants = ["Dry"]
modifiers = [
  { attribute = "Power", percent = 100, for = ["Elem.Fire"] },
  { attribute = "Health", add = 30, for = { any = ["Wet", "Elem"] } },
]

[effects.fury]
duration = 5
tags = ["Buffed"]
stacking = { limit = 4 }
active_while = { none = ["Silenced"] }
modifiers = [
  { attribute = "Power", multiply = 1.1 },
  { attribute = "MaxHealth", add = -7 },
  { of = "Elem.Fire", stat = "damage", percent = 15 },
]

[effects.hush]
duration = 2
grants = ["Silenced"]
clock_rate = 0.5
modifiers = [{ of = "bolt", stat = "level", add = 1 }]

[effects.root]
duration = 3
stacking = { limit = 1 }
modifiers = [{ attribute = "Speed", override = 0 }, { of = "bolt", stat = "level", override = 1 }]

[effects.sprint]
duration = 3
modifiers = [{ attribute = "Speed", override = 20 }, { of = "bolt", stat = "level", override = 2 }]

[effects.mark]
duration = "infinite"

[effects.burn]
duration = 9
period = 1
on_tick = [
  "owner.X = value(source, 'Power', ['Elem.Fire'])",
  "owner.Gold = value(source, 'Power', ['Elem.Fire'], 10)",
]

[effects.sword]
duration = "infinite"
modifiers = [{ attribute = "Power", add = 5 }]
"""
EFFECTS = ("might", "flame", "fury", "hush", "root", "sprint")
FORMULAS = [
    *(
        form.format(name)
        for name in ("Power", "Health", "Speed", "Rage")
        for form in (
            *("source.{}", "base(source, '{}')", "has_attribute(source, '{}')"),
            *("value(source, '{}', [])", "value(source, '{}', ['Elem.Fire'])"),
            *("value(source, '{}', [], 10)", "value(source, '{}', ['Elem.Fire'], 10)"),
        )
    ),
    *(
        f"{function}(source, '{name}'{by})"
        for function in ("stacks", "count", "remaining", "effects")
        for name in ("fury", "Buffed")
        for by in ("", ", target")
    ),
    *(f"{each}(source, 'Dry')" for each in ("has", "has_exact", "tag_count", "tags")),
    *(f"stat(source, 'bolt', '{each}')" for each in ("level", "damage", "cooldown")),
    *("var(source, 'might', 'size')", "len(sources(source, 'Buffed'))", "has(source, 'Busy')"),
]


def saved_and_loaded(world):
    return gas.World.from_data(json.loads(json.dumps(world.to_data())), world.content)


def answers(witness):
    """What each formula says of the actor who marked `witness`."""
    subject = witness.find_effects("mark")[0].source
    return {each: witness.world.evaluate(each, source=subject, target=witness) for each in FORMULAS}


@pytest.fixture(scope="module")
def rules():
    return scene(RULES)[0].content


@pytest.mark.parametrize("seed", range(int(os.environ.get("GAS_FUZZ_RUNS", 15))))
def test_a_despawned_actor_reads_as_it_did(rules, seed):
    dice, world = random.Random(seed), gas.World(rules, seed=seed)
    subject, witness = world.spawn("unit"), world.spawn("unit")
    subject.add_attribute_set("Angry")
    subject.grant_ability("bolt")
    witness.apply_effect("mark", source=subject)
    for _ in range(dice.randrange(25)):
        subject.apply_effect(dice.choice(EFFECTS), source=dice.choice((subject, witness)))
        subject.activate("bolt")
        world.tick(dice.random() / 2)
    before = answers(witness)

    world.despawn(subject)
    assert answers(witness) == before
    witness.set_base("Vigor", 50)
    world.tick(20)
    loaded = saved_and_loaded(world)
    assert answers(witness) == answers(loaded[witness.id]) == before
    assert loaded.checksum() == world.checksum()


def test_a_burn_keeps_its_despawned_casters_bonuses():
    world, caster = scene(RULES, Power=10)
    victim = world.spawn("unit")
    caster.apply_effect("sword")
    caster.apply_effect("flame")
    victim.apply_effect("burn", source=caster)
    world.despawn(caster)
    loaded = saved_and_loaded(world)
    for each in (world, loaded):
        each.tick(8)
        assert (each[victim.id]["X"], each[victim.id]["Gold"]) == (30, 30)
    assert loaded.checksum() == world.checksum()


def test_a_despawned_actor_is_doing_nothing():
    world, unit = scene(RULES)
    unit.activate("bolt")
    world.despawn(unit)
    formulas = ("alive(source)", "running(source, 'bolt')", "cooldown(source, 'bolt')")
    assert [world.evaluate(each, source=unit) for each in formulas] == [False, False, 0]


def test_a_plague_does_not_keep_all_its_victims_in_the_save():
    world, carrier = scene(RULES)
    for _ in range(20):
        victim = world.spawn("unit")
        victim.apply_effect("mark", source=carrier)
        world.despawn(carrier)
        carrier = victim
    assert len(world.to_data()["world"]["actors"]) == 2
