"""The timers of a world, in the order that they are due.

A heap of all a large world's timers would miss the processor's cache at each step down. So once
there are many, only the next few are kept in order, and the rest wait in buckets of about a frame.

A listing counts only while it agrees with its timer's `due`, so cancelling need not find it.
"""

from __future__ import annotations

from bisect import insort
from collections import deque
from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import chain
from typing import TYPE_CHECKING, Final

from gas.engine.actors.actor import Actor
from gas.engine.time.clocks import world_time
from gas.engine.time.flicks import MILLISECOND

if TYPE_CHECKING:
    from gas.engine.core.instance import Instance

Listing = tuple[int, int, int, "Instance"]
"""A world time, a phase, an age and a timer."""

NEVER: Final = 2**200  # A float would be slower to compare with.

SLEEPERS: Final = "*sleepers"  # a hook key: the alarms of effects that sleep while nobody listens

_FEW: Final = 64
_MOST_DELAYED: Final = 16
_BUCKET_BITS: Final = 24  # 24 ms


class Schedule:
    __slots__ = ("near", "horizon", "roused", "_reach", "_buckets", "_keys", "_most", "_stale")

    def __init__(self) -> None:
        self.near: deque[Listing] = deque()  # in order
        self.horizon: int = NEVER  # nothing in the buckets is due before this
        # Effects that sleep but were armed all the same. That is not journalled, so going back in
        # time must arm them again.
        self.roused: dict[Instance, None] = {}
        self._reach: int = NEVER  # `near` has what is due before this, and nothing else
        self._buckets: dict[int, list[Instance]] = {}
        self._keys: list[int] = []  # a heap, which may still list buckets that have emptied
        self._most = _FEW  # keys, before those of empty buckets are dropped
        self._stale: dict[int | None, int] = {}  # listings by bucket, and under None in `near`

    def clear(self) -> None:
        """Disarm every timer."""
        for timer in self:
            timer.due = None
        self.near.clear()
        self.horizon = self._reach = NEVER
        self._buckets, self._keys, self._stale = {}, [], {}

    def rouse_again(self) -> None:
        roused, self.roused = self.roused, {}
        for effect in roused:
            effect.reschedule()

    def _start_bucket(self, key: int, timer: Instance) -> None:
        self._buckets[key] = [timer]
        heappush(self._keys, key)
        self.horizon = self._keys[0] << _BUCKET_BITS
        if len(self._keys) > self._most:
            self._index()

    def _spill(self) -> None:
        self._sweep_near()
        for due, _, _, timer in self.near:
            self._buckets.setdefault(due >> _BUCKET_BITS, []).append(timer)
        self.near.clear()
        self._reach = 0
        self._index()

    def _index(self) -> None:
        self._buckets = {key: bucket for key, bucket in self._buckets.items() if bucket}
        self._stale = {key: count for key, count in self._stale.items() if key in self._buckets}
        self._keys = sorted(self._buckets)
        self._most = 2 * len(self._keys) + _FEW
        self.horizon = self._keys[0] << _BUCKET_BITS

    def cancel(self, timer: Instance) -> None:
        """Stale listings are swept up once they are half of their list."""
        assert timer.due is not None
        key = timer.due >> _BUCKET_BITS
        timer.due = None
        bucket, near = self._buckets.get(key), self.near
        if bucket is None:
            if near and near[-1][3] is timer:
                near.pop()
                return
        elif bucket and bucket[-1] is timer and key not in self._stale:
            bucket.pop()
            return
        place = None if bucket is None else key
        self._stale[place] = stale = self._stale.get(place, 0) + 1
        if stale * 2 <= (len(near) if bucket is None else len(bucket)):
            return
        del self._stale[place]
        if bucket is None:
            self._sweep_near()
        else:
            armed = {each: each.due for each in bucket if each.due is not None}
            bucket[:] = [each for each, due in armed.items() if due >> _BUCKET_BITS == key]

    def _sweep_near(self) -> None:
        kept = {each: None for each in self.near if each[:2] == (each[3].due, each[3].phase)}
        self.near.clear()
        self.near += kept

    def _take(self, key: int) -> list[Listing]:
        """Take a bucket out, and give the entries of the timers that are still due in it."""
        start, end = key << _BUCKET_BITS, key + 1 << _BUCKET_BITS
        return [
            (due, timer.phase, timer.age, timer)
            for timer in self._buckets.pop(key, ())
            if (due := timer.due) is not None and start <= due < end
        ]

    def draw_near(self, end: int) -> bool:
        """Fill `near` from the earliest bucket. True if it now has a timer due by `end`."""
        keys, near = self._keys, self.near
        while not near and self.horizon <= end:
            key = heappop(keys)
            self._stale.pop(key, None)
            near += sorted(self._take(key))
            self.horizon = keys[0] << _BUCKET_BITS if keys else NEVER
            self._reach = key + 1 << _BUCKET_BITS if keys or len(near) > _FEW else NEVER
        return bool(near) and near[0][0] <= end

    def soonest(self) -> int:
        """A world time before which nothing is due."""
        return self.near[0][0] if self.near else self.horizon

    def __iter__(self) -> Iterator[Instance]:
        """The timers that are armed, in no order."""
        listed = chain((entry[3] for entry in self.near), *self._buckets.values())
        return iter({timer: None for timer in listed if timer.due is not None})


def rouse(actor: Actor) -> None:
    """Someone may now hear of the actor, so its sleeping effects must run their next tick."""
    for alarm in actor._hooks.get(SLEEPERS, ()):
        alarm.reschedule()


def arm(timer: Instance, clock: str | None, due: int | None, phase: int) -> None:
    """Be fired when `clock` (None for the owner's) reads `due`."""
    owner = timer.owner
    kernel = owner._kernel
    schedule = kernel.schedule
    timer.armed_clock = own = owner._clock
    if own is None:
        if clock is not None and due is not None:
            due = world_time(owner, clock, due)
    elif clock is None and own.lag is not None and due is not None:
        due += own.lag
    else:
        if own.delayed is not None:
            own.delayed = [*own.delayed, timer] if len(own.delayed) < _MOST_DELAYED else None
        if due is not None:
            due = world_time(owner, clock, due)
    if timer.due is not None:
        if timer.due == due and timer.phase == phase and due - kernel.now >= MILLISECOND:
            return  # As for most timers after a restore.
        schedule.cancel(timer)
    if due is None:
        return
    if due - kernel.now < MILLISECOND:
        due = kernel.count_short_timer(due)
    timer.due, timer.phase = due, phase
    if due < schedule._reach:
        near, listing = schedule.near, (due, phase, timer.age, timer)
        if near and listing < near[-1]:
            insort(near, listing)
        else:
            near.append(listing)
        # It reaches far ahead in a world that was small, or that has gone back in time.
        if len(near) > _FEW and schedule._reach - kernel.now > 2 << _BUCKET_BITS:
            schedule._spill()
    elif (bucket := schedule._buckets.get(due >> _BUCKET_BITS)) is not None:
        bucket.append(timer)
    else:
        schedule._start_bucket(due >> _BUCKET_BITS, timer)
