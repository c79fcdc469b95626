"""Keeping a client's time so far ahead that its requests reach the server before they are due."""

from __future__ import annotations

from collections import deque
from statistics import median_low
from typing import Final

from gas.engine.time.flicks import MILLISECOND, SECOND

_MARGIN: Final = 25 * MILLISECOND
_SLACK: Final = 50 * MILLISECOND  # of extra lead, which is left alone so that the pace is even
_JITTER: Final = 150 * MILLISECOND  # A trip that much slower than usual was a stall.
_FAR: Final = 250 * MILLISECOND
_FIRST_TRIPS: Final = 5


class Pacer:
    """Each ping shows what the server's real clock read when one sent at `clock` arrived.

    The server also says how its world's time follows from that clock.
    """

    def __init__(self) -> None:
        self.clock = 0  # the sum of the client's own steps
        self.time_scale = 1.0
        self._server_clock = self._world_time = 0  # two readings taken together
        self._offsets: deque[int] = deque(maxlen=9)
        self._offset = 0
        self._next_ping: int | None = None  # None while one is on its way

    def ping_is_due(self) -> bool:
        due = self._next_ping is not None and self._next_ping <= self.clock
        if due:
            self._next_ping = None
        return due

    def note_pong(self, sent: int, arrived: int) -> None:
        self._offsets.append(offset := arrived - sent)
        usual = median_low(self._offsets)
        self._offset = max(each for each in self._offsets if each <= usual + _JITTER)
        unsure = len(self._offsets) < _FIRST_TRIPS or abs(offset - usual) > _JITTER
        self._next_ping = self.clock + (0 if unsure else SECOND)

    def note_clock(self, server_clock: int, world_time: int, time_scale: float) -> None:
        self._server_clock, self._world_time = server_clock, world_time
        self.time_scale = float(time_scale)

    def _scaled(self, real_time: int) -> int:
        return round(real_time * self.time_scale)

    @property
    def target(self) -> int:
        """The world's time at which a request made now would best be run."""
        arrival = self.clock + self._offset + _MARGIN
        return max(self._world_time + self._scaled(arrival - self._server_clock), 0)

    def step_from(self, now: int, real_step: int) -> int:
        """The time to show next: a little faster or slower, to come to the target."""
        step, far = self._scaled(real_step), self._scaled(_FAR)
        behind = self.target - (now + step)
        if behind > far:
            return self.target
        if behind > 0:
            return now + step + min(behind, step // 10)
        if behind < -far:
            return now
        return now + step - (step // 10 if behind < -self._scaled(_SLACK) else 0)
