"""The timers of a world, in the order that they are due.

A heap of all a large world's timers would miss the processor's cache at each step down. So only
the next few are in a heap, and the rest wait unsorted in buckets of about a frame.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from heapq import heapify, heappop, heappush
from itertools import chain
from typing import TYPE_CHECKING, Final

if TYPE_CHECKING:
    from gas.runtime.instance import Instance

Due = tuple[int, int, int, "Instance"]
"""A world time, a phase, an age, and a timer. It is dead unless it is that timer's `entry`."""

_FEW: Final = 32
_BUCKET_BITS: Final = 24  # 24 ms


def _living(entries: list[Due]) -> list[Due]:
    return [entry for entry in entries if entry[3].entry is entry]


class Schedule:
    __slots__ = ("near", "horizon", "_buckets", "_keys", "_dead")

    def __init__(self) -> None:
        self.near: list[Due] = []  # a heap
        self.horizon: float = math.inf  # nothing in the buckets is due before this
        self._buckets: dict[int, list[Due]] = {}
        self._keys: list[int] = []  # a heap, which may still list buckets that have emptied
        self._dead: dict[int | None, int] = {}  # by bucket, and under None for `near`

    def add(self, entry: Due) -> None:
        if len(self.near) < _FEW:
            heappush(self.near, entry)
            return
        key = entry[0] >> _BUCKET_BITS
        bucket = self._buckets.get(key)
        if bucket is not None:
            bucket.append(entry)
            return
        self._buckets[key] = [entry]
        if len(self._keys) > 2 * len(self._buckets) + _FEW:
            self._keys = sorted(self._buckets)
        else:
            heappush(self._keys, key)
        self.horizon = self._keys[0] << _BUCKET_BITS

    def cancel(self, timer: Instance) -> None:
        """Kill a timer's entry. Dead entries are swept up once they are half of their list."""
        entry, entries = timer.entry, self.near
        timer.entry = None
        if entries and entries[-1] is entry:
            entries.pop()
            return
        assert entry
        key = entry[0] >> _BUCKET_BITS
        place = key if key in self._buckets else None
        entries = self._buckets.get(key, entries)
        self._dead[place] = dead = self._dead.get(place, 0) + 1
        if dead * 2 > len(entries):
            del self._dead[place]
            entries[:] = _living(entries)
            if place is None:
                heapify(entries)
            elif not entries:
                del self._buckets[key]

    def draw_near(self) -> None:
        """Move the earliest bucket into the heap."""
        keys, near = self._keys, self.near
        key = heappop(keys)
        self._dead.pop(key, None)
        for entry in self._buckets.pop(key, ()):
            heappush(near, entry)
        self.horizon = keys[0] << _BUCKET_BITS if keys else math.inf

    def soonest(self) -> float:
        """A world time before which nothing is due."""
        return min(self.near[0][0], self.horizon) if self.near else self.horizon

    def __iter__(self) -> Iterator[Due]:
        """The living entries, in no order."""
        return iter(_living([*self.near, *chain.from_iterable(self._buckets.values())]))
