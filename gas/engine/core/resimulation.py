"""Rolling back and playing again, while listeners and cue handlers hear only what differs."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Final, NamedTuple

from gas import limits
from gas.engine.abilities.activation import Run
from gas.engine.abilities.branches import Pause
from gas.engine.core import snapshots
from gas.engine.core.instance import Instance
from gas.engine.core.kernel import Kernel
from gas.engine.core.phases import FOLLOWING_UP
from gas.engine.core.snapshots import Snapshot
from gas.engine.effects.active_effect import ActiveEffect
from gas.engine.listeners.differences import differences, unmatched
from gas.engine.listeners.records import Record
from gas.errors import GasError

_KEPT: Final = 1_000  # of the newest early moments
_EFFECT_DELAY: Final = 0.5  # seconds. An effect can last for ever, and a later tick is another one.

Origin = Run | ActiveEffect | None


class _Told(NamedTuple):
    record: Record
    origin: Origin  # whose timer led to it, or the run or effect that has taken that one's place


class Rollbacks:
    """What a world remembers from one resimulation to the next.

    A moment, such as a cue, may have been told and then undone. It is *early*: if it happens after
    all, in a later resimulation or because its origin was only delayed, it is not told again.
    """

    def __init__(self) -> None:
        self.withheld: list[Record] | None = None  # while frames are being played again
        self.early: list[_Told] = []
        self._awaited: list[_Told] = []  # the early ones that can still happen in ordinary play

    def untold(self, records: list[Record], timer: Instance | None, now: float) -> list[Record]:
        """Those of an operation's records that listeners should hear now."""
        if self.withheld is not None:
            self.withheld += records
            return []
        if not self._awaited:
            return records
        origin = _origin_of(timer)
        due = [
            each.record
            for each in self._awaited
            if each.record.time == now or origin and each.origin is origin and _in_time(each, now)
        ]
        records, left = unmatched(records, due)
        met = {*map(id, due)} - {*map(id, left)}
        self.remember([each for each in self.early if id(each.record) not in met], now)
        return records

    def remember(self, early: list[_Told], now: float) -> None:
        self.early = early[-_KEPT:]
        self._awaited = [each for each in self.early if _can_happen(each, now)]


def _origin_of(timer: object) -> Origin:
    if isinstance(timer, Pause):
        return timer.branch.run
    return timer if isinstance(timer, ActiveEffect) else None


def _in_time(told: _Told, now: float) -> bool:
    return isinstance(told.origin, Run) or now <= told.record.time + _EFFECT_DELAY


def _can_happen(told: _Told, since: float) -> bool:
    goes_on = bool(told.origin and told.origin.state)
    return told.record.time >= since or goes_on and _in_time(told, since)


def _successor(kernel: Kernel, origin: Origin) -> Origin:
    """Itself if it is still going, or else a new one of that ability or effect on that actor."""
    if origin is None or origin.state or origin.owner.id not in kernel.actors:
        return origin
    owner = kernel.actors[origin.owner.id]
    running: tuple[Run | ActiveEffect, ...] = (*owner._runs, *owner._effects)
    alike = (each for each in running if each.rule is origin.rule and each.source is origin.source)
    return next(alike, origin)


@contextmanager
def resimulate(kernel: Kernel, snapshot: Snapshot, restore: Callable[[], None]) -> Iterator[None]:
    """`restore` takes the world back to the snapshot."""
    kernel.require_rest("resimulate")
    snapshots.check_restorable(kernel, snapshot)
    postings = snapshots.posted_since(snapshot)
    if postings is None:
        raise GasError(
            f"more than {limits.RESIMULATED_RECORDS:,} things have happened since that snapshot,"
            " so it cannot be resimulated; restore it instead"
        )
    told = [_Told(each, _origin_of(timer)) for records, timer in postings for each in records]
    rollbacks = kernel.rollbacks or Rollbacks()
    try:
        kernel.dispatcher.silent = True
        restore()
    except BaseException:
        kernel.dispatcher.silent = False
        raise
    told += [each for each in rollbacks.early if _can_happen(each, snapshot.time)]
    older = [each for each in rollbacks.early if not _can_happen(each, snapshot.time)]
    kernel.rollbacks = rollbacks
    real: list[Record] = []
    rollbacks.withheld = real
    try:
        yield
    finally:
        rollbacks.withheld, kernel.dispatcher.silent = None, False
        news, false = differences([each.record for each in told], real, kernel.seconds)
        undone = {*map(id, false)}
        older += [
            _Told(record, _successor(kernel, its)) for record, its in told if id(record) in undone
        ]
        rollbacks.remember(older, kernel.seconds)
        with kernel.passing_time("resimulate", FOLLOWING_UP):
            kernel.dispatcher.queue(news)
            kernel.dispatcher.match_lasting_cues()
            kernel.dispatcher.deliver(kernel.held_errors)
            if kernel.due_now:
                kernel.run_timers(kernel.now)
