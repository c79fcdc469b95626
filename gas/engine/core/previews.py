"""Previews: calls and ticks that are taken back, and that nobody hears of."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final, Literal

from gas.engine.actors.actor import Actor
from gas.engine.core import snapshots
from gas.engine.core.dice import Dice, check_whole_range
from gas.engine.core.held_errors import HeldErrors
from gas.engine.core.history import History
from gas.engine.core.kernel import Kernel
from gas.engine.core.phases import READY
from gas.engine.listeners.trace import Trace
from gas.errors import GasError, shown

Rolls = Literal["min", "max", "mean"] | None

_RECORDS: Final = 100_000
# The kernel's fields that describe what is in progress around a preview.
_SET_ASIDE: Final = (
    *("log", "history", "observers", "dice", "held_errors", "previewing", "unsettled", "notices"),
    *("phase", "busy", "batching", "firing", "due_now", "rollbacks"),
    *("frame", "frame_steps", "short_timers", "short_timers_since"),
)


class FixedDice(Dice):
    """Dice that draw nothing. With no `rolls` they give the middle result, rounded up.

    What is certain or impossible stays so.
    """

    def __init__(self, rolls: Rolls = None) -> None:
        if rolls not in (None, "min", "max", "mean"):
            raise GasError(f"rolls must be 'min', 'max', 'mean' or None, not {shown(rolls)}")
        self._rolls = rolls

    def _between(self, low: float, high: float) -> float:
        return low if self._rolls == "min" else high if self._rolls == "max" else (low + high) / 2

    def _whole_between(self, low: float, high: float) -> float:
        result = self._between(low, high)
        return result if self._rolls else float(math.ceil(result))

    def draw(self, actor: Actor) -> int:
        return min(int(self._between(0, 2**64)), 2**64 - 1)

    def chance(self, actor: Actor, probability: float) -> bool:
        return probability >= 1 or probability > self._between(1, 0)

    def rand_int(self, actor: Actor, low: float, high: float) -> float:
        check_whole_range(low, high)
        return self._whole_between(low, high)

    def rand(self, actor: Actor, low: float, high: float) -> float:
        return self._between(min(low, high), max(low, high))

    def roll(self, actor: Actor, dice: tuple[tuple[int, int], ...], bonus: float) -> float:
        low = sum(min(count, count * sides) for count, sides in dice)
        high = sum(max(count, count * sides) for count, sides in dice)
        return bonus + self._whole_between(low, high)


@contextmanager
def preview(kernel: Kernel, dice: Dice) -> Iterator[Trace]:
    """Inside, the world is at rest and has a history of its own, whatever is going on outside."""
    if kernel.busy and not kernel.batching:
        raise GasError("a host function or task may not preview")
    outside = [getattr(kernel, name) for name in _SET_ASIDE]
    dispatcher = kernel.dispatcher
    handlers = dispatcher.cues.lasting.added
    try:
        kernel.log, kernel.history, kernel.held_errors = [], History(), HeldErrors()
        kernel.observers, kernel.dice, kernel.previewing = (), dice, True
        kernel.unsettled, kernel.notices = kernel.unsettled.copy(), []
        kernel.phase, kernel.firing, kernel.rollbacks = READY, None, None
        kernel.busy = kernel.batching = kernel.due_now = False
        start = snapshots.take(kernel)
        with dispatcher.diverted(_RECORDS) as trace:
            try:
                yield trace
            finally:
                snapshots.rewind(kernel, start)
    finally:
        for name, value in zip(_SET_ASIDE, outside, strict=True):
            setattr(kernel, name, value)
        kernel.busy |= bool(kernel.damage)
        if dispatcher.cues.lasting.added != handlers:
            dispatcher.match_lasting_cues()
