from contextlib import suppress

import pytest

import gas
from gas import replay
from gas.net import Client, Link, Server
from tests.kernel.game import CONTENT, duel, lasting_cues


def ringed():
    world, hero, foe = duel()
    hero.apply_effect("ring")
    hero.set_base("Health", 150)
    return world, hero, foe


def test_swapping_a_buff_in_a_batch_costs_no_health_and_is_heard_once():
    world, hero, _ = ringed()
    heard = []
    hero.on_record(heard.append)
    with world.batch():
        hero.remove_effect("ring")
        hero.apply_effect("band")
        assert hero["MaxHealth"] == 160 and not heard
    assert (hero["Health"], hero["MaxHealth"]) == (150, 160)
    changes = [each for each in heard if isinstance(each, gas.AttributeChange)]
    assert [(each.attribute, each.old, each.new) for each in changes] == [("MaxHealth", 150, 160)]


@pytest.mark.parametrize("error", [KeyError, KeyboardInterrupt])
def test_an_exception_undoes_the_whole_batch(error):
    world, hero, foe = ringed()
    foe.apply_effect("burn")
    checksum, trace = world.checksum(), world.trace()
    with pytest.raises(error), world.batch():
        hero.remove_effect("ring")
        hero.apply_effect("band")
        world.despawn(foe)
        raise error
    assert world.checksum() == checksum and not trace
    world.tick(2)
    assert foe["Health"] == 96


def test_a_call_or_an_inner_batch_that_fails_is_undone_alone():
    world, hero, _ = duel(force=lambda actor: 1 / 0)
    with world.batch():
        hero.apply_effect("hit")
        with pytest.raises(ZeroDivisionError):
            hero.apply_effect("shove")
        with pytest.raises(KeyError), world.batch():
            hero.apply_effect("hit")
            raise KeyError
        with world.batch():
            hero.apply_effect("hit")
    assert hero["Health"] == 40


def test_each_call_of_a_batch_has_its_own_budget_of_steps(monkeypatch):
    world, hero, foe = duel()
    monkeypatch.setattr(gas.limits, "STEPS", 150)
    with world.batch():
        for _ in range(400):
            hero.can_activate("jab", foe)
            world.spawn("unit").activate("jab", foe)
    assert len(world.actors) == 402


@pytest.mark.parametrize("call", ["tick", "snapshot", "reload", "record"])
def test_what_cannot_be_undone_is_refused_in_a_batch(call):
    world, *_ = duel()
    calls = {
        "tick": lambda: world.tick(1),
        "snapshot": world.snapshot,
        "reload": lambda: world.reload(CONTENT),
        "record": lambda: replay.record(world),
    }
    with world.batch(), pytest.raises(gas.GasError, match="batch"):
        calls[call]()


def test_a_snapshot_takes_a_batch_back():
    world, hero, _ = ringed()
    before, checksum = world.snapshot(), world.checksum()
    with world.batch():
        hero.remove_effect("ring")
        hero.apply_effect("burn")
    world.restore(before)
    assert world.checksum() == checksum


def test_batches_play_back_with_their_answers_failures_and_replies(tmp_path):
    world, hero, foe = ringed()

    def answer(change):
        with world.batch():
            foe.apply_effect("shove")
            foe.apply_effect("shove")

    hero.on_attribute("MaxHealth", answer)
    with replay.record(world, tmp_path / "a.replay"):
        with world.batch():
            hero.remove_effect("ring")
            with pytest.raises(KeyError), world.batch():
                foe.apply_effect("shove")
                raise KeyError
            with world.batch():
                hero.apply_effect("band")
            assert hero.can_activate("jab")
            hero.apply_effect("shove")
        with pytest.raises(KeyError), world.batch():
            hero.apply_effect("hit")
            raise KeyError
        world.tick(1)
    played = replay.Replay(tmp_path / "a.replay")
    assert played.play() is None and played.world.checksum() == world.checksum()
    assert foe["Health"] == 90


def test_a_servers_batch_reaches_its_clients_and_its_preview_does_not():
    world, hero, _ = duel()
    server, client = Server(world), Client(CONTENT, {"force": lambda actor: 5})
    link, cues = Link(server, client), []
    client.world.on_cue("Cue", cues.append)

    def play():
        for _ in range(30):
            for each in (client, link, server):
                each.tick(1 / 60)

    play()
    with world.preview():
        hero.apply_effect("hit")
        with pytest.raises(gas.GasError, match="inside a preview"):
            server.tick(1)
    with world.batch():
        hero.apply_effect("hit")
        hero.apply_effect("hit")
    play()
    assert client.world[hero.id]["Health"] == 40 and len(cues) == 2
    with client.world.preview():
        client.world[hero.id].apply_effect("hit")
        assert client.world[hero.id]["Health"] == 10
    play()
    assert client.world[hero.id]["Health"] == 40 and len(cues) == 2


@pytest.mark.parametrize("fails", [False, True])
def test_a_cue_handler_added_inside_starts_only_what_the_batch_leaves(fails):
    world, hero, _ = duel()
    hero.apply_effect("burn")
    with suppress(KeyError), world.batch():
        hero.apply_effect("flash")
        heard, _ = lasting_cues(world)
        if fails:
            raise KeyError
    assert heard == [("Cue.Burn", "start"), ("Cue.Flash", "start")][: 2 - fails]


def test_an_inner_batch_that_fails_leaves_the_outer_ones_bounds_as_they_were():
    world, hero, _ = ringed()
    with world.batch():
        hero.remove_effect("ring")
        with suppress(KeyError), world.batch():
            hero.apply_effect("hit")
            raise KeyError
        hero.apply_effect("band")
    assert hero["Health"] == 150
