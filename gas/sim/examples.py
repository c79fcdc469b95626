"""The shortest, typical and longest runs of a simulation, to look at in the viewer."""

from __future__ import annotations

from typing import Final

from attrs import frozen

KINDS: Final = ("shortest", "typical", "longest")

_CANDIDATES: Final = 1_000  # the first runs, among which a typical one is found


@frozen
class Example:
    """One run. `replay` and `gas view --seed` take its `seed`."""

    run: int
    seed: int
    duration: float


class Examples:
    """Of runs that are equally good examples, the first is kept."""

    def __init__(self) -> None:
        self._first: list[Example] = []
        self._extremes: list[Example] = []

    def wants(self, duration: float) -> bool:
        return len(self._first) < _CANDIDATES or not (
            self._extremes[0].duration <= duration <= self._extremes[1].duration
        )

    def add(self, example: Example) -> None:
        if len(self._first) < _CANDIDATES:
            self._first.append(example)
        rivals = [*self._extremes, example]
        self._extremes = [pick(rivals, key=lambda each: each.duration) for pick in (min, max)]

    def chosen(self, median: float) -> dict[str, Example]:
        typical = min(self._first, key=lambda each: abs(each.duration - median))
        return dict(zip(KINDS, (self._extremes[0], typical, self._extremes[1]), strict=True))
