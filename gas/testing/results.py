"""What came of running a scenario."""

from __future__ import annotations

from collections.abc import Mapping

from attrs import frozen

from gas.api import AbilitySystemComponent
from gas.engine.listeners.trace import Trace
from gas.errors import printable_lines
from gas.testing.fight import Fight
from gas.testing.report import RECENT, indented, trace_section


@frozen
class Failure:
    """An expectation that was not met, or an error that stopped the scenario."""

    file: str
    line: int | None
    time: float
    message: str
    expected: str | None = None
    actual: str | None = None
    explanations: tuple[str, ...] = ()  # of the attributes and tags involved, at that moment

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}:{self.line}"
        lines = [f"{place}: at {self.time:g} s: {self.message}"]
        if self.expected is not None:
            lines += [f"  expected: {self.expected}", f"  actual:   {self.actual}"]
        return printable_lines(lines)


@frozen(eq=False)
class Result:
    """One case of a scenario, with its world as it was left. It is truthy if it passed."""

    name: str
    title: str  # the name, and the row of `cases` if there is one
    world: Fight
    actors: Mapping[str, AbilitySystemComponent]
    failures: tuple[Failure, ...]

    def __bool__(self) -> bool:
        return not self.failures

    @property
    def trace(self) -> Trace:
        """Everything that happened."""
        return self.world.log

    def report(self, trace: int | None = RECENT) -> str:
        """Each failure and its explanations, then the last `trace` records (None for all)."""
        parts = []
        for failure in self.failures[:20]:
            parts += [str(failure), *map(indented, failure.explanations)]
        if len(self.failures) > 20:
            parts.append(f"and {len(self.failures) - 20:,} more failures")
        return "\n".join(parts + trace_section(self.world, self.actors, trace))
