"""Snapshots: marks in the journal that a world can return to."""

from __future__ import annotations

from gas.errors import GasError, shown
from gas.runtime.flicks import SECOND
from gas.runtime.holder import Holder
from gas.runtime.journal import Version
from gas.runtime.kernel import Kernel


class Snapshot:
    """A moment of one world. It can be restored any number of times, and is freed when dropped."""

    __slots__ = ("_sim", "_version", "_scalars", "__weakref__")

    _sim: Kernel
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


def take(sim: Kernel) -> Snapshot:
    if sim.busy:
        raise GasError("a host function or task may not take a snapshot")
    snapshot = Snapshot()  # Made bare, since a Python `__init__` is slow to call.
    snapshot._sim = sim
    snapshot._version = sim.history.mark(snapshot, sim.audience.traced)
    snapshot._scalars = (sim.now, sim.carry, sim.age)
    return snapshot


def restore(sim: Kernel, snapshot: Snapshot) -> None:
    if not isinstance(snapshot, Snapshot) or snapshot._sim is not sim:
        raise GasError(f"expected a snapshot of this world, got {shown(snapshot)}")
    sim.require_rest("restore")
    written, traced = sim.history.return_to(snapshot._version)
    sim.now, sim.carry, sim.age = snapshot._scalars
    touched = sim.rederive(written)
    audience = sim.audience
    if audience.traced != traced:
        audience.rewind_traces(traced)
    if audience.cues.lasting:
        holders = [each for each in touched if isinstance(each, Holder) and each.rule.cues]
        with sim.passing_time("restore"):
            audience.cues.reconcile(holders)
