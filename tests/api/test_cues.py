import pytest

import gas


@pytest.fixture
def phases(world):
    """Every phase of every lasting cue, as (time, phase, stacks)."""
    log = []

    class Flames:
        def start(self, cue):
            log.append((cue.time, cue.phase, cue.stacks))

        tick = stack = stop = start

    world.on_lasting_cue("Cue", Flames)
    return log


def test_a_one_shot_carries_its_parties_magnitude_and_tags(world, mage, foe):
    cues = []
    world.on_cue("Cue.Hit.Fire", cues.append)
    foe.apply_effect("hit", source=mage, params={"amount": 12})
    [cue] = cues
    assert (cue.phase, cue.source, cue.target, cue.magnitude) == ("burst", mage, foe, 12)
    assert "Spell" in cue.tags


def test_a_cue_goes_only_to_the_nearest_tag_with_a_handler(world, mage):
    played = []
    world.on_cue("Cue", lambda _: played.append("root"))
    with world.on_cue("Cue.Hit", lambda _: played.append("hit")):
        mage.apply_effect("hit")
    mage.apply_effect("hit")
    assert played == ["hit", "root"]


def test_a_lasting_cue_starts_stacks_ticks_and_stops(world, mage, phases):
    mage.apply_effect("burn")
    mage.apply_effect("burn")
    world.tick(3)
    mage.remove_effect("burn")
    assert phases == [(0, "start", 1), (0, "stack", 2), (2, "tick", 2), (3, "stop", 2)]


def test_each_instance_has_an_object_of_its_own(world, mage):
    made = []
    world.on_lasting_cue("Cue.Burn", lambda: made.append(1))
    mage.apply_effect("aura")
    mage.apply_effect("aura")
    assert len(made) == 2


def test_despawning_stops_the_cues_of_effects_and_abilities(world, mage, phases):
    mage.apply_effect("aura")
    mage.activate("channel")
    world.despawn(mage)
    assert [phase for _, phase, _ in phases] == ["start", "start", "stop", "stop"]


def test_a_late_handler_starts_what_runs_and_stops_it_when_cancelled(world, mage):
    log = []

    class Flames(gas.LastingCue):
        def start(self, cue):
            log.append(cue.phase)

        stop = start

    mage.apply_effect("aura")
    world.on_lasting_cue("Cue.Burn", Flames).cancel()
    mage.remove_effect("aura")
    assert log == ["start", "stop"]


def test_a_second_handler_does_not_start_the_first_again(world, mage, phases):
    mage.apply_effect("aura")
    world.on_lasting_cue("Cue.Channel", gas.LastingCue)
    assert phases == [(0, "start", 1)]


def test_restoring_starts_and_stops_only_what_differs(world, mage, phases):
    before = world.snapshot()
    mage.apply_effect("burn")
    during = world.snapshot()
    mage.apply_effect("burn")
    phases.clear()
    for mark in (during, during, before, during):
        world.restore(mark)
    assert phases == [(0, "stack", 1), (0, "stop", 1), (0, "start", 1)]


def test_a_failing_handler_is_logged_and_changes_nothing(world, mage, caplog):
    world.on_cue("Cue", lambda _: 1 / 0)
    world.on_lasting_cue("Cue", lambda: 1 / 0)
    assert mage.apply_effect("hit") and mage.apply_effect("burn")
    world.tick(6)
    assert mage["Health"] == 75
    assert [record.exc_info[0] for record in caplog.records] == [ZeroDivisionError] * 2


def test_an_undone_operation_plays_no_cue(make_world):
    world = make_world(
        """
        [effects.doomed]
        on_apply = [{ apply = "hit" }, { apply = "divide", params = { by = 0 } }]
        """
    )
    cues = []
    world.on_cue("Cue", cues.append)
    with pytest.raises(gas.GasError):
        world.spawn("mage").apply_effect("doomed")
    assert cues == []
