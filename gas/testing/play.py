"""One run of a scenario: its world, its names, and what went wrong."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol, TypeVar

from attrs import frozen

from gas import limits
from gas.api import AbilitySystemComponent
from gas.engine.core.instance import Instance
from gas.engine.listeners.records import Refused
from gas.engine.tooling import Actor, Halt, Observer
from gas.errors import Path
from gas.testing.fight import Fight

T = TypeVar("T")


@frozen
class Miss:
    """An expectation that was not met, at a path within the scenario."""

    path: Path
    time: float
    message: str
    expected: str | None = None
    actual: str | None = None
    explanations: tuple[str, ...] = ()


class TooManyTimers(Halt):
    """A scenario has run more timers than it may."""


class _TimerCount(Observer):
    """One step may let any time pass, so timers have a limit of their own."""

    fired = 0

    def timer_firing(self, timer: Instance) -> None:
        self.fired += 1
        if self.fired > limits.SCENARIO_TIMERS:
            raise TooManyTimers(f"a scenario may run at most {limits.SCENARIO_TIMERS:,} timers")


class Claim(Protocol):
    """A comparison whose two sides are averaged over several runs."""

    def judge_mean(self, play: Play, runs: int, samples: Sequence[Sample]) -> None:
        ...


class Sample(NamedTuple):
    actual: float
    expected: float
    within: float | None


class Play:
    def __init__(self, fight: Fight, names: dict[str, object]) -> None:
        self.fight = fight
        self.names = names
        self.actors: dict[str, AbilitySystemComponent] = {}
        self.path: Path = ()  # of the step in progress
        self.steps = 0
        self.timers = _TimerCount()
        self.checks = 0
        self.misses: list[Miss] = []
        self.at_end: list[Callable[[], None]] = []
        self.samples: list[tuple[Claim, Sample]] = []  # for `expect_mean`
        self.unexpected: dict[int, tuple[Refused, Path]] = {}  # by the record's identity
        self.last_refusal: Refused | None = None
        fight.on_refusal(self._note_refusal)

    def _note_refusal(self, record: Refused) -> None:
        self.last_refusal = record
        self.unexpected[id(record)] = record, self.path

    def excuse(self, record: object) -> None:
        self.unexpected.pop(id(record), None)

    def miss(
        self,
        path: Path,
        message: str,
        expected: str | None = None,
        actual: str | None = None,
        explanations: Sequence[str] = (),
    ) -> None:
        self.misses.append(
            Miss(path, self.fight.now, message, expected, actual, tuple(explanations))
        )

    def text(self, value: object) -> str:
        """A value as a scenario would write it."""
        if isinstance(value, Actor):
            return next((name for name, each in self.actors.items() if each is value), repr(value))
        if isinstance(value, tuple | list):
            more = [f"and {len(value) - 40} more"] if len(value) > 40 else []
            return f"[{', '.join([*map(self.text, value[:40]), *more])}]"
        if isinstance(value, bool):
            return str(value).lower()
        if value is None:
            return "nothing"
        return f"{value:.12g}" if isinstance(value, float) else repr(value)


Action = Callable[[Play], object]
Getter = Callable[[Play], T]
