"""Effects that tick."""

from __future__ import annotations

from gas.engine.actors.actor import Actor
from gas.engine.core.fields import Count, Period, Reading, saved, stateful
from gas.engine.core.instance import ACTIVE, EXPIRY, INHIBITED, TICK
from gas.engine.core.journal import put
from gas.engine.effects.active_effect import ActiveEffect
from gas.engine.time.flicks import to_flicks


@stateful("periodic")
class PeriodicEffect(ActiveEffect):
    next_tick: Reading = saved(visible_to="everyone")
    period: Period = saved(visible_to="everyone")  # the length of the one in progress
    ticks: Count = saved(0, visible_to="everyone")  # how many it has run

    def next_time(self) -> tuple[int | None, int]:
        expiry = self.stack_ends[0][0] if self.stack_ends else self.ends
        if expiry is None or self.next_tick <= expiry:
            return self.next_tick, TICK
        return expiry, TICK if expiry == self.ends and self._owed() else EXPIRY

    def switch(self, on: bool) -> None:
        resuming, rule = on and self.state == INHIBITED, self.rule
        super().switch(on)
        if resuming and self.state == ACTIVE and rule.period_on_resume != "keep":
            self.start_period(self.reading())
            if rule.period_on_resume == "tick":
                self.owner._kernel.woken.append(self.tick_now)

    def restart_timers(self, duration: bool, period: bool) -> None:
        if period:
            self.start_period(self.reading())
        super().restart_timers(duration, period)

    def tick(self, share: float) -> None:
        owner = self.owner
        owner._kernel.log.append((self, "ticks", self.ticks))
        self.ticks += 1
        if owner._subscribed_topics:
            self.report("ticked")
        self.rule.tick(self, share)

    def tick_now(self) -> None:
        if self.state == ACTIVE and not self.owner._kernel.defer(self.tick_now):
            self.tick(1.0)

    def set_next_tick(self, seconds: float) -> None:
        put(self.owner._kernel.log, self, "next_tick", self.reading() + max(to_flicks(seconds), 0))
        self.reschedule()

    def _owed(self) -> float:
        """The share of a tick that has built up by the time it expires."""
        if not self.rule.partial_tick or self.ends is None:
            return 0.0
        return self.built_up(self.ends)

    def built_up(self, until: int) -> float:
        """The share of the period in progress that has passed at this reading."""
        early = self.next_tick - until
        noise = self._rounding() + 1 if early else 0
        return 1 - early / self.period if self.period - early > noise else 0.0

    def _rounding(self) -> int:
        """How far the ticks so far may have strayed, as each period is a whole number of flicks."""
        return min((self.next_tick - self.started) // self.period, self.period // 1000)

    def start_period(self, start: int, period: int = 0) -> None:
        """Without a `period`, its rule's formula is read again."""
        rule = self.rule
        assert rule.period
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
        due, share = self.next_tick, 1.0
        if self.stack_ends or (self.ends is not None and due > self.ends):
            if self.next_time()[1] == EXPIRY:
                super().fire()
                return
            if self.ends is not None and due > self.ends:
                due, share = self.ends, self._owed()
        if self.state == ACTIVE:
            self.tick(share)
        if self.state:
            self.start_period(due)


@stateful()
class MeteredEffect(PeriodicEffect):
    """`partial_tick = "always"`. What has built up is also paid on inhibition and an early end."""

    def _pay(self) -> None:
        """The period restarts first, so a tick that stops its own effect is not paid twice."""
        now = self.reading()
        until = min(now, self.next_tick, now if self.ends is None else self.ends)
        if share := self.built_up(until):
            self.start_period(until)
            self.tick(share)

    def fire(self) -> None:
        if self.state == ACTIVE and self.next_time()[1] == TICK:
            self._pay()
        else:
            super().fire()

    def switch(self, on: bool) -> None:
        kernel = self.owner._kernel
        if not on and self.state == ACTIVE and not kernel.muted:
            if kernel.defer(self.wake):
                return
            self._pay()
            kernel.woken.append(self.wake)  # The tick may have undone the reason to stop.
        super().switch(on)

    def end(self, reason: str, by: Actor | None = None) -> None:
        owner = self.owner
        if self.state == ACTIVE and owner._alive and reason != "error" and not owner._kernel.muted:
            self._pay()
        super().end(reason, by)
