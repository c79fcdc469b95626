"""The timers of a world, in the order that they are due.

A heap of all a large world's timers would miss the processor's cache at each step down. So once
there are many, only the next few are in the heap, and the rest wait in buckets of about a frame.

A listing counts only while it agrees with its timer's `due`, so cancelling need not find it.
"""

from __future__ import annotations

from collections.abc import Iterator
from heapq import heapify, heappop, heappush
from itertools import chain
from typing import TYPE_CHECKING, Final

if TYPE_CHECKING:
    from gas.runtime.instance import Instance

NEVER: Final = 2**200  # A float would be slower to compare with.

_FEW: Final = 64
_BUCKET_BITS: Final = 24  # 24 ms


class Schedule:
    __slots__ = ("near", "horizon", "_reach", "_buckets", "_keys", "_stale")

    def __init__(self) -> None:
        self.near: list[tuple[int, int, int, Instance]] = []  # a heap: due, phase, age, timer
        self.horizon: int = NEVER  # nothing in the buckets is due before this
        self._reach: int = NEVER  # the heap has what is due before this, and nothing else
        self._buckets: dict[int, list[Instance]] = {}
        self._keys: list[int] = []  # a heap, which may still list buckets that have emptied
        self._stale: dict[int | None, int] = {}  # listings by bucket, and under None in `near`

    def add(self, timer: Instance, due: int) -> None:
        timer.due = due
        if due < self._reach:
            heappush(self.near, (due, timer.phase, timer.age, timer))
            if len(self.near) > _FEW and self._reach == NEVER:
                self._spill()
            return
        key = due >> _BUCKET_BITS
        if key in self._buckets:
            self._buckets[key].append(timer)
            return
        self._buckets[key] = [timer]
        if len(self._keys) > 2 * len(self._buckets) + _FEW:
            self._keys = sorted(self._buckets)
        else:
            heappush(self._keys, key)
        self.horizon = self._keys[0] << _BUCKET_BITS

    def _spill(self) -> None:
        self._sweep_near()
        entries, self._reach = self.near.copy(), 0
        self.near.clear()
        for due, _, _, timer in entries:
            self.add(timer, due)

    def cancel(self, timer: Instance) -> None:
        """Stale listings are swept up once they are half of their list."""
        due, near = timer.due, self.near
        timer.due = None
        if near and near[-1][3] is timer:
            near.pop()
            return
        assert due is not None
        key = due >> _BUCKET_BITS
        place = key if key in self._buckets else None
        self._stale[place] = stale = self._stale.get(place, 0) + 1
        if stale * 2 <= len(self._buckets.get(key, near)):
            return
        del self._stale[place]
        if place is None:
            self._sweep_near()
        elif kept := {entry[3]: None for entry in self._take(key)}:
            self._buckets[key] = list(kept)

    def _sweep_near(self) -> None:
        near = self.near
        near[:] = {each: None for each in near if each[:2] == (each[3].due, each[3].phase)}
        heapify(near)

    def _take(self, key: int) -> list[tuple[int, int, int, Instance]]:
        """Take a bucket out, and give the entries of the timers that are still due in it."""
        start, end = key << _BUCKET_BITS, key + 1 << _BUCKET_BITS
        return [
            (due, timer.phase, timer.age, timer)
            for timer in self._buckets.pop(key, ())
            if (due := timer.due) is not None and start <= due < end
        ]

    def draw_near(self, end: int) -> bool:
        """Fill the empty heap from the earliest bucket. True if it now has a timer due by `end`."""
        keys, near = self._keys, self.near
        while not near and self.horizon <= end:
            key = heappop(keys)
            self._stale.pop(key, None)
            near += self._take(key)
            near.sort()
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
