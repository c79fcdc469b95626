"""The ogre's mind. It presses buttons, as the player does."""

import random

import gas

from .controls import Intent
from .stage import gap

CLOSE, FAR = 2.1, 4.5  # metres


class OgreMind:
    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)
        self._rests_until: float | None = None

    def think(self, ogre: gas.AbilitySystemComponent, foe: gas.AbilitySystemComponent) -> Intent:
        if self._rests_until is None:
            self._rests_until = ogre.time() + 1.5
        if "State.Dead" in foe.tags:
            return Intent()
        if ogre.buffer.action:
            self._rests_until = ogre.time() + self._random.uniform(0.1, 0.7)
            return _tap("Command.Light") if _may_follow_up(ogre) else Intent()
        metres = gap(ogre.body, foe.body)
        if ogre.time() >= self._rests_until:
            if metres < CLOSE:
                slams = ogre.can_activate("slam") and self._random.random() < 0.5
                return _tap("Command.Heavy" if slams else "Command.Light")
            if metres > FAR and ogre.can_activate("rush"):
                return _tap("Command.Rush")
        return Intent(tuple(foe.body.position - ogre.body.position) if metres > 1 else (0, 0))


def _may_follow_up(ogre: gas.AbilitySystemComponent) -> bool:
    playhead = ogre.buffer.playhead
    return bool(playhead) and any(each.open and each.name == "combo" for each in playhead.windows)


def _tap(command: str) -> Intent:
    return Intent(buttons=((command, True), (command, False)))
