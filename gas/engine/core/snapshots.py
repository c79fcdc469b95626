"""Snapshots: marks in the journal that a world can return to."""

from __future__ import annotations

from collections.abc import Iterable

from gas import limits
from gas.engine.core.active_rule import ActiveRule
from gas.engine.core.history import History, Posting, Version
from gas.engine.core.instance import Instance
from gas.engine.core.kernel import Kernel
from gas.engine.core.phases import FOLLOWING_UP, READY
from gas.engine.time.flicks import SECOND
from gas.engine.time.schedule import Listing
from gas.errors import GasError, shown


class Snapshot:
    """A moment of one world. It can be restored any number of times, and is freed when dropped."""

    __slots__ = ("_kernel", "_history", "_version", "_scalars", "__weakref__")

    _kernel: Kernel
    _history: History
    _version: Version
    _scalars: tuple[int, float, int, Listing | None]

    @property
    def time(self) -> float:
        """What `world.now` was."""
        return self._scalars[0] / SECOND

    def __copy__(self) -> Snapshot:
        return self

    def __deepcopy__(self, memo: object) -> Snapshot:
        return self

    def __repr__(self) -> str:
        return f"<Snapshot at {self.time:g} s>"


def take(kernel: Kernel) -> Snapshot:
    if kernel.busy:
        if kernel.batching:
            raise GasError("cannot take a snapshot inside a batch")
        raise GasError("a host function or task may not take a snapshot")
    snapshot = Snapshot()  # Made bare, since a Python `__init__` is slow to call.
    snapshot._kernel = kernel
    snapshot._history = history = kernel.history
    snapshot._version = history.mark(snapshot, kernel.dispatcher.traced)
    snapshot._scalars = (kernel.now, kernel.carry, kernel.age, kernel.reached)
    return snapshot


def check_restorable(kernel: Kernel, snapshot: Snapshot) -> None:
    if not isinstance(snapshot, Snapshot) or snapshot._kernel is not kernel:
        raise GasError(f"expected a snapshot of this world, got {shown(snapshot)}")
    kernel.require_rest("restore", previews=True)
    if kernel.rollbacks and kernel.rollbacks.withheld is not None:
        raise GasError("cannot restore or resimulate while frames are being resimulated")
    if snapshot._history is not kernel.history:
        raise GasError("a snapshot cannot be carried into a preview, or out of one")


def posted_since(snapshot: Snapshot) -> list[Posting] | None:
    """What listeners have been told since a snapshot, or None if that was too much to keep."""
    parts = [version.posted for version in snapshot._version.path() if version.posted]
    if sum(each.count for each in parts) > limits.RESIMULATED_RECORDS:
        return None
    return [posting for each in parts for posting in each.kept]


def rewind(kernel: Kernel, snapshot: Snapshot) -> Iterable[Instance]:
    """Put the state back. Returns the instances that it touched."""
    try:
        written = kernel.history.return_to(snapshot._version)
        roused = kernel.schedule.roused and (kernel.now, kernel.reached)
        kernel.now, kernel.carry, kernel.age, kernel.reached = snapshot._scalars
        if kernel.reached:  # A listener took it, so ticks that sleep may still be due.
            kernel.due_now = True
        if roused and roused != (kernel.now, kernel.reached):
            kernel.schedule.rouse_again()
        return kernel.rederive(written) if written else ()
    except BaseException:
        kernel.give_up("an interrupt came while it was being restored")
        raise


def restore(kernel: Kernel, snapshot: Snapshot) -> None:
    dispatcher = kernel.dispatcher
    idle = not (kernel.busy or dispatcher.delivering or kernel.rollbacks) and kernel.phase is READY
    if not (idle and type(snapshot) is Snapshot and snapshot._history is kernel.history):
        check_restorable(kernel, snapshot)
        kernel.rollbacks = None
    touched = rewind(kernel, snapshot)
    if dispatcher.traced != snapshot._version.traced:
        dispatcher.rewind_traces(snapshot._version.traced)
    for observer in kernel.observers:
        observer.restored()
    if touched and dispatcher.cues.lasting and not dispatcher.silent:
        _match_cues(kernel, touched)


def _match_cues(kernel: Kernel, touched: Iterable[Instance]) -> None:
    if holders := [each for each in touched if isinstance(each, ActiveRule) and each.rule.cues]:
        with kernel.passing_time("restore", FOLLOWING_UP):
            kernel.dispatcher.cues.reconcile(holders)
