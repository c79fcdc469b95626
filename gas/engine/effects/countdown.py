"""The time of a lasting effect: its clock, its rate, its end, and the end of each stack."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Sequence
from fractions import Fraction
from operator import itemgetter
from typing import NamedTuple

from gas.engine.actors.actor import Actor
from gas.engine.core.active_rule import ActiveRule
from gas.engine.core.fields import Count, Length, Period, Reading, Stacks, saved, stateful
from gas.engine.core.instance import EXPIRY
from gas.engine.core.journal import put
from gas.engine.effects.rules import EffectRule
from gas.engine.listeners.records import EFFECTS, UPTIMES, EffectChange, EffectKind
from gas.engine.time.clock_rates import ratio
from gas.engine.time.clocks import WORLD, Clock, reading
from gas.engine.time.flicks import SECOND, to_flicks

_ONE = Fraction(1)


class Pace(NamedTuple):
    """An effect's own time read `local` when its clock read `anchor`, and runs at `ticks / per`."""

    anchor: Reading
    local: Reading
    ticks: Count = 1
    per: Period = 1

    def _clock(self) -> Clock:
        return Clock(*self, _ONE)

    def reading(self, now: int) -> int:
        """The effect's time when its clock reads `now`."""
        return self.local + self._clock().shown_after(now - self.anchor)

    def when(self, due: int) -> int | None:
        """What the clock will read when the effect's time reaches `due`. None while paused."""
        if self.ticks:
            return self.anchor + self._clock().time_to_show(due - self.local)
        return self.anchor if due <= self.local else None


@stateful(abstract=True)
class Countdown(ActiveRule):
    """The timing half of `ActiveEffect`. Its times are values of `reading()`."""

    rule: EffectRule
    started: Reading = saved(visible_to="everyone")
    ends: Reading | None = saved(None, visible_to="everyone")  # None if infinite, or in an aura
    duration: Length | None = saved(None, visible_to="everyone")  # of the current countdown
    pace: Pace | None = saved(None, visible_to="everyone")  # None while it keeps its clock's time
    # With `expire = "each"`: when stacks end, soonest first, and how many end then.
    stack_ends: tuple[tuple[Reading, Stacks], ...] = saved((), visible_to="everyone")

    def clock_reading(self) -> int:
        if self.rule.source_clock is None:
            return reading(self.owner, self.rule.clock)
        return reading(self.source, self.rule.source_clock)

    def reading(self) -> int:
        """Its own time, which follows its clock at its `rate`."""
        if self.pace is None and self.rule.source_clock is None:
            return reading(self.owner, self.rule.clock)
        now = self.clock_reading()
        return now if self.pace is None else self.pace.reading(now)

    def seconds_until(self, due: int) -> float:
        return max(due - self.reading(), 0) / SECOND

    def remaining(self) -> float:
        return math.inf if self.ends is None else self.seconds_until(self.ends)

    def elapsed(self) -> float:
        return (self.reading() - self.started) / SECOND

    def length(self) -> float:
        return math.inf if self.duration is None else self.duration / SECOND

    def rate(self) -> float:
        return 1.0 if self.pace is None else self.pace.ticks / self.pace.per

    def next_time(self) -> tuple[int | None, int]:
        """When it next expires or ticks, by its own time, and in which phase."""
        return self.stack_ends[0][0] if self.stack_ends else self.ends, EXPIRY

    def _on_clock(self, due: int | None) -> int | None:
        """What its clock will read when its own time reaches `due`."""
        return due if due is None or self.pace is None else self.pace.when(due)

    def next_due(self) -> tuple[str | None, int | None, int]:
        due, phase = self.next_time()
        if self.pace is not None:
            due = self._on_clock(due)
        if self.rule.source_clock is None:
            return self.rule.clock, due, phase
        # A hand clock has no world time until it gets there.
        reached = due is not None and due <= self.clock_reading()
        return WORLD, self.owner._kernel.now if reached else None, phase

    def due_on(self, clock: str, holder: Actor | None) -> int | None:
        rule = self.rule
        if rule.source_clock is None:
            runs_on_it = rule.clock == clock and holder in (None, self.owner)
        else:
            runs_on_it = rule.source_clock == clock and holder is self.source
        return self._on_clock(self.next_time()[0]) if runs_on_it else None

    def count_down(self, duration: int, start: int | None = None) -> None:
        log = self.owner._kernel.log
        start = self.reading() if start is None else start
        log += (self, "ends", self.ends), (self, "duration", self.duration)
        self.ends, self.duration = start + duration, duration
        self.reschedule()

    def set_rate(self, rate: float) -> bool:
        """Returns whether that is a change."""
        speed = ratio(rate).as_integer_ratio()
        if speed == ((1, 1) if self.pace is None else self.pace[2:]):
            return False
        self.set_pace(Pace(self.clock_reading(), self.reading(), *speed))
        return True

    def set_pace(self, pace: Pace) -> None:
        put(self.owner._kernel.log, self, "pace", pace)
        self.reschedule()

    def set_source(self, source: Actor) -> None:
        """On a source's clock, the time that is left carries over to the new source's."""
        log = self.owner._kernel.log
        if self.rule.source_clock is None:
            put(log, self, "source", source)
            return
        before, local = self.clock_reading(), self.reading()
        put(log, self, "source", source)
        now, pace = self.clock_reading(), self.pace or Pace(0, 0)
        put(log, self, "pace", pace._replace(anchor=now, local=local))
        put(log, self, "ready", {key: due + now - before for key, due in self.ready.items()})

    def set_stack_ends(self, timers: Sequence[tuple[int, int]], most: int) -> None:
        """Keep the `most` stacks that end last. The effect lasts as long as they do.

        All but the last of `timers` are in order already.
        """
        *kept, (due, count) = timers
        place = bisect_left(kept, (due,))
        if place < len(kept) and kept[place][0] == due:
            count += kept.pop(place)[1]
        kept.insert(place, (due, count))
        first, surplus = 0, sum(map(itemgetter(1), kept)) - most
        while surplus >= kept[first][1]:
            first, surplus = first + 1, surplus - kept[first][1]
        kept[first] = kept[first][0], kept[first][1] - max(surplus, 0)
        log = self.owner._kernel.log
        put(log, self, "stack_ends", tuple(kept[first:]))
        put(log, self, "ends", self.stack_ends[-1][0])
        self.reschedule()

    # Expiry

    def fire(self) -> None:
        if self.stacks == 1 or not self._some_stacks_stay():
            self.end("expired")
        else:
            self._expire_stacks(None if self.stack_ends else self._full_duration())

    def _some_stacks_stay(self) -> bool:
        """Whether it outlasts the expiry that is due next."""
        stacking = self.rule.stacking
        one_by_one = stacking is not None and stacking.expire == "one" and self.stacks > 1
        return one_by_one or len(self.stack_ends) > 1

    def _expire_stacks(self, next_duration: int | None) -> None:
        if self.stack_ends:
            self.drop_stacks(self.stack_ends[0][1], "expired")
        else:
            self.count_down(next_duration or 0, self.ends)
            self.drop_stacks(1, "expired")

    def can_skip(self) -> bool:
        return self._some_stacks_stay()

    def skip(self) -> None:
        self._expire_stacks(self.duration)

    def _full_duration(self) -> int:
        assert self.rule.duration
        return max(to_flicks(self.rule.duration(self)), 0)

    def retime(self, remaining: float) -> None:
        """Set the time left. Stacks with their own timers all move by the same amount."""
        if not self.state or self.ends is None or self.duration is None:
            return
        left, length, ends = max(to_flicks(remaining), 0), self.duration, self.ends
        self.count_down(left)
        self.duration = max(length, left)
        if self.stack_ends:
            moved = [(due + self.ends - ends, count) for due, count in self.stack_ends]
            self.set_stack_ends(moved, self.stacks)
        self.report("retimed")

    def restart_timers(self, duration: bool, period: bool) -> None:
        """Start the countdown or the period that a patch has given it."""
        if duration:
            put(self.owner._kernel.log, self, "stack_ends", ())
            self.count_down(self._full_duration())
            self.time_each_stack()

    def time_each_stack(self) -> None:
        """Give it a timer for each stack if its rule wants that, or else none."""
        stacking = self.rule.stacking
        if stacking and stacking.expire == "each" and self.ends is not None:
            self.set_stack_ends(self.stack_ends or [(self.ends, self.stacks)], self.stacks)
        elif self.stack_ends:
            put(self.owner._kernel.log, self, "stack_ends", ())
            self.reschedule()

    def drop_stacks(self, count: int, reason: str) -> None:
        raise NotImplementedError

    def report(self, kind: EffectKind, reason: str | None = None) -> None:
        if self.owner._subscribed_topics & (EFFECTS | UPTIMES):
            self.owner._kernel.notices.append(self.record(kind, reason))

    def record(self, kind: EffectKind, reason: str | None = None) -> EffectChange:
        left, length = self.remaining() if self.state else 0.0, self.length()
        about = (self.rule.name, self.source, self.id, self.stacks, left, length, reason)
        return EffectChange(self.owner._kernel.seconds, self.owner, kind, *about)
