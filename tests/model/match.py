"""One random pack, played step by step in the engine and in the naive model."""

import collections
import copy
import pickle
import random

from tests.model.build_packs import BuildMaker
from tests.model.naive import NaiveWorld
from tests.model.observed import WORLDS
from tests.model.packs import ABILITIES, PackMaker
from tests.model.state import OutOfScope
from tests.model.steps import random_call, random_step

STEPS = 70


def agree(real, naive, *path):
    """Fail at the first place where the two differ."""
    if real == naive:
        return
    if isinstance(naive, dict) and isinstance(real, dict) and real.keys() == naive.keys():
        for key in naive:
            agree(real[key], naive[key], *path, key)
    if isinstance(naive, list | tuple) and type(real) is type(naive) and len(real) == len(naive):
        for place, pair in enumerate(zip(real, naive, strict=True)):
            agree(*pair, *path, place)
    raise AssertionError(f"at {path} the engine has {real}, and the model {naive}")


class Match:
    """One pack, played in the model and in several worlds that must all agree with it."""

    def __init__(self, pack, listener, save_file, kinds=WORLDS, orders=300):
        self.naive, self.orders = NaiveWorld(pack, listener), orders
        self.worlds = [kind(pack, listener) for kind in kinds]
        self.save_file = save_file
        self.marks = []
        self.seen = collections.Counter()  # features, and steps in and out of scope

    def play(self, step):
        """False if the model has no answer, so that the step was left out."""
        naive, worlds = self.naive, self.worlds
        match step:
            case ("snapshot",):
                self.marks.append(([each.mark() for each in worlds], pickle.dumps(naive.state)))
            case "restore", index:
                marks, state = self.marks[index]
                naive.state = pickle.loads(state)
                for real, mark in zip(worlds, marks, strict=True):
                    real.restore(mark)
            case ("save",):
                for real in worlds:
                    real.save_and_load(self.save_file)
            case _:
                if not self._play_in_all(step):
                    return False
        if step[0] in ("save", "restore"):
            self._compare_states()
        if step[0] in ("save", "reload"):
            self.marks.clear()
        self.seen.update(["steps", *naive.state.seen])
        naive.state.seen.clear()
        return True

    def _play_in_all(self, step):
        before = copy.copy(self.naive), pickle.dumps(self.naive.state)
        try:
            result = self.naive.play(step)
        except OutOfScope as reason:
            self.seen[f"out of scope: {reason}"] += 1
            return False
        try:
            for real in self.worlds:
                agree(real.play(step), result, type(real).__name__, "result")
                for name, told in real.heard().items():
                    agree(told, self.naive.heard()[name], name)
            self._compare_states()
        except AssertionError:
            # The order of reactions may matter after all. `OutOfScope` then ends the match.
            again, again.state = before[0], pickle.loads(before[1])
            again.play(step, self.orders)
            raise
        return True

    def _compare_states(self):
        expected = self.naive.observe()
        for real in self.worlds:
            agree(real.observe(), expected, type(real).__name__)
        assert len({real.world.checksum() for real in self.worlds}) == 1, "observing changed it"


def play_seed(seed, save_file, kinds=WORLDS):
    """Play one match, and count what it saw. A failure carries its `case`, for `shrink`."""
    rng = random.Random(seed)
    maker = (BuildMaker if seed % 5 else PackMaker)(rng, despawning=0.05 * (seed % 3 == 1))
    pack = maker.pack()
    watched = rng.choice([*maker.effects, *ABILITIES, "Health", "Health"])
    listener, played = (1, watched, random_call(maker, 1, 1)) if seed % 2 else None, []
    try:
        match = Match(pack, listener, save_file, kinds)
        for _ in range(STEPS):
            played.append(random_step(maker, match.naive, match.worlds[0].actors, match.marks))
            if not match.play(played[-1]):
                played.pop()
    except OutOfScope:
        match.seen["ended early"] += 1
    except Exception as error:
        error.case = {"pack": pack, "listener": listener, "steps": played}
        error.add_note(f"`python -m tests.model.shrink {seed}` prints a small case.")
        raise
    return match.seen
