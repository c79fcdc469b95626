"""The arena pack, with the few definitions that measuring it needs."""

from __future__ import annotations

import tomllib

import gas
from benchmarks._harness import require
from benchmarks._lived_in import LONG, NEIGHBOURHOOD
from gas.bundled import bundled_pack

EXTRAS = f"""
[effects.plain_hit]
tags = ["Damage.Physical"]
modifiers = [{{ attribute = "Damage", add = "source.Power" }}]

[effects.long_might]
duration = {LONG}
modifiers = [{{ attribute = "Power", add = 5 }}]

[effects.long_guard]
duration = {LONG}
modifiers = [{{ attribute = "Armor", add = 10 }}]

[effects.long_haste]
duration = {LONG}
modifiers = [{{ attribute = "Speed", percent = 20 }}]

[effects.long_bleed]
extends = "bleed"
duration = {LONG}

[actors.bystander]
attribute_sets = ["Vitals", "Combat"]
"""
LONG_BUFFS = ("long_might", "long_guard", "long_haste")
folder = bundled_pack("arena")  # A comparison of releases points this at one pack for both.


def load(*more: dict[str, object]) -> gas.Content:
    return gas.load(folder, *map(tomllib.loads, (EXTRAS, NEIGHBOURHOOD)), *more)


def start_duel(world: gas.World) -> tuple[gas.AbilitySystemComponent, gas.AbilitySystemComponent]:
    """A warrior and a mage, each buffed, wounded, cooling down and partway through an ability."""
    warrior, mage = world.spawn("warrior"), world.spawn("mage")
    for fighter in (warrior, mage):
        for name in LONG_BUFFS:
            fighter.apply_effect(name)
    require(mage.activate("fireball", target=warrior), "the fireball to start")
    world.tick(0.6)
    require(warrior.activate("rend", target=mage), "the cut to start")
    world.tick(1.0)
    require(mage.activate("frostbolt", target=warrior), "the frostbolt to start")
    require(warrior.activate("shield_bash", target=mage), "the bash to start")
    world.tick(0.1)
    return warrior, mage
