"""Random games on the runtime alone, so they also take the steps that the naive model leaves out.

`GAS_FUZZ_RUNS=2000` makes it a long run. A failure names its seed, which `-k` then picks out.
"""

import os
import random
from types import SimpleNamespace

import pytest

import gas
from gas.engine.core.error_locations import RunawayError
from tests.model.build_packs import BuildMaker
from tests.model.observed import TracedWorld
from tests.model.packs import PackMaker
from tests.model.steps import random_call, random_step

RUNS = int(os.environ.get("GAS_FUZZ_RUNS", 8))
seeds = pytest.mark.parametrize("seed", range(RUNS), ids="seed{}.".format)

# Random rules often run away, and need not be followed far.
LOW_LIMITS = {
    "STEPS": 300,
    "SHORT_TIMERS": 300,
    "NESTING": 20,
    "ACTOR_EFFECTS": 30,
    "ACTOR_RUNS": 30,
}
REFUSALS = (
    "division by zero",
    "a rate must be from",
    "which is the limit",
    "at most 1e+12 seconds",
)


class Game(TracedWorld):
    """The same seed gives the same pack, and the same steps for as long as the state agrees."""

    def __init__(self, seed, edit=lambda pack: None, builds=True):
        rng, self.actors = random.Random(seed), {}
        while not self.actors:  # A few packs run away as soon as an actor spawns.
            self.maker = maker = (BuildMaker if builds and seed % 2 else PackMaker)(rng)
            pack = maker.pack()
            add_dice(pack)
            edit(pack)
            watched = maker.pick([*maker.effects, "Health"])
            super().__init__(pack, (1, watched, random_call(maker, 1, 1)))
            self.play(("spawn",))

    def steps(self, count):
        """Calls and ticks. Each is chosen once the one before has been played."""
        facts = SimpleNamespace(
            pack=self.pack,
            living=lambda: self.world.actors,
            actor=lambda actor_id: SimpleNamespace(loose=self.world[actor_id]._loose),
        )
        while count:
            step = random_step(self.maker, facts, self.actors)
            if step[0] not in ("snapshot", "save", "reload"):
                count -= 1
                yield step

    def _call(self, *step):
        try:
            return super()._call(*step)
        except gas.GasError as error:
            if isinstance(error, RunawayError) or any(each in str(error) for each in REFUSALS):
                return "error"
            raise

    def play_on(self, count):
        """The steps that were played, each with its result and the checksum after it."""
        return [(step, self.play(step), self.world.checksum()) for step in self.steps(count)]


def add_dice(pack):
    """The model knows no luck, so its packs have none."""
    pack["events"]["Hit"]["do"].append("target.Tally += rand_int(1, 6)")
    for ability in pack["abilities"].values():
        ability["tasks"].insert(0, "owner.Tally += roll('2d6')")
