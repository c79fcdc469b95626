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
from gas.engine.listeners.differences import differences, unmatched
from gas.engine.listeners.records import Record
from gas.errors import GasError

_KEPT: Final = 1_000  # of the newest early moments


class _Told(NamedTuple):
    record: Record
    run: Run | None  # whose wait or montage led to it, or the run that has taken that one's place


class Rollbacks:
    """What a world remembers from one resimulation to the next.

    A moment, such as a cue, may have been told and then undone. It is *early*: if it happens after
    all, in a later resimulation or because its run was only delayed, it is not told again.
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
        run = _run_behind(timer)
        due = [record for record, its in self._awaited if record.time == now or run and its is run]
        records, left = unmatched(records, due)
        met = {*map(id, due)} - {*map(id, left)}
        self.remember([each for each in self.early if id(each.record) not in met], now)
        return records

    def remember(self, early: list[_Told], now: float) -> None:
        self.early = early[-_KEPT:]
        self._awaited = [each for each in self.early if _can_happen(each, now)]


def _run_behind(timer: object) -> Run | None:
    return timer.branch.run if isinstance(timer, Pause) else None


def _can_happen(told: _Told, since: float) -> bool:
    return told.record.time >= since or bool(told.run and told.run.state)


def _successor(kernel: Kernel, run: Run | None) -> Run | None:
    """The run itself if it is still going, or else a new one of that ability on that actor."""
    if run is None or run.state or run.owner.id not in kernel.actors:
        return run
    runs = kernel.actors[run.owner.id]._runs
    return next((each for each in runs if each.rule is run.rule), run)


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
    told = [_Told(each, _run_behind(timer)) for records, timer in postings for each in records]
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
            _Told(record, _successor(kernel, run)) for record, run in told if id(record) in undone
        ]
        rollbacks.remember(older, kernel.seconds)
        with kernel.passing_time("resimulate", FOLLOWING_UP):
            kernel.dispatcher.queue(news)
            kernel.dispatcher.match_lasting_cues()
            kernel.dispatcher.deliver(kernel.held_errors)
            if kernel.due_now:
                kernel.run_timers(kernel.now)
