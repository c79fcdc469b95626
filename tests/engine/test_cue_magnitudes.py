"""A cue's magnitude describes the change after it has been made."""

import pytest

import gas
from tests.scene import effect, scene


def cue(magnitude):
    return f'cues = [{{ cue = "Cue.Glow", magnitude = "{magnitude}" }}]\n'


def heard(world):
    log = []

    class Glow(gas.LastingCue):
        def start(self, cue):
            log.append((cue.phase, cue.magnitude))

        tick = stack = update = stop = start

    world.on_lasting_cue("Cue.Glow", Glow)
    world.on_cue("Cue.Glow", lambda cue: log.append((cue.phase, cue.magnitude)))
    return log


SETS = 'vars = { v = 0 }\non_apply = ["v = 8", { finish = true }, "v = 9"]\n'
READS = [("base(target, 'X')", 4), ("v", 8), ("change.X", 3)]


@pytest.mark.parametrize("magnitude, expected", READS)
def test_an_instant_cue_reads_what_the_effect_left(magnitude, expected):
    world, unit = scene(effect("e", "add = 3", duration=None, more=SETS + cue(magnitude)), X=1)
    log = heard(world)
    unit.apply_effect("e")
    assert log == [("burst", expected)]


@pytest.mark.parametrize("magnitude, expected", READS)
def test_so_does_a_ticks(magnitude, expected):
    ticks = 'period = 1\ntick_modifiers = [{ attribute = "X", add = 3 }]\n'
    world, unit = scene(
        effect("e", more=ticks + SETS.replace("apply", "tick") + cue(magnitude)), X=1
    )
    log = heard(world)
    unit.apply_effect("e")
    world.tick(1)
    assert log[1] == ("tick", expected)


@pytest.mark.parametrize("magnitude, expected", [("target.X", 4), ("v", 8)])
def test_and_the_start_of_a_lasting_cue(magnitude, expected):
    world, unit = scene(effect("e", "add = 3", more=SETS + cue(magnitude)), X=1)
    log = heard(world)
    unit.apply_effect("e")
    assert log == [("start", expected)]


def test_an_abilitys_cue_reads_after_its_cost_and_follows_its_vars():
    tasks = 'tasks = ["v = 1", { wait = 1 }, "v = 2", { wait = 1 }]'
    keys = "vars = { v = 0 }\ncost = { Mana = 30 }\n" + cue("owner.Mana + v")
    world, unit = scene(f"[abilities.it]\n{keys}{tasks}")
    log = heard(world)
    unit.activate("it")
    world.tick(2)
    assert log == [("start", 71), ("update", 72), ("stop", 72)]


def test_a_cue_can_carry_the_real_change():
    heal = effect("e", "add = 5", attribute="Health", duration=None, more=cue("change.Health"))
    world, unit = scene(heal, Health=98)
    log = heard(world)
    unit.apply_effect("e")
    assert log == [("burst", 2)]


def test_the_cue_of_a_killing_blow_plays_ahead_of_the_death():
    world, unit = scene(
        effect(
            "e",
            "add = 3",
            duration=None,
            more=cue("target.X") + 'on_apply = [{ despawn = "owner" }]',
        )
    )
    log = heard(world)
    world.on_actor(lambda change: log.append(change.kind))
    unit.apply_effect("e")
    assert log == [("burst", 3), "despawned"]


@pytest.mark.parametrize("cues", [cue("source.Power"), 'cues = ["Cue.Glow"]'])
def test_a_lasting_cue_is_told_when_its_magnitude_moves(cues):
    rules = effect("e", 'add = "source.Power"', more=cues + "\nactive_while = { none = ['Wet'] }")
    world, unit = scene(rules)
    unit.apply_effect("e")
    world = gas.World.from_data(world.to_data(), world.content)
    unit, log = world[1], heard(world)
    unit.set_base("Power", 7)
    unit.tags.add("Wet")
    unit.set_base("Power", 9)
    unit.tags.remove("Wet")
    unit.tags.add("Dry")
    assert log == [("start", 5), ("update", 7), ("stop", 7), ("start", 9)]
