"""One run of a scenario: its world, its names, and what went wrong."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

from attrs import frozen

from gas import limits
from gas.engine.actors.actor import Actor
from gas.engine.listeners.records import Refused
from gas.engine.time.schedule import Listing
from gas.errors import GasError, Path
from gas.testing.fight import Fight


@frozen
class Miss:
    """An expectation that was not met, at a path within the scenario."""

    path: Path
    finding: tuple[Any, ...]  # the fields of a `Failure`, after its place


class _CountedTimers(deque[Listing]):
    """The front of a schedule. One step may let any time pass, so timers have a limit too."""

    fired = 0

    def popleft(self) -> Listing:
        self.fired += 1
        if self.fired > limits.SCENARIO_TIMERS:
            raise GasError(f"a scenario may run at most {limits.SCENARIO_TIMERS:,} timers")
        return super().popleft()


class Play:
    def __init__(self, fight: Fight, names: dict[str, Any]) -> None:
        self.fight = fight
        self.names = names
        self.actors: dict[str, Any] = {}
        self.path: Path = ()  # of the step in progress
        self.steps = 0
        self.timers = fight._kernel.schedule.near = _CountedTimers()
        self.checks = 0
        self.misses: list[Miss] = []
        self.at_end: list[Callable[[], None]] = []
        self.samples: list[tuple[Any, float, float, float | None]] = []  # for `expect_mean`
        self.unexpected: dict[int, tuple[Refused, Path]] = {}  # by the record's identity
        self.last_refusal: Refused | None = None
        fight.on_refusal(self._note_refusal)

    def _note_refusal(self, record: Refused) -> None:
        self.last_refusal = record
        self.unexpected[id(record)] = record, self.path

    def excuse(self, record: Refused | None) -> None:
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
            Miss(path, (self.fight.now, message, expected, actual, tuple(explanations)))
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
Getter = Callable[[Play], Any]
