"""Arithmetic that formulas call. Every number is a float."""

from __future__ import annotations

import math
from collections.abc import Iterable

from gas.errors import GasError


def floor(x: float) -> float:
    """Forgives rounding error, so that `floor(100 * 1.15)` is 115."""
    below = float(math.floor(x))
    return below + 1 if x != below and below + 1 - x <= 1e-9 + abs(x) * 1e-15 else below


def ceil(x: float) -> float:
    return 0.0 - floor(-x)


def round_half_up(x: float, digits: float = 0.0) -> float:
    """Halves go away from zero, as on paper."""
    scale = math.pow(10, floor(digits))
    return math.copysign(floor(abs(x) * scale + 0.5), x) / scale + 0.0


def lesser(a: float, b: float) -> float:
    """As `min` of two numbers, in a third of the time."""
    return b if b < a else a


def greater(a: float, b: float) -> float:
    return b if b > a else a


def clamp(x: float, low: float, high: float) -> float:
    x = high if x > high else x
    return low if x < low else x


def lerp(start: float, end: float, share: float) -> float:
    return start + (end - start) * share


def total(numbers: Iterable[float], start: float = 0.0) -> float:
    """Adds from left to right. Python's own `sum` rounds differently from version 3.12 on."""
    for number in numbers:
        start += number
    return start


def finite(x: float) -> float:
    if x - x:
        raise GasError(f"the result is {x}, not a finite number")
    return x
