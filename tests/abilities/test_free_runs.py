"""Runs that a task starts for nothing: echoes, reflections and casts by items."""

import pytest

import gas
from tests.engine.twins import play_twins
from tests.net.table import Table
from tests.scene import content, scene

BOLT = """
[abilities.bolt]
cost = { Mana = 60 }
cooldown = 5
blocked_by = ["Stunned"]
tasks = [%s"target.X += level"]
"""
AT_ONCE, LATE = BOLT % "", BOLT % "{ wait = 1 }, { commit = true }, "
WAND = '[effects.wand]\non_apply = [{ activate = "bolt", free = true%s }]\n'
ECHO = """
[effects.echo]
duration = "infinite"
modifiers = [{ of = "bolt", stat = "level", add = 1 }]
[[effects.echo.triggers]]
after = "Gas.Ability.Ended"
if = "not event.free"
do = [{ activate = "event.ability", level = "event.level", free = true }]
"""


@pytest.mark.parametrize("bolt", [AT_ONCE, LATE])
def test_a_free_run_needs_no_grant_or_mana_and_starts_no_cooldown(bolt):
    world = gas.World(content(bolt + WAND % ", level = 3"))
    unit = world.spawn("unit", {"Mana": 10})
    unit.apply_effect("wand")
    world.tick(1)
    assert (unit["X"], unit["Mana"], unit.abilities) == (3, 10, {})
    unit.grant_ability("bolt")
    assert unit.cooldown("bolt").ready


def test_it_ignores_a_cooldown_but_not_a_requirement():
    _, unit = scene(AT_ONCE + WAND % "")
    unit.set_ability_level("bolt", 2)
    unit.activate("bolt")
    unit.apply_effect("wand")
    unit.tags.add("Stunned")
    unit.apply_effect("wand")
    assert (unit["X"], unit["Mana"]) == (4, 40)


def test_an_echo_stays_free_across_saves_and_its_level_is_modified_once(tmp_path):
    steps = [
        lambda world: (world[1].grant_ability("bolt"), world[1].apply_effect("echo")),
        lambda world: world[1].activate("bolt"),
        *[lambda world: world.tick(0.75)] * 5,
    ]
    unit = play_twins(LATE + ECHO, steps, tmp_path)[1]
    assert (unit["X"], unit["Mana"]) == (4, 40)


def test_a_client_ends_where_the_server_does():
    mage = '[actors.mage]\nextends = "unit"\nabilities = ["bolt"]\neffects = ["echo"]'
    table = Table(content(LATE + ECHO + mage))
    ann, _ = table.pair()
    table.run(1)
    ann.client.activate(ann.me, "bolt")
    table.run(3)
    assert [(each["X"], each["Mana"]) for each in (ann.me, ann.real)] == [(4, 40)] * 2


@pytest.mark.parametrize(
    "task, message",
    [
        ('activate = "bolt", level = 2', "needs `free = true`"),
        ('activate = "calm", free = true', "is passive"),
        ('activate = "Ab.Aim", free = true', "unknown ability"),
    ],
)
def test_a_misuse_is_a_load_error(task, message):
    with pytest.raises(gas.ContentError, match=message):
        content(f"{AT_ONCE}[abilities.calm]\npassive = true\n[effects.e]\non_apply = [{{{task}}}]")
