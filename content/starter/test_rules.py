"""Tests in Python. `pytest` runs them."""

from pathlib import Path

import gas
from gas.testing import Fight, evaluate

RULES = gas.load(Path(__file__).parent)


def test_a_hundred_armor_halves_damage():
    assert evaluate(RULES, "mitigate", raw=80, armor=100) == 40


def test_power_strengthens_a_fireball():
    fight = Fight(RULES)
    mage, ogre = fight.spawn("mage", {"Power": 70}), fight.spawn("ogre")
    assert mage.activate("fireball", target=ogre)
    fight.tick(0.5)
    assert ogre["Health"] == 70
