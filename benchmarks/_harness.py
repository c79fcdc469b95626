"""Timing on a noisy machine, and printing the figures beside their targets."""

from __future__ import annotations

import gc
import importlib
import math
import time
import timeit
import tracemalloc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Protocol, TypeVar

from attrs import frozen

T = TypeVar("T")
FRAME = 1 / 60
_COLUMNS = "{:<62} {:>10} {:>10} {:>8}  {:<18} {}"


class Work:
    """A statement to time, and the names that it uses: `Work("a['Health']", a=actor)`.

    It is source text because a call around it would cost as much as the cheapest things measured.
    """

    def __init__(self, statement: str, /, **names: Any) -> None:
        self._statement, self._names = statement, names
        self._copies = self._loops = 1
        self._timer = self._compile()

    def _compile(self) -> timeit.Timer:
        # The names become locals. timeit turns the collector off, which a game cannot count on.
        setup = ["import gc; gc.enable()", *(f"{each} = names[{each!r}]" for each in self._names)]
        body = "\n".join([self._statement] * self._copies)
        return timeit.Timer(body, "\n".join(setup), time.process_time, {"names": self._names})

    def once(self) -> float:
        return self._timer.timeit(self._loops) / (self._loops * self._copies)

    def calibrate(self, seconds: float) -> float:
        while (each := self.once()) * self._loops * self._copies < seconds / 8:
            self._loops *= 4
        if each < 1e-6 and self._copies == 1:
            self._copies = 20  # Unrolled, so that the loop's own cost does not blur a ratio.
            self._timer = self._compile()
        self._loops = max(1, round(seconds / each / self._copies))
        return each


class Staged:
    """Work that needs setting up each time. Only `action`, which does `count` units, is timed."""

    def __init__(
        self, prepare: Callable[[], object], action: Callable[[], object], count: int = 1
    ) -> None:
        self._prepare, self._action, self._count = prepare, action, count
        self._loops = 1

    @classmethod
    def repeating(cls, step: Callable[[], object], times: int) -> Staged:
        """The mean of so many steps in a row, for steps that differ in cost."""
        return cls(tuple, lambda: [step() for _ in range(times)], times)

    def once(self) -> float:
        total = 0.0
        for _ in range(self._loops):
            self._prepare()
            total += cpu_time(self._action) - cpu_time(tuple)  # Less the clock's own cost.
        return total / (self._loops * self._count)

    def calibrate(self, seconds: float) -> float:
        started = time.process_time()
        each = self.once()
        self._loops = max(1, round(seconds * self._loops / (time.process_time() - started)))
        return each


class Timed(Protocol):
    def once(self) -> float:
        """Seconds for one unit of work, averaged over one round."""

    def calibrate(self, seconds: float) -> float:
        """Size a round to take about this long, and return a first `once`."""


@frozen
class Target:
    """A bound on a row's ratio, or on its figure if it has no ratio."""

    text: str
    holds: Callable[[float], bool]


def at_least(ratio: float) -> Target:
    return Target(f"at least {ratio:g}x", lambda value: value >= ratio)


def at_most(ratio: float) -> Target:
    return Target(f"at most {ratio:g}x", lambda value: value <= ratio)


def under(limit: float, unit: Callable[[float], str] | None = None) -> Target:
    return Target(f"under {(unit or duration)(limit)}", lambda value: value < limit)


def duration(seconds: float) -> str:
    return _scaled(seconds * 1e9, ("ns", "µs", "ms", "s"))


def memory(count: float) -> str:
    return _scaled(count, ("B", "kB", "MB", "GB"))


def _scaled(value: float, units: Sequence[str]) -> str:
    if abs(value) >= 999.5 and len(units) > 1:
        return _scaled(value / 1000, units[1:])
    return f"{value:.3g} {units[0]}"


class Bench:
    """What a group measures and reports with."""

    def __init__(self, quick: bool, rows: str) -> None:
        self.quick, self._rows = quick, rows

    def wants(self, label: str) -> bool:
        return self._rows.lower() in label.lower()

    def size(self, full: T, quick: T) -> T:
        return quick if self.quick else full

    def race(self, *works: Timed, rounds: int = 15, seconds: float = 0.02) -> list[float]:
        """Each work's best time. They take turns, so that a slow spell falls on all alike."""
        for work in works if rounds > 2 else ():
            work.once()  # A first call may generate code, and would make the rounds too short.
        rounds, seconds = self.size((rounds, seconds), quick=(min(rounds, 2), 0.002))
        gc.collect()
        laps = [[work.calibrate(seconds) for work in works]]
        laps += [[work.once() for work in works] for _ in range(rounds)]
        return [min(times) for times in zip(*laps, strict=True)]

    def heading(self, title: str) -> None:
        print(title.rstrip("."))
        print(_COLUMNS.format("", "figure", "against", "ratio", "target", "").rstrip(), flush=True)

    def row(
        self,
        label: str,
        figure: float,
        against: float | None = None,
        target: Target | None = None,
        *,
        unit: Callable[[float], str] = duration,
        faster: bool = False,
    ) -> None:
        """Print a figure. Its ratio is `figure / against`, or the inverse with `faster`."""
        judged, other, ratio = figure, "", ""
        if against is not None:
            judged = against / figure if faster else figure / against
            other, ratio = unit(against), f"{judged:,.{2 if judged < 100 else 0}f}x"
        goal = verdict = ""
        if target:
            goal, verdict = target.text, "met" if target.holds(judged) else "MISSED"
            # Targets are stated for the full sizes.
            verdict = self.size(verdict, quick="(quick)")
        line = _COLUMNS.format(label, unit(figure), other, ratio, goal, verdict)
        print(line.rstrip(), flush=True)


def cpu_time(function: Callable[..., object], *args: object) -> float:
    """Seconds for one call, for work that is too long or too stateful to repeat."""
    started = time.process_time()
    function(*args)
    return time.process_time() - started


@contextmanager
def allocations() -> Iterator[Callable[[], int]]:
    """Gives a function that reads the bytes allocated inside the block and still in use."""

    def in_use() -> int:
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        yield in_use
    finally:
        tracemalloc.stop()


def require(condition: object, what: str) -> None:
    """A figure counts only if the work behind it was really done."""
    if not condition:
        raise AssertionError(f"expected {what}")


def require_same(what: str, ours: Sequence[float], theirs: Sequence[float]) -> None:
    for one, other in zip(ours, theirs, strict=True):
        require(math.isclose(one, other, rel_tol=1e-12), f"the same {what}: {one} is not {other}")


def run_group(name: str, quick: bool, rows: str) -> None:
    module = importlib.import_module(f"benchmarks.{name}")
    bench = Bench(quick, rows)
    bench.heading((module.__doc__ or name).splitlines()[0])
    module.run(bench)
