"""The same calls at the same times give the same fight."""

import os
import random
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

from tests.properties.games import RUNS, Game, seeds


class Choppy(Game):
    """Takes each tick as frames, or as uneven pieces."""

    def __init__(self, seed):
        super().__init__(seed)
        self.rng = random.Random(seed)

    def _call(self, name, *arguments):
        if name != "tick":
            return super()._call(name, *arguments)
        results = [Game._call(self, "tick", piece) for piece in self.pieces(*arguments)]
        return "error" if "error" in results else None

    def pieces(self, seconds):
        if fps := self.rng.choice([0, 0, 44, 60, 144]):  # A 44th is no whole number of flicks.
            return [1 / fps] * round(seconds * fps)
        cuts = sorted(self.rng.uniform(0, seconds) for _ in range(5))
        return [end - start for start, end in pairwise([0, 0, *cuts, seconds])]


@seeds
def test_any_split_of_the_same_time_gives_the_same_checksum_and_trace(seed):
    whole, split = Game(seed), Choppy(seed)
    assert whole.play_on(80) == split.play_on(80)
    assert whole.trace == split.trace


@seeds
def test_restoring_and_replaying_gives_the_same_checksum_and_trace(seed):
    game, marks, played = Game(seed), [], []
    for _ in range(4):
        marks.append((game.mark(), len(played)))
        played += game.play_on(15)
    records = list(game.trace)

    # Latest first, since a replay spawns actors anew and leaves later marks on another timeline.
    for mark, start in reversed(marks):
        game.restore(mark)
        game.play_on(10)
        game.restore(mark)
        for step, result, checksum in played[start:]:
            assert (game.play(step), game.world.checksum()) == (result, checksum)
        assert game.trace == records


DIGESTS = """
import hashlib, logging, sys
from gas import limits
from tests.properties.games import LOW_LIMITS, Game

logging.disable()
vars(limits).update(LOW_LIMITS)
for seed in range(int(sys.argv[1])):
    game = Game(seed)
    for step in game.steps(60):
        game.play(step)
    print(seed, game.world.checksum(), hashlib.sha256(repr(game.trace).encode()).hexdigest())
"""


def test_checksums_and_traces_agree_across_processes_with_different_hash_seeds():
    one, other = (
        subprocess.check_output(
            [sys.executable, "-c", DIGESTS, str(RUNS)],
            cwd=Path(__file__).parents[2],
            env=os.environ | {"PYTHONHASHSEED": hash_seed},
            text=True,
        ).splitlines()
        for hash_seed in ("1", "2")
    )
    assert one == other and len(one) == RUNS
