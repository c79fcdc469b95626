"""What a game can ask of an ability: its numbers, its reasons, its cast bar and what it paid."""

import math
import pickle

import pytest

import gas
from tests.scene import content, readings, scene

FIREBALL = """
[abilities.fireball]
vars = { damage = "roll('2d6') + source.Power + target.Armor" }
cost = { Mana = 30 }
cooldown = [{ time = 1, tag = "Cooldown.Global" }, 5]
"""


def test_ability_gives_the_numbers_and_changes_nothing():
    world, unit = scene(FIREBALL)
    foe = world.spawn("unit", {"Armor": 100})
    before, trace = world.checksum(), world.trace()

    status = unit.ability("fireball", foe)
    assert (status.level, status.base_level, status.cost, status.cooldown) == (
        1,
        1,
        {"Mana": 30},
        5,
    )
    assert status.vars == {"damage": 112} and status.granted and not status.suppressed
    assert (foe.ability("fireball").base_level, foe.ability("fireball").granted) == (0, False)
    assert world.checksum() == before and not list(trace)


def test_what_rests_on_a_missing_param_is_left_out():
    _, unit = scene(
        """
        [abilities.shot]
        params = ["draw"]
        vars = { range = 30, force = "10 / (draw - 1)", damage = "2 * force" }
        cost = { Mana = "damage" }
        cooldown = "draw"
        """
    )
    bare, full = unit.ability("shot"), unit.ability("shot", params={"draw": 3})
    assert (bare.vars, bare.cost, bare.cooldown) == ({"range": 30}, {}, None)
    assert (full.vars["damage"], full.cost, full.cooldown) == (10, {"Mana": 10}, 3)


REFUSED = """
[abilities.bolt]
tags = ["Ab.Shoot"]
cost = { Mana = 70 }
cooldown = 5
requires = { none = ["Wet"], any = ["Dry", "Buffed"] }
blocked_by = ["Stunned", "Silenced"]
target_requires = ["Team"]
if = "owner.X > 0"
tasks = [{ wait = 9 }]

[abilities.heal]
cooldown = { time = 1, tag = "Cooldown.Global" }

[effects.disarm]
duration = 3
blocks = "Ab.Shoot"
grants = ["Cooldown.Global"]
"""


def test_each_reason_has_its_facts_as_fields():
    world, unit = scene(REFUSED, X=1)
    for tag in ("Dry", "Team"):
        unit.tags.add(tag)
    assert unit.activate("bolt")
    world.tick(1.5)
    unit.set_base("X", 0)
    unit.apply_effect("disarm")
    for tag in ("Wet", "Silenced"):
        unit.tags.add(tag)

    refusal = unit.can_activate("bolt", world.spawn("unit"))
    world.tick(1)
    fields = {reason.kind: dict(reason.fields) for reason in refusal.reasons}
    assert fields["requires"]["tags"] == ("Buffed", "Wet")
    del fields["requires"]
    assert fields == {
        "cooldown": {"cooldown": "bolt", "remaining": 3.5, "clock": "world"},
        "cost": {"attribute": "Mana", "needed": 70, "have": 30},
        "blocked_by": {"condition": "Stunned, Silenced", "tags": ("Silenced",)},
        "target_requires": {"condition": "Team", "tags": ("Team",)},
        "if": {"condition": "owner.X > 0", "tags": ()},
        "blocked": {"by": "disarm"},
        "running": {"ability": "bolt"},
    }
    assert unit.can_activate("heal").reasons[0].remaining == 2

    cooldown, cost = pickle.loads(pickle.dumps(refusal)).reasons[:2]
    assert (cost.attribute, cost.needed, cost.have) == ("Mana", 70, 30)
    assert (cooldown.detail, cost.detail) == ("bolt has 3.5 s left", "needs 70 Mana, has 30")
    assert not hasattr(cost, "remaining")


@pytest.mark.parametrize(
    "tasks, times",
    [
        ("{ wait = 0.5 }", [(0.2, 0.3), (0, 0)]),
        ("{ wait = 0.5 }, { wait = 2 }", [(0.2, 0.3), (0.5, 1.5)]),
        ("{ wait = { release = true } }", [(0.2, math.inf), (1, math.inf)]),
        ("{ race = [[{ wait = { release = true } }], [{ wait = 3 }]] }", [(0.2, 2.8), (1, 2)]),
        ('{ play = "cast", rate = 0.5 }', [(0.2, 1.8), (1, 1)]),
    ],
)
def test_a_handle_has_the_times_for_a_cast_bar(tasks, times):
    world, unit = scene(
        f"""
        [abilities.cast]
        tasks = [{tasks}]
        [montages.cast]
        sections = [
          {{ name = "a", frames = [0, 20], next = "b" }}, {{ name = "b", frames = [20, 60] }}
        ]
        """
    )
    run = unit.activate("cast")
    assert readings(world, lambda: (run.elapsed, run.remaining), 0.2, 1) == times


REFUND = """
[abilities.bolt]
cost = { Mana = 50 }
tasks = [{ wait = 1 }, "owner.X = paid.Mana + paid.Health", { cancel = "this", if = "owner.Armor" }]

[effects.thrift]
duration = 0.5
modifiers = [{ of = "bolt", stat = "cost.Mana", add = -10 }]

[effects.refund]
duration = "infinite"
[[effects.refund.triggers]]
after = "Gas.Ability.Ended"
if = "event.reason == 'cancelled'"
do = ["owner.Mana += 0.8 * event.paid.Mana"]
"""


@pytest.mark.parametrize("misses, mana", [(0, 60), (1, 92)])
def test_a_miss_gives_back_a_share_of_what_was_really_paid(misses, mana, carry):
    world, unit = scene(REFUND, Armor=misses)
    unit.apply_effect("refund")
    unit.apply_effect("thrift")
    assert unit.activate("bolt").paid == {"Mana": 40}
    world, unit = carry(world, unit)
    world.tick(1)
    assert (unit["Mana"], unit["X"]) == (mana, 40)


def test_paid_adds_up_over_commits_and_a_saved_event_keeps_it(carry):
    world, unit = scene(
        """
        [abilities.beam]
        cost = { Mana = 10 }
        tasks = ["owner.Gold = paid.Mana + 1", { repeat = 3, do = [{ commit = "cost" }] }]
        [abilities.echo]
        tasks = [
          { wait = { event = "Gas.Ability.Ended" } }, { wait = 1 }, "owner.X = event.paid.Mana"
        ]
        """
    )
    unit.activate("echo")
    unit.activate("beam")
    world, unit = carry(world, unit)
    world.tick(1)
    assert (unit["Gold"], unit["X"]) == (1, 30)


def test_a_packs_own_paid_hides_the_built_in_one():
    _, unit = scene('[abilities.buy]\ntasks = ["paid = 3", "owner.X = paid"]')
    assert unit.activate("buy") and unit["X"] == 3


@pytest.mark.parametrize("formula, message", [("paid.Manna", "'Mana'"), ("paid", "paid.Mana")])
def test_a_mistaken_paid_is_a_load_error(formula, message):
    with pytest.raises(gas.ContentError, match=message):
        content(f'[abilities.a]\ntasks = ["owner.X = {formula}"]')
