"""Integer time. A flick is 1/705,600,000 s, which divides milliseconds and common frame rates.

A timer's length is rounded down, and the time that passes is not. So a timer of any length is
over once that much time has passed, and so are eleven timers of 1/11 s after one second.
"""

from __future__ import annotations

import math
from typing import Final

from gas import limits
from gas.errors import GasError

SECOND: Final = 705_600_000
MILLISECOND: Final = SECOND // 1000
FRAME: Final = SECOND // 60

HALF: Final = 0.499
"""Added to round to the nearest flick. Steps such as 1/1024 s end on exactly a half, where the
error of a float would decide which way they go."""

_FLICKS: Final = float(SECOND)
_NOISE: Final = 1e-4  # of a flick: as floats, 0.7 * SECOND is a little short of a whole number


def floor_flicks(flicks: float) -> int:
    """Round down, unless only the error of a float keeps it from being whole."""
    nearest = round(flicks)
    return nearest - (nearest - flicks > _NOISE + abs(flicks) * 1e-15)


def to_flicks(seconds: float) -> int:
    """The length of a timer. A positive one never rounds to nothing."""
    if 1e-6 < seconds < 100.0:  # The usual case, in which the error of a float is under the noise.
        return math.floor(seconds * _FLICKS + _NOISE)
    return floor_flicks(_exact(seconds)) or int(seconds > 0)


def moment(seconds: float) -> int:
    """A reading of the world's clock, as ticks that add up to `seconds` would leave it."""
    return math.floor(_exact(seconds) + HALF)


def at_least(seconds: float) -> int:
    """Time that passes with nothing carried over, as on a hand clock."""
    return -floor_flicks(-_exact(seconds)) or int(seconds > 0)


def _exact(seconds: float) -> float:
    if -limits.SECONDS <= seconds <= limits.SECONDS:
        return seconds * _FLICKS
    raise GasError(f"{seconds} is not a time of at most {limits.SECONDS:g} seconds")
