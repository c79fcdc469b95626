"""The runtime agrees with a naive model, step by step, on random packs.

`GAS_FUZZ_RUNS=5000` makes it a long run. A failure names its seed, which `-k` then picks out.
"""

import os
import pickle
import random

import pytest

import gas
from tests.model.facts import OutOfScope
from tests.model.naive import NaiveWorld
from tests.model.packs import ABILITIES, KINDS, PackMaker
from tests.model.real import RealWorld

RUNS = int(os.environ.get("GAS_FUZZ_RUNS", 30))
STEPS = 70


class Match:
    """One pack, played in both worlds."""

    def __init__(self, pack, listener, save_file, real=RealWorld):
        self.naive, self.real = NaiveWorld(pack, listener), real(pack, listener)
        self.save_file = save_file
        self.marks = []

    def play(self, step):
        """False if the model has no answer, so that the step was left out."""
        naive, real = self.naive, self.real
        match step:
            case ("snapshot",):
                mark = real.world.snapshot(), real.world.checksum(), dict(real.actors)
                self.marks.append((*mark, pickle.dumps(naive.state)))
            case "restore", index:
                snapshot, checksum, actors, state = self.marks[index]
                real.world.restore(snapshot)
                assert real.world.checksum() == checksum
                real.actors, naive.state = dict(actors), pickle.loads(state)
                real.redraw()
            case ("save",):
                checksum = real.world.checksum()
                real.world.save(self.save_file)
                real.adopt(gas.World.load(self.save_file, real.world.content))
                assert real.world.checksum() == checksum
                self.marks.clear()
            case _:
                try:
                    expected = naive.play(step)
                except OutOfScope:
                    return False
                assert real.play(step) == expected
                if step[0] == "reload":
                    self.marks.clear()
        assert real.observe() == naive.observe()
        return True


def random_call(maker, actor, other):
    """A call that is allowed even once its actors have been despawned."""
    pick = maker.pick
    return pick(
        [
            *[("apply", actor, pick(maker.effects), other, pick([1, 1, 2]))] * 5,
            *[("activate", actor, pick(ABILITIES), other)] * 4,
            ("emit", actor, "Hit", other, {"amount": pick([6, 30])}),
            ("emit", actor, "Ping", other, {}),
            ("remove", actor, pick([*maker.effects, *KINDS]), pick([None, 1])),
            pick([("cancel", actor, pick(KINDS)), ("release", actor, pick(ABILITIES))]),
        ]
    )


def random_step(maker, match):
    rng, pick, naive = maker.rng, maker.pick, match.naive
    living = [each.id for each in naive.living()]
    if len(living) < 2:
        return ("spawn",)
    actor, other = pick([living[0], *living]), pick(list(match.real.actors))
    tag = pick(maker.tags)
    base = pick([("Fuse", 0), ("Fuse", 0), ("Fuse", 1), ("Vigor", 2), ("Power", 12), ("Mana", 60)])
    weighted = [
        (40, random_call(maker, actor, other)),
        (14, ("tick", pick([0.25, 0.5, 0.5, 1, 3]))),
        (3, ("turn", actor, pick([1, 2]))),
        (18, ("remove_tag" if tag in naive.actor(actor).loose else "add_tag", actor, tag)),
        (6, ("set_base", actor, *base)),
        (2, ("set_rate", actor, pick([0, 0.5, 1, 1, 2]))),
        (1, ("despawn", actor)),
        (0.5, ("spawn",)),
        (3, ("snapshot",)),
        (3 * bool(match.marks), ("restore", rng.randrange(len(match.marks) or 1))),
        (2, ("save",)),
        (1, ("reload",)),
    ]
    weights, steps = zip(*weighted, strict=True)
    return rng.choices(steps, weights)[0]


def play_seed(seed, save_file, real=RealWorld):
    """Play one random match. A failure carries the pack and the steps that led to it."""
    rng = random.Random(seed)
    maker = PackMaker(rng, despawning=0.05 * (seed % 3 == 1))
    pack = maker.pack()
    listener = (
        1,
        rng.choice([*maker.effects, *ABILITIES, "Health", "Health"]),
        random_call(maker, 1, 1),
    )
    match, played = Match(pack, listener, save_file, real), []
    try:
        for _ in range(STEPS):
            step = random_step(maker, match)
            played.append(
                ("reload", maker.edited(match.naive.pack)) if step == ("reload",) else step
            )
            if not match.play(played[-1]):
                played.pop()
    except Exception as error:
        error.add_note(f"{pack = }\n{listener = }\n{played = }")
        raise
    return played


@pytest.mark.parametrize("seed", range(RUNS), ids="seed{}.".format)
def test_the_runtime_agrees_with_the_model(seed, tmp_path):
    # About one pack in 200 loops for ever, so that no step is within the model's scope.
    tries = (play_seed(seed + 10**6 * n, tmp_path / "world.save") for n in range(3))
    assert any(len(played) >= STEPS // 4 for played in tries)


def test_a_runtime_that_is_slightly_wrong_is_caught(tmp_path):
    class Late(RealWorld):
        def play(self, step):
            result = super().play(step)
            for effect in self.world.actors[0].effects if step[0] == "tick" else ():
                if effect.remaining == 1:
                    effect.retime(1.001)
            return result

    with pytest.raises(AssertionError):
        for seed in range(40):
            play_seed(seed, tmp_path / "world.save", Late)
