"""An opponent that works a pad, as a person would, from what its own peer shows."""

import random
from collections.abc import Iterator

from .bout import Pad, rival
from .peer import Peer

DIAGONAL = Pad.DOWN | Pad.FORWARD
WAVE = [Pad.DOWN] * 3 + [DIAGONAL] * 3 + [Pad.FORWARD] * 2 + [Pad.PUNCH] * 2
UPPERCUT = [Pad.FORWARD] * 3 + [Pad.DOWN] * 3 + [DIAGONAL] * 2 + [Pad.KICK] * 2
JAB, KICK = [Pad.PUNCH] * 3, [Pad.KICK] * 3
ADVANCE, BLOCK = [Pad.FORWARD] * 18, [Pad.BACK] * 20

FAR = (ADVANCE, ADVANCE, ADVANCE, WAVE)
NEAR = (JAB, JAB, KICK, KICK, JAB + WAVE, UPPERCUT, BLOCK, ADVANCE)


def bot(peer: Peer, seed: int | None = None) -> Iterator[Pad]:
    """Its pad for each frame."""
    dice, me = random.Random(seed), peer.world.actors[peer.side]
    while True:
        yield from dice.choice(FAR if abs(me["X"] - rival(me)["X"]) > 1.5 else NEAR)
        yield from [Pad.NOTHING] * dice.randint(1, 10)
