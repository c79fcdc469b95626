"""Previews: calls and ticks that are taken back, and that nobody hears of."""

from __future__ import annotations

import math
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


class Preview:
    """Inside it, the world is at rest and has a history of its own, whatever goes on outside."""

    __slots__ = ("_kernel", "_dice", "_start", "_trace", "_outside", "_handlers")

    def __init__(self, kernel: Kernel, dice: Dice) -> None:
        self._kernel, self._dice = kernel, dice

    def __enter__(self) -> Trace:
        k = self._kernel
        if k.busy and not k.batching:
            raise GasError(k.damage or "a host function or task may not preview")
        self._outside = (
            (k.log, k.history, k.held_errors, k.unsettled, k.notices),
            (k.observers, k.dice, k.previewing, k.rollbacks),
            (k.phase, k.firing, k.busy, k.batching, k.due_now),
            (k.frame, k.frame_steps, k.short_timers, k.short_timers_since),
        )
        try:
            k.log, k.history, k.held_errors = [], History(), HeldErrors()
            k.unsettled, k.notices = k.unsettled.copy(), []
            k.observers, k.dice, k.previewing, k.rollbacks = (), self._dice, True, None
            k.phase, k.firing, k.busy, k.batching, k.due_now = READY, None, False, False, False
            self._handlers = k.dispatcher.cues.lasting.added
            self._start = snapshots.take(k)
            self._trace = k.dispatcher.divert(_RECORDS)
        except BaseException:
            k.give_up("an interrupt came while a preview was starting")
            raise
        return self._trace

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        k = self._kernel
        try:
            snapshots.rewind(k, self._start)
        finally:
            (
                (k.log, k.history, k.held_errors, k.unsettled, k.notices),
                (k.observers, k.dice, k.previewing, k.rollbacks),
                (k.phase, k.firing, k.busy, k.batching, k.due_now),
                (k.frame, k.frame_steps, k.short_timers, k.short_timers_since),
            ) = self._outside
            k.busy |= bool(k.damage)
            k.dispatcher.end_diversion(self._trace)
        k.dispatcher.catch_up_handlers(self._handlers)
