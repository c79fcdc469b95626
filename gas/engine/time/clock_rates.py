"""Changing clocks: an actor's rate, and advancing a hand clock."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from heapq import heappop, heappush

from gas import limits
from gas.engine.actors.actor import Actor
from gas.engine.core.budgets import CROWD
from gas.engine.core.helpers import helper
from gas.engine.core.instance import ACTIVE, CLOCK_FACTORS, FOLLOWERS, TICK, Instance, hooked
from gas.engine.core.journal import put, put_entry
from gas.engine.core.kernel import Kernel
from gas.engine.core.operations import Arg, operation, optional
from gas.engine.core.values import time_step
from gas.engine.listeners.records import ACTORS, DETAILS, ActorChange, ClockChange
from gas.engine.time.clocks import Clock, reading
from gas.engine.time.flicks import SECOND
from gas.engine.time.schedule import SLEEPERS
from gas.errors import GasError

_FINEST = 10**6
_FULL_RATE = Fraction(1)
_KEEPING_WORLD_TIME = Clock(0, 0, 1, 1, _FULL_RATE)


@lru_cache(maxsize=256)
def ratio(rate: float) -> Fraction:
    """A rate as the simple fraction that it stands for, so that 1/3 is exact."""
    if not 0 <= rate <= limits.CLOCK_RATE:
        raise GasError(f"a rate must be from 0 to {limits.CLOCK_RATE}, not {rate:g}")
    return Fraction(rate).limit_denominator(_FINEST)


@lru_cache(maxsize=256)
def _ticks_per(rate: float) -> tuple[int, int]:
    return ratio(rate).as_integer_ratio()


@operation("set_clock_rate", actor=Arg.LIVING, rate=Arg.NUMBER)
def retune(actor: Actor, own_rate: float | None = None) -> None:
    """Work out the actor's rate again, from the game's setting and its active effects."""
    kernel, old = actor._kernel, actor._clock or _KEEPING_WORLD_TIME
    own = old.own_rate if own_rate is None else ratio(own_rate)
    rate = 1.0 if own is _FULL_RATE else float(own)
    if actor._hooks.get(CLOCK_FACTORS):
        rate = _with_effects(actor, rate)
    ticks, per = _ticks_per(rate)
    if ticks == old.ticks and per == old.per:
        if own is not old.own_rate and own != old.own_rate:
            put(kernel.log, actor, "_clock", Clock(old.anchor, old.local, ticks, per, own))
        return
    if kernel.reached and kernel.reached[1] <= TICK:
        for alarm in hooked(actor, SLEEPERS):
            alarm.wake_if_due()
    kernel.log.append((actor, "_clock", actor._clock))
    actor._clock = new = Clock(kernel.now, reading(actor, None), ticks, per, own)
    delayed, old.delayed = old.delayed, None  # Its timers refer to it, which would make a cycle.
    # A timer that would now fire early is put right then, so hit-stop leaves long ones alone.
    if ticks * old.per > old.ticks * per:
        _hasten(_waking_timers(actor) if delayed is None or ticks > per else delayed, new)
    elif old.lag is not None:
        new.delayed = []
    if actor._subscribed_topics & ACTORS:
        kernel.notices.append(ActorChange(kernel.seconds, actor, "clock", ticks / per))


def _with_effects(actor: Actor, rate: float) -> float:
    factors = hooked(actor, CLOCK_FACTORS)
    if len(factors) > CROWD:
        actor._kernel.spend_on_crowd(len(factors))
    for effect in factors:
        if effect.state == ACTIVE:
            ratio(factor := effect.rule.clock_rate(effect))
            rate *= factor
    return rate


def _waking_timers(actor: Actor) -> list[Instance]:
    asleep = {alarm.effect for alarm in hooked(actor, SLEEPERS) if alarm.needs_no_timer()}
    return [timer for timer in actor._timers() if timer not in asleep]


def _hasten(timers: Iterable[Instance], clock: Clock) -> None:
    """Arm again those that would now fire late."""
    for timer in timers:
        if timer.due is None:
            if timer.state:
                timer.reschedule()
        else:
            armed_at = timer.armed_clock or _KEEPING_WORLD_TIME
            if clock.ticks * armed_at.per > armed_at.ticks * clock.per:
                timer.reschedule()


def _step(kernel: Kernel, holder: Actor | None, clock: str, goal: int) -> list[Instance]:
    """Move a hand clock towards `goal`, as far as the first timers that are due. Returns those."""
    keeper = holder or kernel
    now, actors = keeper._turns.get(clock, 0), [holder] if holder else kernel.actors.values()
    timers = [timer for actor in actors for timer in actor._timers()]
    if holder:
        timers += [each for each in hooked(holder, FOLLOWERS) if each.owner is not holder]
    dues = [(timer, timer.due_on(clock, holder)) for timer in timers]
    waiting = [(timer, due) for timer, due in dues if due is not None and due > now]
    stop = min([goal, *(due for _, due in waiting)])
    put_entry(kernel.log, keeper, "_turns", clock, stop)
    if (holder._subscribed_topics if holder else kernel.dispatcher.topics) & DETAILS:
        kernel.notices.append(
            ClockChange(kernel.seconds, holder, clock, now / SECOND, stop / SECOND)
        )
    return [timer for timer, due in waiting if due == stop]


@operation(
    "step_clock",
    kernel=Arg.KERNEL,
    actor=optional(Arg.LIVING),
    clock=Arg.CLOCK,
    towards=Arg.READING,
)
def step_clock(kernel: Kernel, holder: Actor | None, clock: str, goal: int) -> int:
    """Returns how far it is from `goal`."""
    for timer in _step(kernel, holder, clock, goal):
        timer.reschedule()
    return goal - (holder or kernel)._turns[clock]


@helper
def advance_by_task(kernel: Kernel, holder: Actor | None, clock: str, amount: float) -> None:
    """Timers fire as part of the task's operation, so the next task sees what they did."""
    keeper, left = holder or kernel, time_step(amount)
    while left and (holder is None or holder._alive):
        kernel.spend(1 if holder else len(kernel.actors))
        start = keeper._turns.get(clock, 0)
        timers = _step(kernel, holder, clock, start + left)
        stop = keeper._turns[clock]
        left -= stop - start
        _fire_in_order(kernel, timers, holder, clock, stop)


def _fire_in_order(
    kernel: Kernel, timers: list[Instance], holder: Actor | None, clock: str, stop: int
) -> None:
    """One may be due again at once, as an effect is after its last tick."""
    queue = sorted((timer.next_due()[2], timer.age, timer) for timer in timers)
    while queue:
        phase, age, timer = heappop(queue)
        due = timer.due_on(clock, holder) if timer.state else None
        if due is not None and due <= stop:
            kernel.spend(1)
            if timer.next_due()[2] == phase:
                timer.arm(None, None, phase)
                timer.fire()
                kernel.react()
            heappush(queue, (timer.next_due()[2] if timer.state else phase, age, timer))


def advance_by_hand(kernel: Kernel, holder: Actor | None, clock: str, amount: int) -> None:
    """An `advance` task that runs on the way adds to `amount`, rather than using it up."""
    with kernel.passing_time("advance a clock"):
        while amount > 0:
            goal = (holder or kernel)._turns.get(clock, 0) + amount
            amount = kernel.operate(step_clock, kernel, holder, clock, goal)
            kernel.run_timers(kernel.now)
