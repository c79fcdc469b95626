"""Reading clocks: an actor's own, the world's, and those that the game advances by hand."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING, Final

from gas.engine.actors.actor import Actor

if TYPE_CHECKING:
    from gas.engine.core.instance import Instance

WORLD: Final = "world"


class Clock:
    """An actor's clock read `local` at world time `anchor`, and runs at `ticks / per`.

    It is replaced when its rate changes.
    """

    __slots__ = ("anchor", "local", "ticks", "per", "own_rate", "lag", "delayed")

    def __init__(self, anchor: int, local: int, ticks: int, per: int, own_rate: Fraction) -> None:
        self.anchor = anchor
        self.local = local
        self.ticks = ticks
        self.per = per
        self.own_rate = own_rate  # the share of the rate that the game set, rather than effects
        self.lag = anchor - local if ticks == per else None  # behind the world, if that is steady
        # If it has just slowed from the world's rate: the few timers that were armed since.
        self.delayed: list[Instance] | None = None

    def shown_after(self, passed: int) -> int:
        """How far it moves in that much world time.

        When that is not whole, it shows all that falls due before the next flick. This rounds
        timers down, as `to_flicks` does.
        """
        whole, rest = divmod(passed * self.ticks, self.per)
        return whole + (rest + self.ticks - 1) // self.per if rest else whole

    def time_to_show(self, moved: int) -> int:
        """The least world time in which it moves that far. It must not be standing still."""
        passed, rest = divmod(moved * self.per, self.ticks)
        return passed + 1 if rest and not passed * self.ticks % self.per else passed


def reading(actor: Actor, clock: str | None) -> int:
    """What a clock shows. None names the actor's own."""
    kernel = actor._kernel
    if clock is None:
        own = actor._clock
        if own is None:
            return kernel.now
        if own.lag is not None:
            return kernel.now - own.lag
        return own.local + own.shown_after(kernel.now - own.anchor) if own.ticks else own.local
    if clock == WORLD:
        return kernel.now
    return (kernel._turns if kernel.rules.clocks[clock] == WORLD else actor._turns).get(clock, 0)


def world_time(actor: Actor, clock: str | None, due: int) -> int | None:
    """When a clock will show `due`, or None if it is standing still short of that."""
    own = actor._clock
    if clock is None and own is not None:
        if own.lag is not None:
            return due + own.lag
        if own.ticks:
            return own.anchor + own.time_to_show(due - own.local)
    elif clock is None or clock == WORLD:
        return due
    return actor._kernel.now if due <= reading(actor, clock) else None
