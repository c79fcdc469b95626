"""Changing clocks: an actor's rate, and advancing a hand clock."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache
from heapq import heappop, heappush

from gas import limits
from gas.errors import GasError
from gas.runtime.actor import Actor
from gas.runtime.clocks import Clock, reading
from gas.runtime.flicks import SECOND
from gas.runtime.instance import ACTIVE, CLOCK_FACTORS, Instance, hooked
from gas.runtime.journal import put, put_entry
from gas.runtime.kernel import CROWD, Kernel
from gas.runtime.records import ACTORS, DETAILS, ActorChange, ClockChange
from gas.runtime.values import time_step

_FINEST = 10**6
_KEEPING_WORLD_TIME = Clock(0, 0, 1, 1, Fraction(1))


@lru_cache(maxsize=256)
def ratio(rate: float) -> Fraction:
    """A rate as the simple fraction that it stands for, so that 1/3 is exact."""
    if not 0 <= rate <= limits.CLOCK_RATE:
        raise GasError(f"a rate must be from 0 to {limits.CLOCK_RATE}, not {rate:g}")
    return Fraction(rate).limit_denominator(_FINEST)


def retune(actor: Actor, own_rate: float | None = None) -> None:
    """Work out the actor's rate again, from the game's setting and its active effects."""
    sim, old = actor._sim, actor._clock or _KEEPING_WORLD_TIME
    own = old.own_rate if own_rate is None else ratio(own_rate)
    rate = 1.0 if own is _KEEPING_WORLD_TIME.own_rate else float(own)
    factors = hooked(actor, CLOCK_FACTORS)
    if len(factors) > CROWD:
        sim.spend_on_crowd(len(factors))
    for effect in factors:
        if effect.state == ACTIVE:
            ratio(factor := effect.rule.clock_rate(effect))
            rate *= factor
    ticks, per = ratio(rate).as_integer_ratio()
    if ticks == old.ticks and per == old.per:
        if own is not old.own_rate and own != old.own_rate:
            put(sim.log, actor, "_clock", Clock(old.anchor, old.local, ticks, per, own))
        return
    sim.log.append((actor, "_clock", actor._clock))
    actor._clock = Clock(sim.now, reading(actor, None), ticks, per, own)
    # A timer that would now fire early is put right then, so hit-stop leaves long ones alone.
    for timer in actor._timers() if ticks * old.per > old.ticks * per else ():
        armed_at = timer.due is not None and (timer.pace or _KEEPING_WORLD_TIME)
        if not armed_at or ticks * armed_at.per > armed_at.ticks * per:
            timer.reschedule()
    if actor._heard & ACTORS:
        sim.notices.append(ActorChange(sim.seconds, actor, "clock", ticks / per))


def _step(sim: Kernel, holder: Actor | None, clock: str, goal: int) -> list[Instance]:
    """Move a hand clock towards `goal`, as far as the first timers that are due. Returns those."""
    keeper = holder or sim
    now, actors = keeper._turns.get(clock, 0), [holder] if holder else sim.actors.values()
    dues = [(timer, timer.due_on(clock)) for actor in actors for timer in actor._timers()]
    waiting = [(timer, due) for timer, due in dues if due is not None and due > now]
    stop = min([goal, *(due for _, due in waiting)])
    put_entry(sim.log, keeper, "_turns", clock, stop)
    if (holder._heard if holder else sim.audience.topics) & DETAILS:
        sim.notices.append(ClockChange(sim.seconds, holder, clock, now / SECOND, stop / SECOND))
    return [timer for timer, due in waiting if due == stop]


def step_clock(sim: Kernel, holder: Actor | None, clock: str, goal: int) -> None:
    for timer in _step(sim, holder, clock, goal):
        timer.reschedule()


def advance_by_task(sim: Kernel, holder: Actor | None, clock: str, amount: float) -> None:
    """Timers fire as part of the task's operation, so the next task sees what they did."""
    keeper, left = holder or sim, time_step(amount)
    while left and (holder is None or holder._alive):
        sim.spend(1 if holder else len(sim.actors))
        start = keeper._turns.get(clock, 0)
        timers = _step(sim, holder, clock, start + left)
        stop = keeper._turns[clock]
        left -= stop - start
        _fire_in_order(sim, timers, clock, stop)


def _fire_in_order(sim: Kernel, timers: list[Instance], clock: str, stop: int) -> None:
    """One may be due again at once, as an effect is after its last tick."""
    queue = sorted((timer.next_due()[2], timer.age, timer) for timer in timers)
    while queue:
        phase, age, timer = heappop(queue)
        due = timer.due_on(clock) if timer.state else None
        if due is not None and due <= stop:
            sim.spend(1)
            if timer.next_due()[2] == phase:
                timer.arm(None, None, phase)
                timer.fire()
                sim.react()
            heappush(queue, (timer.next_due()[2] if timer.state else phase, age, timer))


def advance_by_hand(sim: Kernel, holder: Actor | None, clock: str, amount: int) -> None:
    keeper = holder or sim
    goal = keeper._turns.get(clock, 0) + amount
    with sim.passing_time("advance a clock"):
        while keeper._turns.get(clock, 0) < goal:
            sim.operate(step_clock, sim, holder, clock, goal)
            sim.run_timers(sim.now)
