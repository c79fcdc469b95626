"""Playing each one-shot cue once, though a client may predict it, replay it and be sent it.

A cue is known by its tag, target and source, and by the timer that caused it. So a hit that is
put off is still the same hit, and the hit of a second swing is another.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Set
from typing import Final, NamedTuple

from attrs import define

from gas.engine.listeners.records import GameplayCue
from gas.state.replication.timers import Activity, Timer

_MOST_UNDONE: Final = 16  # alike cues kept after a correction: an endless effect may undo many


class Caused(NamedTuple):
    """A cue, and the timer behind it. One that a request or the game's code caused has none."""

    cue: GameplayCue
    timer: Timer | None


@define(eq=False)
class _Played:
    time: float
    timer: Timer | None
    undone: bool = False  # A correction took it back, but it may yet happen.
    buffered: bool = False  # The press behind it turned out to be waiting in a buffer.


_Signature = tuple[object, str, object]


def _signature(cue: GameplayCue) -> _Signature:
    return cue.actor, cue.tag, cue.source


class CueLedger:
    """The one-shot cues that have been played ahead of the server."""

    def __init__(self) -> None:
        self._played: dict[_Signature, list[_Played]] = {}

    def owners(self) -> set[int]:
        """The actors whose effects and runs `unplayed` must be told of."""
        played = (each for listed in self._played.values() for each in listed)
        return {each.timer.activity.owner for each in played if each.timer}

    def is_new(self, caused: Caused) -> bool:
        """Note a cue that has just been predicted. It may be one that a correction put off."""
        cue, timer = caused
        played = self._played.setdefault(_signature(cue), [])
        for each in played:
            if each.undone and (each.buffered or each.timer == timer):
                each.time, each.timer, each.undone, each.buffered = cue.time, timer, False, False
                return False
        played.append(_Played(cue.time, timer))
        return True

    def unplayed(
        self,
        confirmed: list[Caused],
        replayed: list[Caused],
        before: Set[Activity],
        after: Set[Activity],
        buffering: bool,
    ) -> list[GameplayCue]:
        """After a correction: of the server's cues and the replay's, those not yet played.

        `before` and `after` are the effects and runs on either side of the correction.
        `buffering` says whether one of the player's presses is still waiting.
        """
        earlier, self._played = self._played, {}

        def unclaimed(
            cues: Iterable[Caused], same: Callable[[_Played, Caused], bool]
        ) -> list[Caused]:
            rest = []
            for caused in cues:
                played = earlier.get(_signature(caused.cue), [])
                if match := next((each for each in played if same(each, caused)), None):
                    played.remove(match)
                else:
                    rest.append(caused)
            return rest

        def restarted(played: _Played, caused: Caused) -> bool:
            """What caused it began at another time than predicted, as after a late request."""
            gone = not played.timer or played.timer.activity not in after
            return (
                played.buffered or gone and not (caused.timer and caused.timer.activity in before)
            )

        fresh = confirmed + replayed
        fresh = unclaimed(
            fresh, lambda old, new: (old.time, old.timer) == (new.cue.time, new.timer)
        )
        fresh = unclaimed(fresh, lambda old, new: old.timer == new.timer)
        fresh = unclaimed(fresh, restarted)
        for cue, timer in replayed:
            self._played.setdefault(_signature(cue), []).append(_Played(cue.time, timer))
        for signature, left in earlier.items():
            for each in left[-_MOST_UNDONE:]:
                if _may_yet_happen(each, before, after, buffering):
                    self._played.setdefault(signature, []).append(each)
        return [cue for cue, _ in fresh]


def _may_yet_happen(
    played: _Played, before: Set[Activity], after: Set[Activity], buffering: bool
) -> bool:
    played.undone, timer = True, played.timer
    if timer and timer.activity in after:
        return True
    if timer:
        owner, name, _ = timer.activity
        if later := sorted(each for each in after - before if each[:2] == (owner, name)):
            played.timer, played.buffered = timer._replace(activity=later[0]), False
            return True
    played.buffered = buffering
    return buffering
