import os
import random
from collections import Counter

import pytest

import gas
from gas import replay
from tests.kernel.game import duel, lasting_cues


def listening(world):
    heard = []
    world.on_record(heard.append)
    return heard


def hits(world):
    times = []
    world.on_cue("Cue.Hit", lambda cue: times.append(cue.time))
    return times


def test_playing_the_same_frames_again_tells_nobody_anything():
    world, hero, foe = duel()
    heard, (lasting, _), trace = listening(world), lasting_cues(world), world.trace()
    start = world.snapshot()

    def frames():
        hero.activate("jab", foe)
        foe.apply_effect("burn")
        world.tick(2.5)

    frames()
    before = [*heard], [*lasting], [*trace], world.checksum()
    for _ in range(2):
        with world.resimulate(start):
            assert world.now == 0
            frames()
        assert (heard, lasting, [*trace], world.checksum()) == before


def test_a_hit_that_was_not_foreseen_is_told_on_leaving():
    world, hero, foe = duel()
    played, (lasting, _), health = hits(world), lasting_cues(world), []
    foe.on_attribute("Health", lambda change: health.append((change.old, change.new)))
    start = world.snapshot()
    world.tick(0.5)
    with world.resimulate(start):
        hero.activate("jab", foe)
        world.tick(0.5)
        assert not played and not health
    assert (played, health) == ([0.25], [(100, 70)])
    assert lasting == [("Cue.Flash", "start"), ("Cue.Flash", "stop")]


def test_what_never_happened_is_put_right():
    world, hero, foe = duel()
    (lasting, _), start = lasting_cues(world), world.snapshot()
    heard = listening(world)
    foe.apply_effect("hit")
    foe.apply_effect("burn")
    hero.activate("jab", foe)
    summon = world.spawn("unit")
    del heard[:]
    with world.resimulate(start):
        pass
    said = [(each.actor, getattr(each, "kind", None)) for each in heard]
    assert said == [
        (summon, "despawned"),
        (hero, "ready"),
        (hero, "ended"),
        (foe, "ended"),
        (foe, None),
    ]
    assert (heard[3].reason, heard[4].old, heard[4].new) == ("undone", 70, 100)
    assert lasting == [("Cue.Burn", "start"), ("Cue.Burn", "stop")]


@pytest.mark.parametrize("present", [0.375, 0.75])
def test_a_hit_that_is_only_delayed_plays_its_cue_once(present):
    world, hero, foe = duel()
    played, start = hits(world), world.snapshot()
    hero.activate("jab", foe)
    world.tick(present)
    with world.resimulate(start):
        hero.activate("jab", foe)
        hero.apply_effect("freeze")
        world.tick(present)
    world.tick(2)
    assert (played, foe["Health"]) == ([0.25], 70)


MISSILES = """
tags = { "Cue.Hit" = "", "State.Guard" = "" }
actors.unit = {}

[effects]
freeze = { duration = 0.25, clock_rate = 0 }
guard = { duration = 1.125, grants = ["State.Guard"] }
arrow = { duration = 1, on_end = [{ cue = "Cue.Hit" }] }

[effects.poison]
duration = 2
period = 1
on_tick = [{ cue = "Cue.Hit", if = { none = ["State.Guard"] } }]
"""


@pytest.mark.parametrize("applied_again", [False, True])
@pytest.mark.parametrize(
    "effect, surprise, times",
    [("arrow", "freeze", [1]), ("poison", "freeze", [1, 2.25]), ("poison", "guard", [1, 2])],
)
def test_an_effects_cue_that_is_delayed_plays_once_and_one_that_is_blocked_silences_none(
    effect, surprise, times, applied_again
):
    world = gas.World(gas.loads(MISSILES))
    unit, played = world.spawn("unit"), hits(world)
    empty = world.snapshot()
    unit.apply_effect(effect)
    applied = world.snapshot()
    world.tick(1.125)
    with world.resimulate(empty if applied_again else applied):
        if applied_again:
            unit.apply_effect(effect)
        unit.apply_effect(surprise)
        world.tick(1.125)
    world.tick(2)
    assert played == times


def test_a_hit_that_was_blocked_does_not_silence_the_next():
    world, hero, foe = duel()
    played, start = hits(world), world.snapshot()
    hero.activate("jab", foe)
    world.tick(0.75)
    with world.resimulate(start):
        hero.activate("jab", foe)
        foe.apply_effect("guard")
        world.tick(0.75)
    hero.activate("jab", foe)
    world.tick(1)
    assert (played, foe["Health"]) == ([0.25, 1], 70)


def test_a_hit_that_one_rollback_undoes_and_the_next_brings_back_plays_once():
    world, hero, foe = duel()
    played, start = hits(world), world.snapshot()
    hero.activate("jab", foe)
    world.tick(0.5)
    for guards in (True, False):
        with world.resimulate(start):
            hero.activate("jab", foe)
            if guards:
                foe.apply_effect("guard")
            world.tick(0.5)
    assert (played, foe["Health"]) == ([0.25], 70)


def test_a_lasting_cue_plays_on_when_only_its_id_has_changed():
    world, _, foe = duel()
    (lasting, playing), start = lasting_cues(world), world.snapshot()
    foe.apply_effect("burn")
    with world.resimulate(start):
        foe.apply_effect("guard")
        foe.apply_effect("burn")
    assert lasting == [("Cue.Burn", "start")]
    world.tick(6)
    assert len(lasting) == 2 and not playing


def test_a_recording_holds_only_the_true_fight(tmp_path):
    world, hero, foe = duel()
    with replay.record(world, tmp_path / "a.replay"):
        start = world.snapshot()
        hero.activate("jab", foe)
        world.tick(1)
        with world.resimulate(start):
            foe.activate("jab", hero)
            world.tick(1)
    played = replay.Replay(tmp_path / "a.replay")
    assert played.play() is None and [each["Health"] for each in played.world] == [70, 100]


def test_an_exception_still_leaves_listeners_up_to_date():
    world, _, foe = duel()
    heard, start = listening(world), world.snapshot()
    with pytest.raises(gas.GasError, match="cannot restore"), world.resimulate(start):
        foe.set_base("Health", 1)
        world.restore(start)
    assert [each.new for each in heard] == [1]


def test_a_snapshot_from_too_long_ago_is_refused_and_nothing_changes(monkeypatch):
    monkeypatch.setattr(gas.limits, "RESIMULATED_RECORDS", 2)
    world, _, foe = duel()
    listening(world)
    start = world.snapshot()
    foe.apply_effect("hit")
    with pytest.raises(gas.GasError, match="restore it instead"), world.resimulate(start):
        pass
    assert foe["Health"] == 70


class Hud:
    """All that a game knows if it only listens."""

    def __init__(self, world):
        self.health = {actor: actor["Health"] for actor in world}
        self.effects, self.runs, self.cooling, self.guards = {}, set(), set(), Counter()
        self.rates = dict.fromkeys(world, 1)
        world.on_record(self.hear)

    def hear(self, record):
        actor = record.actor
        match record:
            case gas.AttributeChange(attribute="Health"):
                assert self.health[actor] == record.old
                self.health[actor] = record.new
            case gas.TagChange(tag="State.Guard"):
                self.guards[actor] += record.new - record.old
            case gas.EffectChange(kind="ended"):
                del self.effects[actor, record.id, record.effect]
            case gas.EffectChange() if record.id and record.kind != "ticked":
                key = actor, record.id, record.effect
                assert (key in self.effects) == (record.kind != "applied")
                self.effects[key] = record.stacks, round(record.time + record.remaining, 6)
            case gas.AbilityChange(kind="activated"):
                assert (actor, record.id) not in self.runs
                self.runs.add((actor, record.id))
            case gas.AbilityChange(kind="ended"):
                self.runs.remove((actor, record.id))
            case gas.CooldownChange():
                (self.cooling.remove if record.kind == "ready" else self.cooling.add)(actor)
            case gas.ActorChange(kind="clock"):
                self.rates[actor] = record.rate

    def check(self, world):
        assert self.health == {actor: actor["Health"] for actor in world}
        assert self.rates == {actor: actor.clock_rate for actor in world}
        assert +self.guards == +Counter({each: each.tags.count("State.Guard") for each in world})
        assert {key: stacks for key, (stacks, _) in self.effects.items()} == {
            (actor, each.id, each.name): each.stacks for actor in world for each in actor.effects
        }
        assert {actor for actor, _ in self.runs} == {a for a in world if a.is_running("jab")}
        assert self.cooling == {actor for actor in world if not actor.cooldown("jab").ready}


def play_frame(world, moves):
    for actor, move in zip(world.actors, moves, strict=True):
        other = world[3 - actor.id]
        if move == "jab":
            actor.activate("jab", other)
        elif move == "cleanse":
            actor.remove_effect("burn")
        elif move:
            actor.apply_effect(move)
    world.tick(1 / 20)


@pytest.mark.parametrize("seed", range(int(os.environ.get("GAS_FUZZ_RUNS", 6))))
def test_a_peer_that_learns_of_inputs_late_ends_up_as_one_that_knew_them(seed):
    dice = random.Random(seed)
    choices = ["jab", "jab", "guard", "burn", "cleanse", "freeze", *[None] * 8]
    inputs = [[dice.choice(choices) for _ in range(2)] for _ in range(120)] + [[None] * 2] * 20
    (truth, *_), (world, *_) = duel(MaxHealth=10_000), duel(MaxHealth=10_000)
    real, played, hud, (_, playing) = hits(truth), hits(world), Hud(world), lasting_cues(world)
    marks, known = {}, 0

    def step(frame):
        marks[frame] = world.snapshot()
        play_frame(world, [inputs[frame][0], inputs[frame][1] if frame < known else None])

    for frame, moves in enumerate(inputs):
        play_frame(truth, moves)
        if known < frame and (dice.random() < 0.3 or frame == len(inputs) - 1):
            first, known = known, frame - (frame < 120) * dice.randrange(frame - known)
            with world.resimulate(marks[first]):
                for earlier in range(first, frame):
                    step(earlier)
            hud.check(world)
        step(frame)
    hud.check(world)
    assert world.checksum() == truth.checksum()
    assert len(playing) == sum(each.name in ("burn", "flash") for a in world for each in a.effects)
    # A foreseen hit that the late guard blocked has been played, and cannot be taken back.
    assert 0 < len(real) <= len(played) <= len(real) + 8
