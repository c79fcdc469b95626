"""The runtime agrees with a naive model, step by step, on random packs.

`GAS_FUZZ_RUNS=5000` makes it a long run. A failure names its seed, for `shrink.py`.
"""

import os

import pytest

from tests.model.match import STEPS, play_seed
from tests.model.real import RealWorld

RUNS = int(os.environ.get("GAS_FUZZ_RUNS", 12))


@pytest.mark.parametrize("seed", range(RUNS), ids="seed{}.".format)
def test_the_runtime_agrees_with_the_model(seed, tmp_path):
    # A few packs loop for ever, so that no step is within the model's scope.
    tries = (play_seed(seed + 10**6 * n, tmp_path / "world.save") for n in range(4))
    assert any(seen["steps"] >= STEPS // 4 for seen in tries)


def test_a_runtime_that_is_slightly_wrong_is_caught(tmp_path):
    class Late(RealWorld):
        def play(self, step):
            result = super().play(step)
            for effect in self.world.actors[0].effects if step[0] == "tick" else ():
                if effect.remaining == 1:
                    effect.retime(1.001)
            return result

    with pytest.raises(AssertionError, match="remaining"):
        for seed in range(40):
            play_seed(seed, tmp_path / "world.save", [Late])
