"""Hits, and timelines."""

import pytest

import gas
from gas.explain import describe, timeline
from tests.scene import scene

RULES = """
[events.Strike]
params = ["amount"]
do = [{ emit = "Harm", params = { amount = "event.amount / 2" } }]

[effects.shield]
duration = 9
triggers = [{ before = "Harm", order = 2, do = ["event.amount -= 5"] }]

[effects.weakness]
duration = 9
triggers = [{ before = "Harm", order = 1, do = ["event.amount *= 2"] }]

[effects.ward]
duration = 9
triggers = [{ before = "Harm", do = [{ cancel = "event" }] }]

[effects.burn]
duration = 2
period = 2
grants = ["Status.Burn"]
cues = ["Cue.Glow"]
on_tick = [{ emit = "Harm", params = { amount = 3 } }]

[abilities.flurry]
cooldown = 1
tasks = [{ repeat = 2, do = [{ emit = "Harm", params = { amount = 10 } }] }]
"""


def lines(text):
    return str(text).splitlines()


def test_a_hit_shows_each_triggers_change_in_order():
    world, unit = scene(RULES)
    unit.apply_effect("shield")
    unit.apply_effect("weakness")
    world.trace()
    hit = unit.emit("Strike", source=world.spawn("unit"), params={"amount": 40})

    assert lines(unit.explain(hit)) == [
        "Strike on unit#1 from unit#2: amount = 40",
        "  Harm on unit#1 from unit#2: amount = 20",
        "    trigger of weakness before Harm (amount 20 -> 40)",
        "    trigger of shield before Harm (amount 40 -> 35)",
        "    Health 100 -> 65 (-35) by unit#2",
        "    ends with amount = 35",
    ]
    harm = unit.explain("Harm")
    assert [(each.name, each.after["amount"]) for each in harm.triggers] == [
        ("weakness", 40),
        ("shield", 35),
    ]


def test_a_cancelled_hit_names_who_cancelled_it():
    world, unit = scene(RULES)
    unit.apply_effect("ward")
    world.trace()
    unit.emit("Harm", params={"amount": 1})
    assert lines(unit.explain("Harm"))[-1] == "  cancelled by ward"


def test_an_untraced_hit_says_to_trace():
    _, unit = scene(RULES)
    hit = unit.emit("Harm", params={"amount": 1})
    for subject in (hit, "Harm"):
        with pytest.raises(gas.GasError, match=r"call world.trace\(\)"):
            unit.explain(subject)


def test_two_hits_in_one_operation_each_keep_their_own_change():
    world, unit = scene(RULES)
    trace = world.trace()
    unit.activate("flurry")
    assert lines(timeline(trace, {1: "hero"})) == [
        "0.000s  hero  ability flurry activated",
        "0.000s  hero  cooldown flurry started (1 left)",
        "0.000s  hero  event Harm (amount = 10)",
        "0.000s  hero    Health 100 -> 90 (-10)",
        "0.000s  hero  event Harm (amount = 10)",
        "0.000s  hero    Health 90 -> 80 (-10)",
        "0.000s  hero  ability flurry ended (finished)",
    ]
    assert lines(unit.explain("Harm"))[-1] == "  Health 90 -> 80 (-10)"


def test_a_timeline_words_every_record_and_leaves_out_parent_tags():
    world, unit = scene(RULES)
    trace = world.trace()
    foe = world.spawn("unit")
    foe.apply_effect("burn", source=unit)
    world.tick(10)
    foe.activate("flurry")
    assert lines(timeline(trace, {2: "foe"})) == [
        " 0.000s  foe  spawned",
        " 0.000s  foe  effect burn applied by unit#1 (2 left)",
        " 0.000s  foe  tag Status.Burn gained",
        " 0.000s  foe  cue Cue.Glow start from unit#1",
        " 2.000s  foe  effect burn ticked",
        " 2.000s  foe  cue Cue.Glow tick from unit#1",
        " 2.000s  foe  event Harm from unit#1 (amount = 3)",
        " 2.000s  foe    Health 100 -> 97 (-3) by unit#1",
        " 2.000s  foe  effect burn ended (expired)",
        " 2.000s  foe  tag Status.Burn lost",
        " 2.000s  foe  cue Cue.Glow stop from unit#1",
        "10.000s  foe  ability flurry refused (not_granted: foe does not have flurry)",
    ]


def test_one_record_is_one_line():
    world, unit = scene(RULES)
    unit.apply_effect("shield")
    world.trace()
    hit = unit.emit("Harm", params={"amount": 8})
    assert describe(hit) == "0.000s  unit#1  event Harm (amount 8 -> 3)"


@pytest.mark.parametrize("call", [describe, timeline, lambda each: timeline([each])])
def test_only_records_are_described(call):
    with pytest.raises(gas.GasError, match="expected a"):
        call(7)
