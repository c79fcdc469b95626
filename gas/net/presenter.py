"""What a client's listeners and cue handlers are told, so that replays show nothing twice."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import Any, Final

from attrs import define, evolve

from gas.engine.actors.actor import Actor
from gas.engine.listeners.cues import CuePlayer
from gas.engine.listeners.dispatcher import Dispatcher
from gas.engine.listeners.records import GameplayCue, Record
from gas.state.encode import active_rules_of

Shows = Callable[[Record], bool]

_GRACE: Final = 0.5  # seconds for which a cue that was taken back may still turn out to be right


def _is_burst(record: Record) -> bool:
    return isinstance(record, GameplayCue) and record.instance is None


def _identity(cue: GameplayCue) -> tuple[object, ...]:
    return cue.actor, cue.tag, cue.source


@define(eq=False)
class _Played:
    time: float
    doubted: float | None = None  # when a correction took it back


class Ledger:
    """The one-shot cues that have been played ahead of the server."""

    def __init__(self) -> None:
        self._played: dict[tuple[object, ...], list[_Played]] = {}

    def is_new(self, cue: GameplayCue) -> bool:
        """Note a cue that has just been predicted. It may be one that a correction put off."""
        played = self._played.setdefault(_identity(cue), [])
        for each in played:
            if each.doubted is not None:
                each.time, each.doubted = cue.time, None
                return False
        played.append(_Played(cue.time))
        return True

    def unplayed(
        self, confirmed: list[GameplayCue], predicted: list[GameplayCue], now: float
    ) -> list[GameplayCue]:
        """Of the server's cues and those of the replay after them, the ones not yet played."""
        earlier, self._played = self._played, {}

        def claim(cue: GameplayCue, exactly: bool) -> bool:
            played = earlier.get(_identity(cue), [])
            match = next((each for each in played if each.time == cue.time or not exactly), None)
            if match:
                played.remove(match)
            return bool(match)

        moved = [cue for cue in confirmed + predicted if not claim(cue, True)]
        fresh = [cue for cue in moved if not claim(cue, False)]
        for cue in predicted:
            self._played.setdefault(_identity(cue), []).append(_Played(cue.time))
        for identity, left in earlier.items():
            for each in left:
                each.doubted = now if each.doubted is None else each.doubted
                if now - each.doubted < _GRACE:
                    self._played.setdefault(identity, []).append(each)
        return fresh


class _LastingCues(CuePlayer):
    def __init__(self, shows: Shows) -> None:
        super().__init__()
        self._shows = shows

    def play(self, cue: GameplayCue) -> None:
        if cue.phase == "stop" or self._shows(cue):
            super().play(cue)

    def follow(self, actors: Collection[Actor]) -> None:
        """Match the actors' state. A cue plays on if only the id of its effect was mispredicted."""
        holders = [each for one in actors for each in active_rules_of(one) if each.rule.cues]
        wanted = [cue for holder in holders for cue in holder.standing_cues() if self._shows(cue)]
        former = [each for each in self._playing.values() if each[0].actor in actors]
        kept: dict[object, Any] = {}
        for exactly in (True, False):
            for cue in wanted:
                same = (each for each in former if _same_cue(each[0], cue, exactly))
                if cue.instance not in kept and (match := next(same, None)):
                    former.remove(match)
                    del self._playing[match[0].instance]
                    kept[cue.instance] = (evolve(match[0], instance=cue.instance), match[1])
        for cue, _ in former:
            self.play(evolve(cue, phase="stop", time=cue.actor._kernel.seconds))
        self._playing.update(kept)
        self.reconcile(holders)


def _same_cue(one: GameplayCue, other: GameplayCue, exactly: bool) -> bool:
    assert one.instance and other.instance
    alike = _identity(one) == _identity(other) and one.instance[2:] == other.instance[2:]
    return alike and (one.instance == other.instance or not exactly)


class Presenter(Dispatcher):
    """A client's dispatcher. It passes on what is predicted for the first time, and corrections."""

    def __init__(self, actors: dict[int, Actor], shows: Shows) -> None:
        super().__init__(actors)
        self.cues = self.lasting_cues = _LastingCues(shows)
        self.ledger = Ledger()
        self._shows = shows
        self._replayed: list[Any] | None = None

    @contextmanager
    def replaying(self) -> Iterator[list[GameplayCue]]:
        """Tell nobody anything, and collect the one-shot cues."""
        self.cues, self._replayed = CuePlayer(), []
        try:
            yield self._replayed
        finally:
            self.cues, self._replayed = self.lasting_cues, None

    def post(self, records: list[Record]) -> None:
        shown: list[Any] = [each for each in records if self._shows(each)]
        if self._replayed is not None:
            self._replayed += filter(_is_burst, shown)
        else:
            super().post(
                [each for each in shown if not _is_burst(each) or self.ledger.is_new(each)]
            )

    def announce(self, records: list[Record], errors: list[Exception]) -> None:
        """Tell everyone of a correction."""
        super().post([each for each in records if self._shows(each)])
        self.deliver(errors)

    def rewind_traces(self, traced: int) -> None:
        """A client's trace keeps what its listeners were told."""
