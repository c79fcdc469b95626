"""Previews, batches, resimulation and interrupts, amid every other call."""

import os
import random
from contextlib import suppress

import pytest

import gas
from gas import replay
from tests.kernel.game import lasting_cues
from tests.kernel.interrupting import Interrupter
from tests.state import play

SEEDS = range(int(os.environ.get("GAS_FUZZ_RUNS", 2)))


def steps(world, *label, count=5):
    for turn in range(count):
        play.step(world, f"{label} {turn}")


def watched(seed):
    world, heard = play.new_world(seed), []
    world.on_record(heard.append)
    return world, heard, *lasting_cues(world)


@pytest.mark.parametrize("seed", SEEDS)
def test_previews_and_failed_batches_leave_no_mark(seed):
    (world, heard, cues, _), (twin, twin_heard, twin_cues, _) = watched(seed), watched(seed)
    for turn in range(40):
        with world.preview():
            steps(world, seed, turn, "previewed")
        with suppress(gas.GasError), world.batch():
            steps(world, seed, turn, "batched")
            raise gas.GasError("changed my mind")
        steps(world, seed, turn)
        steps(twin, seed, turn)
        assert world.checksum() == twin.checksum()
    assert heard == twin_heard and cues == twin_cues


@pytest.mark.parametrize("seed", SEEDS)
def test_batches_and_resimulated_frames_play_back(seed, tmp_path):
    world, _, _, playing = watched(seed)
    with replay.record(world, tmp_path / "a.replay"):
        for turn in range(25):
            mark = world.snapshot()
            steps(world, seed, turn, "guessed")
            with world.resimulate(mark):
                steps(world, seed, turn)
            with world.batch():
                for call in range(3):
                    with suppress(gas.GasError):
                        play.step(world, f"{seed} {turn} {call}")
    played = replay.Replay(tmp_path / "a.replay", tasks=[play.Linger])
    assert played.play() is None and played.world.checksum() == world.checksum()
    assert len(playing) == len(lasting_cues(played.world)[1])


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("seed", SEEDS)
def test_an_interrupted_call_or_tick_leaves_a_world_that_plays_as_its_copy_does(seed):
    world, _, _, playing = watched(seed)
    dice = random.Random(seed)
    for turn in range(20):
        Interrupter(dice.randint(1, 600)).during(lambda turn=turn: steps(world, seed, turn))
        with suppress(gas.GasError):
            world.tick(0)
        copy = gas.World.from_data(world.to_data(), world.content, play.HOST)
        copys_cues = lasting_cues(copy)[1]
        for each in (world, copy):
            steps(each, seed, turn, "after")
            with suppress(gas.GasError):  # One of the rules fails for an event with no source.
                each.tick(0.3)
        assert (world.checksum(), len(playing)) == (copy.checksum(), len(copys_cues)), turn
