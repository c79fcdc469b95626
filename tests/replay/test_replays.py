import json
from contextlib import suppress

import pytest

import gas
from gas import replay
from gas.testing import Fight
from tests.state import play
from tests.state.game import CONTENT, fight, patched, without

ASKING = ("add = -30", 'add = "-force(target)"')
FORCE = '[host.force]\nparams = ["whom"]\nreturns = "number"\n'


@pytest.fixture
def path(tmp_path):
    return tmp_path / "fight.replay"


def record_duel(path, content=CONTENT, host=None):
    world = gas.World(content, seed=7, host=host)
    with replay.record(world, path):
        mage, ogre = world.spawn("mage"), world.spawn("ogre")
        ogre.apply_effect("burn", source=mage)
        world.tick(1)
        mage.activate("fireball", target=ogre)
        for _ in range(240):
            with suppress(ZeroDivisionError, gas.GasError):
                world.tick(1 / 60)
    return world


def assert_plays_back(path, world, tasks=()):
    played = replay.Replay(path, tasks=tasks)
    assert played.play() is None
    assert played.world.checksum() == world.checksum()
    return played


def test_random_play_with_listeners_that_call_back_plays_back_exactly(path):
    used = set()
    for seed in range(4):
        world = play.new_world(seed)
        for turn in range(30 * seed):
            play.step(world, f"before {turn}")
        world.on_tag("State.Burning", lambda change: change.actor.apply_effect("vigor"))
        world.on_ability(lambda c: c.kind == "ended" and c.actor.alive and c.actor.tags.add("Team"))
        world.on_cooldown(
            lambda c: c.actor.kind == "mage" and c.actor.buffer.press("Command.Light")
        )
        trace = world.trace()
        with replay.record(world, path):
            for turn in range(500):
                play.step(world, f"{seed} {turn}")
        assert assert_plays_back(path, world, [play.Linger]).log == trace
        used |= {each[2] for each in json.loads(path.read_text())["entries"] if each[0] == "call"}
    assert len(used) >= 32


def test_host_answers_are_kept_but_not_those_to_mere_questions(path):
    content = patched(*ASKING, "cooldown = 5", 'if = "force(target) > 0"', add=FORCE)
    answers = iter(range(1, 99))
    world = gas.World(content, host={"force": lambda _: next(answers)})
    with replay.record(world, path):
        mage = world.spawn("mage")
        mage.can_activate("fireball")
        mage.activate("fireball")
        world.tick(1)
    assert assert_plays_back(path, world).world[1]["Health"] == 97


@pytest.mark.parametrize(
    "host, default, error",
    [
        ({"force": lambda _: 1 / 0}, "", "the game's force failed with ZeroDivisionError"),
        ({"force": lambda _: "much"}, "", "the answer of force"),
        ({}, "", "no host function 'force'"),
        ({}, "default = 9", None),
    ],
)
def test_a_host_function_that_failed_or_was_absent_is_so_again(path, host, default, error):
    world = record_duel(path, patched(*ASKING, add=FORCE + default), host)
    errors = assert_plays_back(path, world).errors
    assert [(time, error in text) for time, text in errors] == ([(1.5, True)] if error else [])


def test_it_stops_at_a_time_and_goes_on_from_there(path):
    record_duel(path)
    played = replay.Replay(path)
    assert played.play(until=1.75) is None
    assert (played.world.now, played.world[2]["Health"], played.end) == (1.75, 70, 5)
    with pytest.raises(gas.GasError, match="cannot go back"):
        played.play(until=1)
    for change in (lambda: played.world[2].set_base("Health", 1), lambda: played.world.tick(1)):
        with pytest.raises(gas.GasError, match="can only be read"):
            change()
    assert played.play(until=99) is None and played.world[2]["Health"] == 62


@pytest.mark.parametrize(
    "edit, time, recorded, played",
    [
        (
            ("add = -30", "add = -35"),
            1.5,
            "ogre#2 attribute Health (old 100, new 70, source mage#1)",
            "ogre#2 attribute Health (old 100, new 65, source mage#1)",
        ),
        (
            ("wait = 0.5", "wait = 0.25"),
            1.25,
            "nothing until 1.500s, then ogre#2 effect hit applied",
            "ogre#2 effect hit applied",
        ),
        (("wait = 0.5", "wait = 0.75"), 1.5, "ogre#2 effect hit applied", "nothing"),
        (("Mana = 30", "Mana = 300"), 1, "mage#1 ability fireball activated", "mage#1 refused"),
        (without("effects.burn"), 0, "ogre#2 effect burn", "an error: unknown effect 'burn'"),
        (
            (*ASKING, "[actors.ogre]", FORCE + "[actors.ogre]"),
            1.5,
            "ogre#2",
            "the game is asked force(ogre#2)",
        ),
    ],
)
def test_changed_content_is_stopped_at_the_first_divergence(path, edit, time, recorded, played):
    record_duel(path)
    again = replay.Replay(path, patched(*edit))
    found = again.play()
    assert found.time == again.world.now == time and again.play() == found
    assert found.recorded.startswith(recorded) and found.played.startswith(played)


def test_a_start_that_does_not_fit_the_content_is_a_divergence(path):
    replay.record(fight()[0], path).stop()
    found = replay.Replay(path, patched(*without("effects.ward"))).play()
    assert (found.time, found.recorded) == (1.25, "the fight starts with effect 'ward'")


def test_changes_that_make_no_difference_are_no_divergence(path):
    record_duel(path)
    redirects = '[redirects]\nfireball = "blast"\nMana = "Ether"\nogre = "troll"'
    edits = ("fireball", "blast", "Mana", "Ether", "ogre", "troll", "add = 10", "add = 11")
    edits += ("[tags]", '[tags]\n"Ability.Spell" = ""')
    played = replay.Replay(path, patched(*edits, "Armor = 5", "Armor = 5\nLuck = 1", add=redirects))
    assert played.play() is None and "effects.ward" in played.changed


def test_time_that_was_rolled_back_is_left_out(path):
    world, mage, ogre = fight()
    before = world.snapshot()
    world.tick(0.5)
    recording = replay.record(world)
    early = world.snapshot()
    ogre.apply_effect("hit")
    world.tick(1)
    late = world.snapshot()
    for snapshot in (early, late, before, late):
        world.restore(snapshot)
        world.tick(2)
        mage.apply_effect("burn")
        recording.save(path)
        assert_plays_back(path, world)


def test_reloads_arrivals_and_despawned_actors_play_back(path):
    world, mage, ogre = fight()
    traveller, gone = world.export_actor(ogre), world.spawn("mage", {"Mana": 40})
    world.despawn(gone)
    with replay.record(world, path):
        snapshot = world.snapshot()
        world.reload(patched("add = 10", "add = 20", *without("effects.burn")))
        world.restore(snapshot)
        world.reload(patched("add = -4", "add = -9"))
        newcomer = world.import_actor(traveller)
        ogre.apply_effect("link", source=gone)
        newcomer.apply_effect("link", source=newcomer.find_effects("burn")[0].source)
        world.tick(3)
    assert assert_plays_back(path, world).world[2]["Armor"] == 19


def test_a_recording_cut_off_part_way_through_an_instant_still_plays(path):
    world, mage, ogre = fight()
    mage.apply_effect("burn")
    ogre.apply_effect("burn")
    world.spawn("ogre").apply_effect("burn")

    def interrupt(_):
        raise KeyboardInterrupt

    mage.on_attribute("Health", interrupt)
    with pytest.raises(KeyboardInterrupt), replay.record(world, path):
        world.tick(9)
    played = replay.Replay(path)
    assert played.play() is None and played.world.now == 3.25


def test_timers_that_leave_no_record_play_back(path):
    spinning = (
        '{ apply = "link", bound = true }, { wait = 9 }',
        "{ repeat = true, do = [{ wait = 0.01 }] }",
    )
    world = gas.World(patched(*spinning))
    with replay.record(world, path):
        world.spawn("mage").activate("guard")
        world.tick(110)
    assert_plays_back(path, world)


def test_recording_changes_nothing_and_leaves_nothing_behind(path):
    world = record_duel(path)
    size = path.stat().st_size
    world.spawn("ogre")
    with replay.record(world), pytest.raises(gas.GasError, match="already being recorded"):
        replay.record(world)
    assert path.stat().st_size == size and not world._kernel.observers


def test_a_bad_path_is_refused_before_the_fight(path):
    with pytest.raises(gas.GasError, match="its folder does not exist"):
        replay.record(gas.World(CONTENT), path / "inside")


def test_a_world_changed_behind_the_api_is_not_passed_off_as_a_replay(path):
    world, *_ = fight()
    recording = replay.record(world)
    gas.state.overwrite(world._kernel, world.to_data()["world"], gas.AbilitySystemComponent)
    with pytest.raises(gas.GasError, match="cannot hold"):
        recording.save(path)


def test_a_timer_that_fails_and_whose_on_end_fails_too_is_recorded(path):
    rules = """
    attribute_sets.Stats = { Fuse = 0 }
    actors.unit.attribute_sets = ["Stats"]
    effects.dud = { duration = 1, on_end = ["owner.Fuse = 1 / owner.Fuse"] }
    """
    world = gas.World(gas.loads(rules))
    with replay.record(world, path):
        world.spawn("unit").apply_effect("dud")
        play.run_on(world, 2)
    assert world[1].effects == () and assert_plays_back(path, world).errors


def test_restoring_rewinds_a_recording_whenever_the_journal_is_tidied(path, monkeypatch):
    monkeypatch.setattr("gas.engine.core.history._TIDY_ABOVE", 0)
    for lead in range(12):
        world, mage, _ = fight()
        before = world.snapshot()
        for mana in range(lead):
            mage.set_base("Mana", mana)
        with replay.record(world, path):
            mage.apply_effect("ward")
            world.restore(before)
            mage.apply_effect("hit")
        assert_plays_back(path, world)


def test_a_call_after_restoring_a_listeners_snapshot_comes_before_the_timers_still_due(path):
    world, mage, ogre = fight()
    marks = []
    with replay.record(world, path):
        for actor in (ogre, mage):
            actor.apply_effect("ward")
        with ogre.on_attribute("Armor", lambda _: marks.append(world.snapshot())):
            world.tick(10)
        world.restore(marks[-1])
        assert (ogre["Armor"], mage["Armor"]) == (5, 15)
        mage.set_base("Armor", 1)
        world.tick(1)
    assert_plays_back(path, world)


def test_a_test_may_evaluate_formulas_while_it_records(path):
    world = Fight(patched(*ASKING, add=FORCE), host={"force": 3})
    with replay.record(world, path):
        assert world.evaluate("force(mage) + roll('1d1')", mage=world.spawn("mage")) == 4
    assert_plays_back(path, world)


def test_a_replays_rules_are_held_to_the_size_of_a_pack(path, monkeypatch):
    record_duel(path)
    monkeypatch.setattr("gas.limits.PACK_WORDS", 50)
    with pytest.raises(gas.GasError, match="the replay's rules: a pack may have at most 50 words"):
        replay.Replay(path)


def test_refusing_an_actor_of_an_undone_timeline_is_no_part_of_the_fight(path):
    world = gas.World(CONTENT)
    with replay.record(world, path):
        before, ghost = world.snapshot(), world.spawn("mage")
        world.restore(before)
        assert ghost.activate("fireball").reasons == ("despawned",)
    assert_plays_back(path, world)
