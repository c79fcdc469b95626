"""Errors and interrupts while time is passing."""

import random
import tomllib
import weakref

import pytest

import gas
from gas import replay
from tests.kernel.game import RULES, duel, lasting_cues
from tests.kernel.interrupting import Interrupter


def failing_once(error, on_call):
    calls = iter(range(1, 1000))

    def force(actor):
        if next(calls) == on_call:
            raise error
        return 5

    return force


def test_a_tick_that_fails_is_skipped_and_its_effect_stays(tmp_path):
    world, hero, _ = duel(failing_once(ValueError("no map"), 2))
    with replay.record(world, tmp_path / "a.replay"):
        drain = hero.apply_effect("drain")
        with pytest.raises(ValueError, match="no map"):
            world.tick(3)
        assert (world.now, hero["Health"], drain.active) == (3, 90, True)
        world.tick(2)
    assert hero["Health"] == 80
    assert replay.Replay(tmp_path / "a.replay").play() is None


def test_a_tick_that_runs_away_ends_its_effect():
    rules = tomllib.loads(RULES)
    rules["effects"]["echo"] = {"on_apply": [{"apply": "echo"}]}
    rules["effects"]["drain"]["on_tick"] = [{"apply": "echo"}]
    world = gas.World(gas.load(rules), host={"force": lambda actor: 5})
    drain = world.spawn("unit").apply_effect("drain")
    with pytest.raises(gas.GasError, match="nest"):
        world.tick(3)
    assert not drain.active


def test_only_the_first_of_many_errors_is_kept(caplog):
    class Broken(Exception):
        pass

    world, hero, _ = duel(lambda actor: 0)
    raised, most = weakref.WeakSet(), []

    def listener(change):
        most.append(len(raised))
        raised.add(error := Broken())
        try:
            raise error
        finally:
            del error

    hero.apply_effect("drain")
    hero.on_effect(listener)
    with pytest.raises(Broken):
        world.tick(2000)
    assert (len(most), max(most)) == (2000, 1)
    assert len(caplog.records) == 20 and "1980 more errors" in caplog.text


def test_an_interrupt_in_a_host_function_puts_the_tick_off(tmp_path):
    world, hero, _ = duel(failing_once(KeyboardInterrupt, 2))
    with replay.record(world, tmp_path / "a.replay"):
        hero.apply_effect("drain")
        with pytest.raises(KeyboardInterrupt):
            world.tick(5)
        assert (world.now, hero["Health"]) == (2, 95)
        world.advance_to(5)
    assert hero["Health"] == 75
    assert replay.Replay(tmp_path / "a.replay").play() is None


def test_an_interrupt_in_a_listener_costs_the_others_nothing():
    def interrupt(change):
        raise KeyboardInterrupt

    world, hero, _ = duel()
    (_, playing), heard = lasting_cues(world), []
    hero.apply_effect("flash")
    world.on_effect(interrupt)
    world.on_effect(heard.append)
    with pytest.raises(KeyboardInterrupt):
        world.tick(1)
    assert not playing and [each.kind for each in heard] == ["ended"]


def busy_duel():
    world, hero, foe = duel()
    _, playing = lasting_cues(world)
    world.on_record(lambda record: None)
    for actor in (hero, foe):
        for effect in ("burn", "drain", "flash", "freeze"):
            actor.apply_effect(effect)
    hero.activate("jab", foe)
    return world, playing, world.snapshot()


def test_an_interrupt_anywhere_in_a_tick_leaves_a_whole_world():
    world, *_ = busy_duel()
    start = world.checksum()
    world.advance_to(8)
    expected, reached = world.checksum(), 0
    for nth in random.Random(1).sample(range(1, 1500), 150):
        world, playing, before = busy_duel()
        reached += Interrupter(nth).during(lambda world=world: world.tick(7))
        world.advance_to(8)
        assert (world.checksum(), playing) == (expected, set()), nth
        world.restore(before)
        assert world.checksum() == start, nth
    assert reached > 100


def test_an_interrupt_in_a_restore_leaves_a_whole_world_or_one_that_says_why_not():
    refused = 0
    for nth in range(1, 120, 3):
        world, playing, before = busy_duel()
        world.tick(3)
        Interrupter(nth).during(lambda world=world, before=before: world.restore(before))
        try:
            world.advance_to(8)
        except gas.GasError as error:
            refused += "an interrupt came while it was being restored" in str(error)
        else:
            assert [each["Health"] for each in world] == [53, 23] and not playing
    assert refused
