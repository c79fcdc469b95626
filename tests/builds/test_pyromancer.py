"""A talent, a ring, a tooltip and a preview, all together."""

from pathlib import Path

import gas

HERO = """
tags = { "Skill.Fire" = "" }
attribute_sets.Stats = { Health = 100, Mana = 100, Power = 0 }
actors.hero = { attribute_sets = ["Stats"], abilities = ["fireball"] }
"""
CONTENT = gas.loads(HERO, Path(__file__).with_name("pyromancer.toml").read_text("utf-8"))


def test_a_hero_tries_on_a_better_ring(play):
    play.start(CONTENT, hero="hero")
    world, hero = play.world, play.hero

    hero.equip("talents", ["pyromancer"])
    hero.equip("ring", [{"effect": "of_might", "params": {"amount": 7}}])

    assert hero.ability("fireball").cost == {"Mana": 24}
    assert hero.tooltip("fireball") == "Deals 47 fire damage and burns for 8 s."

    with world.preview():
        hero.equip("ring", [{"effect": "of_might", "params": {"amount": 12}}])
        better = hero.ability("fireball").vars["damage"]
    assert (better, hero["Power"]) == (52, 7)
