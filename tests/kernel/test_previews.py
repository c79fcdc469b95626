import json

import pytest

import gas
from gas import replay
from tests.kernel.game import CONTENT, duel, lasting_cues


@pytest.mark.parametrize(("rolls", "dealt"), [("min", 12), ("max", 22), ("mean", 17), (None, 17)])
def test_rolls_are_fixed(rolls, dealt):
    world, hero, foe = duel()
    with world.preview(rolls=rolls):
        foe.apply_effect("rolled", source=hero)
        assert foe["Health"] == 100 - dealt


def test_unknown_rolls_are_refused():
    with pytest.raises(gas.GasError, match="'min', 'max', 'mean' or None"):
        duel()[0].preview(rolls="best")


@pytest.mark.parametrize(
    ("formula", "least", "most", "mean", "middle"),
    [
        ("roll('1d6')", 1, 6, 3.5, 4),
        ("roll('1d6-1d4')", -3, 5, 1, 1),
        ("rand(2, 3)", 2, 3, 2.5, 2.5),
        ("chance(0.3)", False, True, False, False),
        ("chance(0.5)", False, True, False, False),
        ("chance(0.6)", False, True, True, True),
        ("chance(0)", False, False, False, False),
        ("chance(1)", True, True, True, True),
    ],
)
def test_each_kind_of_roll(formula, least, most, mean, middle):
    world, hero, _ = duel()
    assert world.evaluate(formula, source=hero) == middle
    for rolls, expected in (("min", least), ("max", most), ("mean", mean), (None, middle)):
        with world.preview(rolls):
            assert world.evaluate(formula, source=hero) == expected


def test_asking_leaves_the_checksum_dice_trace_and_recording_as_they_were(tmp_path):
    def fight(asking):
        world, hero, foe = duel()
        trace, path = world.trace(), tmp_path / f"{asking}.replay"
        with replay.record(world, path):
            foe.apply_effect("burn")
            world.tick(1 / 11)
            if asking:
                assert world.evaluate("roll('2d6') + force(source)", source=hero) == 12
                with world.preview():
                    foe.apply_effect("rolled", source=hero)
                    world.spawn("unit").apply_effect("drain")
                    world.tick(3)
                    world.despawn(foe)
            foe.apply_effect("rolled", source=hero)
            world.tick(7)
        return world.checksum(), trace, json.loads(path.read_text())

    assert fight(True) == fight(False)


def test_a_listener_may_preview_in_the_middle_of_a_tick():
    world, hero, foe = duel()
    seen = []

    def look_ahead(change):
        with world.preview():
            world.tick(10)
            seen.append((change.new, change.actor["Health"]))

    for each in (hero, foe):
        each.apply_effect("burn")
    world.on_attribute("Health", look_ahead)
    world.tick(10)
    assert seen == [(health, 88) for health in (96, 96, 92, 92, 88, 88)]
    assert (world.now, hero["Health"], foe["Health"]) == (10, 88, 88)


def test_previews_and_batches_nest():
    world, hero, _ = duel()
    with world.batch():
        hero.apply_effect("hit")
        with world.preview(), world.batch():
            hero.apply_effect("hit")
            with world.preview():
                hero.apply_effect("hit")
                assert hero["Health"] == 10
            assert hero["Health"] == 40
    assert hero["Health"] == 70


def test_snapshots_work_inside_a_preview_but_do_not_cross_its_edge():
    world, hero, _ = duel()
    outer = world.snapshot()
    hero.apply_effect("hit")
    with world.preview():
        inner = world.snapshot()
        hero.apply_effect("hit")
        world.restore(inner)
        assert hero["Health"] == 70
        with pytest.raises(gas.GasError, match="into a preview, or out of one"):
            world.restore(outer)
        with pytest.raises(gas.GasError, match="inside a preview"):
            world.reload(CONTENT)
    with pytest.raises(gas.GasError, match="into a preview, or out of one"):
        world.restore(inner)
    world.restore(outer)
    assert hero["Health"] == 100


def test_a_host_function_may_not_preview():
    def force(actor):
        with world.preview():
            return 1

    world, hero, _ = duel(force)
    with pytest.raises(gas.GasError, match="may not preview"):
        hero.apply_effect("shove")


def test_a_cue_handler_added_inside_starts_only_the_real_cues():
    world, hero, _ = duel()
    hero.apply_effect("burn")
    with world.preview():
        hero.apply_effect("flash")
        heard, _ = lasting_cues(world)
    assert heard == [("Cue.Burn", "start")]


def test_a_large_world_soon_stops_making_records_after_a_preview():
    world, hero, _ = duel()
    for _ in range(200):
        world.spawn("unit")
    with world.preview():
        hero.apply_effect("hit")
    for _ in range(20):
        hero.apply_effect("hit")
    assert not hero._subscribed_topics
