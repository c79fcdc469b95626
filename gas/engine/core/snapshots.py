"""Snapshots: marks in the journal that a world can return to."""

from __future__ import annotations

from gas.engine.core.active_rule import ActiveRule
from gas.engine.core.journal import Version
from gas.engine.core.kernel import Kernel
from gas.engine.time.flicks import SECOND
from gas.errors import GasError, shown


class Snapshot:
    """A moment of one world. It can be restored any number of times, and is freed when dropped."""

    __slots__ = ("_kernel", "_version", "_scalars", "__weakref__")

    _kernel: Kernel
    _version: Version
    _scalars: tuple[int, float, int]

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
        raise GasError("a host function or task may not take a snapshot")
    snapshot = Snapshot()  # Made bare, since a Python `__init__` is slow to call.
    snapshot._kernel = kernel
    snapshot._version = kernel.history.mark(snapshot, kernel.dispatcher.traced)
    snapshot._scalars = (kernel.now, kernel.carry, kernel.age)
    return snapshot


def restore(kernel: Kernel, snapshot: Snapshot) -> None:
    if not isinstance(snapshot, Snapshot) or snapshot._kernel is not kernel:
        raise GasError(f"expected a snapshot of this world, got {shown(snapshot)}")
    kernel.require_rest("restore")
    written, traced = kernel.history.return_to(snapshot._version)
    kernel.now, kernel.carry, kernel.age = snapshot._scalars
    touched = kernel.rederive(written)
    dispatcher = kernel.dispatcher
    if dispatcher.traced != traced:
        dispatcher.rewind_traces(traced)
    if dispatcher.cues.lasting:
        holders = [each for each in touched if isinstance(each, ActiveRule) and each.rule.cues]
        with kernel.passing_time("restore"):
            dispatcher.cues.reconcile(holders)
