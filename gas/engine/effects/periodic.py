"""Effects that tick."""

from __future__ import annotations

from typing import Final

from gas import limits
from gas.engine.core.fields import Count, Period, Reading, derived, saved, stateful
from gas.engine.core.instance import ACTIVE, EXPIRY, INHIBITED, TICK
from gas.engine.core.journal import put
from gas.engine.effects.active_effect import ActiveEffect
from gas.engine.effects.countdown import Pace
from gas.engine.effects.sleeping import Alarm, TickReads
from gas.engine.listeners.records import EFFECTS
from gas.engine.time.clocks import WORLD, world_time
from gas.engine.time.flicks import to_flicks

_SHORTEST_ASLEEP: Final = 2 * limits.CLOCK_RATE**2  # Shorter periods could share an instant.


@stateful("periodic", abstract=True)
class PeriodicEffect(ActiveEffect):
    """While it sleeps, `next_tick` and `ticks` stand still. `beat` gives their true values."""

    next_tick: Reading = saved(visible_to="everyone")
    period: Period = saved(visible_to="everyone")  # the length of the one in progress
    ticks: Count = saved(0, visible_to="everyone")  # how many it has run
    alarm: Alarm | None = derived(None)  # while it sleeps

    def next_time(self) -> tuple[int | None, int]:
        due = self.beat()[0] if self.alarm else self.next_tick
        expiry = self.stack_ends[0][0] if self.stack_ends else self.ends
        if expiry is None or due <= expiry:
            return due, TICK
        return expiry, TICK if expiry == self.ends and self._owed() else EXPIRY

    def switch(self, on: bool) -> None:
        resuming, rule = on and self.state == INHIBITED, self.rule
        if self.alarm and on != (self.state == ACTIVE):
            self.stir()
        super().switch(on)
        if resuming and self.state == ACTIVE and rule.period_on_resume != "keep":
            self.start_period(self.reading())
            if rule.period_on_resume == "tick":
                self.owner._kernel.woken.append(self.tick_now)

    def restart_timers(self, duration: bool, period: bool) -> None:
        if period:
            self.start_period(self.reading())
        super().restart_timers(duration, period)

    def tick(self, share: float) -> bool:
        """Returns whether it was idle: it wrote nothing but the count of ticks."""
        owner = self.owner
        log = owner._kernel.log
        log.append(counted := (self, "ticks", self.ticks))
        self.ticks += 1
        if owner._subscribed_topics & EFFECTS:
            self.report("ticked")
        self.rule.tick(self, share)
        return log[-1] is counted

    def tick_now(self) -> None:
        if self.state == ACTIVE and not self.owner._kernel.defer(self.tick_now):
            self.tick(1.0)

    def set_next_tick(self, seconds: float) -> None:
        self._catch_up()
        put(self.owner._kernel.log, self, "next_tick", self.reading() + max(to_flicks(seconds), 0))
        self.reschedule()

    def _owed(self) -> float:
        """The share of a tick that has built up by the time it expires."""
        if not self.rule.partial_tick or self.ends is None:
            return 0.0
        return self.built_up(self.ends)

    def built_up(self, until: int) -> float:
        """The share of the period in progress that has passed at this reading."""
        due = self.beat()[0] if self.alarm else self.next_tick
        early = due - until
        noise = self._rounding(due) + 1 if early else 0
        return 1 - early / self.period if self.period - early > noise else 0.0

    def _rounding(self, due: int) -> int:
        """How far the ticks so far may have strayed, as each period is a whole number of flicks."""
        return min((due - self.started) // self.period, self.period // 1000)

    def start_period(self, start: int, period: int = 0) -> None:
        """Without a `period`, its rule's formula is read again."""
        rule = self.rule
        assert rule.period
        if self.alarm:
            self._catch_up()
        log = self.owner._kernel.log
        period = period or rule.fixed_period or rule.period(self)
        if period != self.period:
            put(log, self, "period", period)
        log.append((self, "next_tick", self.next_tick))
        self.next_tick = due = start + period
        late = self.ends is not None and due > self.ends
        if late or self.pace or self.stack_ends or rule.source_clock:
            self.reschedule()
        else:
            self.arm(rule.clock, due, TICK)

    def can_skip(self) -> bool:
        return self.next_time()[1] == TICK or super().can_skip()

    def skip(self) -> None:
        due, phase = self.next_time()
        if due is not None and phase == TICK:
            self.start_period(due, self.period)
        else:
            super().skip()

    def fire(self) -> None:
        """The usual case of `_fire`, written out because ticks are most of a frame's timers."""
        rule, ends, start = self.rule, self.ends, self.next_tick
        due = start + self.period
        if (
            (ends is not None and due > ends)
            or (self.alarm or self.pace or self.stack_ends or rule.rate or rule.source_clock)
            or self.state != ACTIVE
            or self.owner._subscribed_topics & EFFECTS
        ):
            return self._fire()
        log = self.owner._kernel.log
        log.append((self, "next_tick", start))
        log.append(counted := (self, "ticks", self.ticks))
        self.ticks += 1
        rule.tick(self, 1.0)
        if not self.state:
            return
        idle = log[-1] is counted
        if self.ends is ends and self.period == rule.fixed_period:
            self.next_tick = due
            self.arm(rule.clock, due, TICK)
        else:
            self.start_period(start)
        if idle:
            self._try_to_sleep()

    def _fire(self) -> None:
        if self.alarm:
            self._catch_up()
        due, share = self.next_tick, 1.0
        if self.stack_ends or (self.ends is not None and due > self.ends):
            if self.next_time()[1] == EXPIRY:
                super().fire()
                return
            if self.ends is not None and due > self.ends:
                due, share = self.ends, self._owed()
        idle = self.state != ACTIVE or self.tick(share)
        if self.state:
            self.start_period(due)
            if idle and share == 1.0:
                self._try_to_sleep()

    # Sleeping

    def _try_to_sleep(self) -> None:
        """The tick that it has just run wrote nothing."""
        rule, kernel = self.rule, self.owner._kernel
        if kernel.notices or kernel.observers or kernel.woken or kernel.unsettled:
            return
        if rule.clock not in (None, WORLD) or self.period < _SHORTEST_ASLEEP:
            return
        expiry, _ = super().next_time()
        if not kernel.may_sleep or (expiry is not None and expiry < self.next_tick + self.period):
            return
        reads = kernel.rules.tick_reads[rule]
        if reads is None and self.state == INHIBITED and rule.fixed_period:
            reads = TickReads()
        if reads is None:
            return
        put(kernel.log, self, "alarm", alarm := Alarm())
        alarm.watch(self, reads)
        last = None if expiry is None else expiry - (expiry - self.next_tick) % self.period
        self.arm(rule.clock, self._on_clock(last), TICK)

    def beat(self) -> tuple[int, int]:
        """When it next ticks and how often it has ticked, as if it had never slept."""
        due = self.next_tick
        missed = (self.reading() - due) // self.period + 1 if self.alarm else 0
        if missed <= 0:
            return due, self.ticks
        if self.is_yet_to_tick():
            owner, clock = self.owner, self.rule.clock
            last = self._on_clock(due + (missed - 1) * self.period)
            assert last is not None
            on_former_clock = clock is None and owner._clock and last <= owner._clock.local
            if not on_former_clock and world_time(owner, clock, last) == owner._kernel.now:
                missed -= 1
        return due + missed * self.period, self.ticks + (missed if self.state == ACTIVE else 0)

    def is_yet_to_tick(self) -> bool:
        """Whether the turn of a tick that is due at this instant is still to come."""
        kernel = self.owner._kernel
        return bool(kernel.reached and kernel.reached[:3] <= (kernel.now, TICK, self.age))

    def _catch_up(self) -> None:
        """Stop sleeping, if it does. The caller must see to its timer."""
        if self.alarm:
            log, beat = self.owner._kernel.log, self.beat()
            log += (self, "next_tick", self.next_tick), (self, "ticks", self.ticks)
            self.next_tick, self.ticks = beat
            self.alarm.retire()
            put(log, self, "alarm", None)
            self.owner._kernel.schedule.roused.pop(self, None)

    def stir(self) -> None:
        """Stop sleeping, since the next tick may not be idle."""
        if self.alarm:
            self._catch_up()
            self.reschedule()

    def reschedule(self) -> None:
        if self.alarm and self.state:
            self.owner._kernel.schedule.roused[self] = None
        super().reschedule()

    def retire(self) -> None:
        if self.alarm:
            self._catch_up()
        super().retire()

    def assign(self, name: str, value: object) -> None:
        self.stir()
        super().assign(name, value)

    def set_stacks(self, stacks: int) -> None:
        self.stir()
        super().set_stacks(stacks)

    def set_pace(self, pace: Pace) -> None:
        self._catch_up()
        super().set_pace(pace)


@stateful()
class MeteredEffect(PeriodicEffect):
    """`partial_tick = "always"`. What has built up is also paid on inhibition and an early end."""

    def _pay(self) -> bool:
        """Returns whether it paid for a whole period, and that wrote nothing.

        The period restarts first, so a tick that stops its own effect is not paid twice.
        """
        if self.alarm:
            self.stir()
        now = self.reading()
        until = min(now, self.next_tick, now if self.ends is None else self.ends)
        if not (share := self.built_up(until)):
            return False
        self.start_period(until)
        return self.tick(share) and share == 1.0

    def fire(self) -> None:
        due, active = self.next_tick, self.state == ACTIVE
        late = self.ends is not None and due > self.ends
        if active and not (late or self.alarm or self.stack_ends):
            self.start_period(due)  # A whole period has built up.
            idle = self.tick(1.0)
        elif active and self.next_time()[1] == TICK:
            idle = self._pay()
        else:
            return self._fire()
        if idle:
            self._try_to_sleep()

    def switch(self, on: bool) -> None:
        kernel = self.owner._kernel
        if not on and self.state == ACTIVE and not kernel.muted:
            if kernel.defer(self.wake):
                return
            self._pay()
            kernel.woken.append(self.wake)  # The tick may have undone the reason to stop.
        super().switch(on)

    def pay_at_end(self, reason: str) -> None:
        owner = self.owner
        if self.state == ACTIVE and owner._alive and reason != "error" and not owner._kernel.muted:
            self._pay()
