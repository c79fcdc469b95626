"""Integer time. A flick is 1/705,600,000 s, which divides milliseconds and common frame rates."""

from __future__ import annotations

from typing import Final

from gas import limits
from gas.errors import GasError

SECOND: Final = 705_600_000
MILLISECOND: Final = SECOND // 1000
FRAME: Final = SECOND // 60
_FLICKS: Final = float(SECOND)


def to_flicks(seconds: float) -> int:
    """Whole flicks. A positive time never rounds to nothing."""
    if seconds <= limits.SECONDS and seconds >= -limits.SECONDS:
        return (seconds * _FLICKS).__round__() or int(seconds > 0)  # `round` costs twice this.
    raise GasError(f"{seconds} is not a time of at most {limits.SECONDS:g} seconds")
