"""A client is sent only the beat of a periodic effect, so that an ordinary tick is no news."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Final

from gas.engine.core.instance import ACTIVE
from gas.engine.core.journal import put
from gas.engine.effects.periodic import PeriodicEffect

_NEVER: Final = 2**100


def _is_on_time(effect: PeriodicEffect, due: int) -> bool:
    """False if its next tick has been put off by more than a period."""
    return due - effect.reading() <= effect.period


def first_beat(effect: PeriodicEffect) -> tuple[int, int]:
    """The `next_tick` and `ticks` that it would have had at the earliest moment on this beat."""
    due, ticks = effect.beat()
    periods = max((due - effect.started - 1) // effect.period, 0) if _is_on_time(effect, due) else 0
    if effect.state != ACTIVE:  # Its ticks are skipped, and not counted.
        return due - periods * effect.period, ticks
    periods = min(periods, ticks)
    return due - periods * effect.period, ticks - periods


def has_only_ticked(effect: PeriodicEffect, old: Mapping[object, int]) -> bool:
    """Whether its `first_beat` is as it was when those two fields had their `old` values."""
    due, ticks = effect.beat()
    was_due = old.get("next_tick", effect.next_tick)
    periods, off_beat = divmod(due - was_due, effect.period)
    counted = ticks - old.get("ticks", effect.ticks)
    if off_beat or counted != (periods if effect.state == ACTIVE else 0):
        return False
    return was_due <= effect.reading() and _is_on_time(effect, due)


def catch_up(effect: PeriodicEffect) -> None:
    """Move on past the ticks that the server has already run."""
    missed, log = (
        effect.reading() - effect.next_tick
    ) // effect.period + 1, effect.owner._kernel.log
    if missed > 0:
        put(log, effect, "next_tick", effect.next_tick + missed * effect.period)
        if effect.state == ACTIVE:
            put(log, effect, "ticks", effect.ticks + missed)
    effect.reschedule()


def stop_ticking(effect: PeriodicEffect) -> None:
    put(effect.owner._kernel.log, effect, "next_tick", _NEVER)
    effect.reschedule()
