"""Means, percentiles and 95% confidence intervals, kept in bounded memory."""

from __future__ import annotations

import math
from bisect import bisect_right
from itertools import accumulate
from typing import Final

from attrs import frozen

_Z: Final = 1.959963984540054
_FIRST_T: Final = (12.706205, 4.302653, 3.182446, 2.776445)  # by degrees of freedom
_DISTINCT: Final = 1_000  # values kept exactly, and after that, bins


@frozen
class Summary:
    """A metric over `n` runs. The true mean lies from `low` to `high`, with 95% confidence.

    With only one run there is no interval, so those two are None.
    """

    n: int
    mean: float
    low: float | None
    high: float | None
    stdev: float
    min: float
    p5: float
    p25: float
    p50: float
    p75: float
    p95: float
    max: float


@frozen
class Difference:
    """How much a metric changed, over `n` pairs of runs, with its 95% confidence interval."""

    n: int
    mean: float
    low: float | None
    high: float | None

    @property
    def within_noise(self) -> bool:
        """Whether these runs could have come from two versions that do not differ."""
        return self.low is None or self.high is None or self.low <= 0 <= self.high


def student_t(freedom: int) -> float:
    """The 97.5th percentile of Student's t, by the Cornish-Fisher expansion."""
    if freedom <= len(_FIRST_T):
        return _FIRST_T[freedom - 1]
    z = _Z
    terms: tuple[float, ...] = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return z + math.fsum(term / freedom**power for power, term in enumerate(terms, 1))


class Moments:
    """A running mean and variance, by Welford's method."""

    __slots__ = ("n", "mean", "squares")

    def __init__(self) -> None:
        self.n, self.mean, self.squares = 0, 0.0, 0.0

    def add(self, value: float) -> None:
        self.n += 1
        step = value - self.mean
        self.mean += step / self.n
        self.squares += step * (value - self.mean)

    def pad(self, n: int) -> None:
        """Count zeros for the runs, out of `n`, that had no value."""
        if n > self.n:
            self.squares += self.mean * self.mean * self.n * (n - self.n) / n
            self.n, self.mean = n, self.mean * self.n / n

    @property
    def stdev(self) -> float:
        return math.sqrt(self.squares / (self.n - 1)) if self.n > 1 else 0.0

    def interval(self) -> tuple[float, float] | tuple[None, None]:
        if self.n < 2:
            return None, None
        half = student_t(self.n - 1) * self.stdev / math.sqrt(self.n)
        return self.mean - half, self.mean + half

    def difference(self, of_rates: bool) -> Difference:
        """For values that are differences between paired runs."""
        n, mean = self.n, self.mean
        if not of_rates:
            return Difference(n, mean, *self.interval())
        # Agresti and Min's interval, which does not shrink to nothing when the pairs all agree.
        net, split = round(mean * n), round(self.squares + n * mean * mean)
        centre = net / (n + 2)
        half = _Z * math.sqrt(split + 1 - net * centre) / (n + 2)
        return Difference(n, net / n, max(centre - half, -1.0), min(centre + half, 1.0))


class Tally(Moments):
    """Also counts each value. Past `_DISTINCT` of them, it keeps fewer of their leading bits."""

    __slots__ = ("counts", "bits", "least", "most")

    def __init__(self) -> None:
        super().__init__()
        self.counts: dict[float, int] = {}
        self.bits: int | None = None
        self.least, self.most = math.inf, -math.inf

    def add(self, value: float) -> None:
        super().add(value)
        self._count(value, 1)

    def pad(self, n: int) -> None:
        if n > self.n:
            self._count(0.0, n - self.n)
            super().pad(n)

    def _count(self, value: float, times: int) -> None:
        if value < self.least:
            self.least = value
        if value > self.most:
            self.most = value
        if self.bits is not None:
            value = _rounded(value, self.bits)
        self.counts[value] = self.counts.get(value, 0) + times
        while len(self.counts) > _DISTINCT and self.bits != 1:
            self.bits = 24 if self.bits is None else self.bits - 1
            fine, self.counts = self.counts, {}
            for each, count in fine.items():
                each = _rounded(each, self.bits)
                self.counts[each] = self.counts.get(each, 0) + count

    def summary(self, is_rate: bool = False) -> Summary:
        values = sorted(self.counts)
        ends = list(accumulate(self.counts[value] for value in values))

        def percentile(share: float) -> float:
            rank, part = divmod((self.n - 1) * share, 1)
            low, high = (values[bisect_right(ends, rank + more)] for more in (0, part > 0))
            return min(max(low + (high - low) * part, self.least), self.most)

        mean, (low, high) = self.mean, self.interval()
        if is_rate:
            mean = round(mean * self.n) / self.n
            low, high = _wilson(mean, self.n)
        p5, p25, p50, p75, p95 = map(percentile, (0.05, 0.25, 0.5, 0.75, 0.95))
        spread = self.stdev, self.least, p5, p25, p50, p75, p95, self.most
        return Summary(self.n, mean, low, high, *spread)


def _rounded(value: float, bits: int) -> float:
    """The middle of its bin. Whole numbers stay as they are while the bins can tell them apart."""
    fraction, exponent = math.frexp(value)
    if not value or (exponent <= bits and value % 1 == 0):
        return value
    return math.ldexp(math.floor(math.ldexp(fraction, bits)) + 0.5, exponent - bits)


def _wilson(rate: float, n: int) -> tuple[float, float]:
    pull = _Z * _Z / n
    half = math.sqrt(pull * rate * (1 - rate) + pull * pull / 4)
    low, high = ((rate + pull / 2 + sign * half) / (1 + pull) for sign in (-1, 1))
    return (low if rate else 0.0), (high if rate < 1 else 1.0)
