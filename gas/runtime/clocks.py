"""Reading clocks: an actor's own, the world's, and those that the game advances by hand."""

from __future__ import annotations

from fractions import Fraction
from typing import Final, NamedTuple

from gas.runtime.actor import Actor

WORLD: Final = "world"


class Clock(NamedTuple):
    """An actor's clock read `local` at world time `anchor`, and runs at `ticks / per`."""

    anchor: int
    local: int
    ticks: int
    per: int
    own_rate: Fraction  # the share of the rate that the game set, rather than effects


def reading(actor: Actor, clock: str | None) -> int:
    """What a clock shows. None names the actor's own."""
    sim = actor._sim
    if clock is None:
        own = actor._clock
        if own is None:
            return sim.now
        anchor, local, ticks, per, _ = own
        passed = sim.now - anchor
        return local + (passed if ticks == per else passed * ticks // per)
    if clock == WORLD:
        return sim.now
    return (sim._turns if sim.rules.clocks[clock] == WORLD else actor._turns).get(clock, 0)


def world_time(actor: Actor, clock: str | None, due: int) -> int | None:
    """When a clock will show `due`, or None if it is standing still short of that."""
    own = actor._clock
    if clock is None and own is not None:
        anchor, local, ticks, per, _ = own
        if ticks:
            return anchor - (local - due if ticks == per else (local - due) * per // ticks)
    elif clock is None or clock == WORLD:
        return due
    return actor._sim.now if due <= reading(actor, clock) else None
