"""Damage that triggers take off a hit."""

import pytest
from pytest import approx

import gas
from gas import sim
from gas.bundled import bundled_pack
from tests.sim.packs import BASE, once

SHIELD = '"soaked = min(pool, event.size)", "event.size -= soaked", "pool -= soaked"'


def absorbed(heard, do, hurt="target.Health -= event.size"):
    """The foe hits three times for 20, and heals the hero whom the priest has warded."""
    rules = f"""
    events."Event.Hurt" = {{ params = ["kind", "size"], do = ["{hurt}"] }}
    events."Event.Mend" = {{ params = ["size"], do = ["target.Health += event.size"] }}

    [effects.barrier]
    duration = 60
    vars = {{ pool = 50 }}
    triggers = [{{ before = "{heard}", do = [{do}] }}]

    [abilities.ward]
    cooldown = 60
    tasks = [{{ apply = "barrier" }}]

    [abilities.hit]
    cooldown = 1
    tasks = [
      {{ wait = 0.5 }},
      {{ emit = "Event.Hurt", params = {{ kind = 1, size = 20 }} }},
      {{ emit = "Event.Mend", params = {{ size = 1 }} }},
    ]

    [actors.any]
    extends = "body"
    abilities = ["ward", "hit"]

    [simulations.fight]
    time_limit = 3
    fighters.hero = {{ actor = "any" }}
    fighters.priest = {{ actor = "any", team = "hero", target = "hero", priorities = ["ward"] }}
    fighters.foe = {{ actor = "any", target = "hero", priorities = ["hit"] }}
    """
    metrics = once(gas.loads(BASE, rules)).metrics
    return {name: n for name, n in metrics.items() if name.startswith("absorbed")}


def test_a_shield_counts_for_whoever_cast_it():
    assert absorbed("Event.Hurt", SHIELD) == {
        "absorbed.priest": 50,
        "absorbed.priest.ability.ward": 50,
        "absorbed.priest.effect.barrier": 50,
    }


@pytest.mark.parametrize(
    "heard, do, amount",
    [
        ("Event.Hurt", '{ cancel = "event" }', 60),
        ("Event.Hurt", '"event.size -= 100"', 60),
        ("Event.Hurt", '"event.size *= 1.5"', 0),
        ("Event.Mend", '"event.size *= 0.5"', 0),
        ("Gas.Attribute.Changed.Health", '"event.delta *= 0.75"', 15),
        ("Gas.Attribute.Changed.Health", '"event.new = max(event.new, event.old - 5)"', 45),
    ],
)
def test_only_harm_that_is_taken_away_counts(heard, do, amount):
    assert absorbed(heard, do).get("absorbed.priest", 0) == amount


@pytest.mark.parametrize(
    "hurt, amount",
    [
        ("target.Health = max(target.Health - event.size, 0)", 50),
        ("target.Health += -event.size", 50),
        ('blow = event.size", "target.Health -= blow', 50),
        ("target.Health -= event.size / 2", 25),
        ("target.Mana -= event.size", 0),
    ],
)
def test_it_is_the_health_that_was_saved_however_the_event_is_written(hurt, amount):
    assert absorbed("Event.Hurt", SHIELD, hurt).get("absorbed.priest", 0) == amount


def test_a_block_in_an_earlier_event_counts():
    rules = """
    events."Event.Hurt" = { params = ["size"], do = ["target.Health -= event.size"] }
    events."Event.Attack" = { do = [{ emit = "Event.Hurt", params = { size = 20 } }] }
    abilities.hit = { cooldown = 1, tasks = [{ emit = "Event.Attack" }] }
    actors.foe = { extends = "body", abilities = ["hit"] }
    actors.hero = { extends = "body", effects = ["guard"] }

    [effects.guard]
    duration = 1.5
    triggers = [{ before = "Event.Attack", do = [{ cancel = "event" }] }]

    [simulations.fight]
    time_limit = 3
    fighters = { hero = {}, foe = { priorities = ["hit"] } }
    """
    metrics = once(gas.loads(BASE, rules)).metrics
    assert (metrics["absorbed.hero.effect.guard"], metrics["taken.hero"]) == (40, 20)


def test_the_arenas_shield_absorbs_what_its_cues_show():
    run = sim.replay(gas.load(bundled_pack("arena")), "party", 1)
    cues = [each for each in run.trace if isinstance(each, gas.GameplayCue)]
    shown = sum(each.magnitude for each in cues if each.tag == "Cue.Absorb")
    assert shown > 0 and run.metrics["absorbed.cleric.ability.ward"] == approx(shown)


def test_the_arenas_last_blow_shows_as_overkill():
    report = sim.simulate(gas.load(bundled_pack("arena")), "duel", runs=3)
    assert report["overkill.mage"].mean > 0 and report["taken.mage"].mean == approx(150)
