"""Listening in on a world: its operations, its records and its host functions."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from gas.engine.core.instance import Instance
from gas.engine.core.kernel import Kernel
from gas.engine.listeners.records import Record

T = TypeVar("T")

SILENT_TIMERS = 5_000
"""A recording notes the time after this many timers with no entry, which bounds playback's work."""


class Tap:
    """While attached it swaps the kernel's class, so that other worlds pay nothing for it."""

    def __init__(self, kernel: Kernel, host: dict[str, Callable[..., Any]]) -> None:
        self.kernel = kernel
        self.probing = False  # a question from outside, which changes nothing
        self.silent_timers = 0
        kernel.tape, kernel.host, kernel.__class__ = self, host, _TappedKernel
        self._trace = kernel.dispatcher.trace(0)
        self._trace._records = _Sink(self.saw)

    def detach(self) -> None:
        kernel = self.kernel
        self._trace.stop()
        kernel.tape, kernel.host, kernel.__class__ = None, dict(kernel.host), Kernel

    def aside(self, method: Callable[..., T], *arguments: Any) -> T:
        """Use a method of `Kernel` for a question, which is no part of the fight."""
        was_probing, self.probing = self.probing, self.probing or not self.kernel.busy
        try:
            return method(self.kernel, *arguments)
        finally:
            self.probing = was_probing

    def call(self, action: Callable[..., object], arguments: tuple[Any, ...]) -> None:
        """An operation from outside is about to start."""

    def ticking(self) -> None:
        """Time is about to pass."""

    def timer(self) -> None:
        """A timer is about to fire."""

    def finished(self) -> None:
        """An operation has settled, or has been undone."""

    def saw(self, records: Iterable[Record]) -> None:
        """The records of one operation, before any listener has heard them."""


class _Sink(deque[Record]):
    def __init__(self, take: Callable[[Iterable[Record]], None]) -> None:
        self._take = take

    def extend(self, records: Iterable[Record], /) -> None:
        self._take(records)


class _TappedKernel(Kernel):
    __slots__ = ()

    def operate(self, action: Callable[..., T], *arguments: Any) -> T:
        if self.busy:
            return Kernel.operate(self, action, *arguments)
        tap: Tap = self.tape
        if isinstance(getattr(action, "__self__", None), Instance | Kernel):  # It fires or fails.
            tap.silent_timers += 1
            tap.timer()
        else:
            tap.call(action, arguments)
        try:
            return Kernel.operate(self, action, *arguments)
        finally:
            tap.finished()

    def advance(self, end: int, carry: float) -> None:
        self.tape.ticking()
        Kernel.advance(self, end, carry)

    def probe(self, action: Callable[..., T], *arguments: Any) -> T:
        tap: Tap = self.tape
        return tap.aside(Kernel.probe, action, *arguments)
