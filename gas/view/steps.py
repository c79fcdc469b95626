"""A fight as a list of steps, which the game's thread writes and the server's threads read."""

from __future__ import annotations

import threading
from bisect import bisect_right
from collections import deque
from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import Final, Literal, NamedTuple

from gas.engine.listeners.records import Record
from gas.explain import Explanation
from gas.view.rulebook import Rulebook

Track = Literal[
    "actor", "value", "clock", "tag", "effect", "ability", "window", "cooldown", "press", "list"
]
Mark = Literal["hit", "event", "refusal", "tick", "notify"]
Detail = Mapping[str, object]

WORLD_ID: Final = 0  # stands for an actor in rows about the whole world

_by_number: Final = attrgetter("number")


class Row(NamedTuple):
    """One thing that the page draws.

    With a `key` it is the new state of a track, which lasts until its `detail` has `ended`.
    Without one it is a mark at a single moment.
    """

    kind: Track | Mark
    actor: int
    key: int | str | None
    name: str
    detail: Detail
    why: Explanation | Record | None = None


class Step(NamedTuple):
    """One operation of the world. Numbers rise, and are not used again after a rewind."""

    number: int
    time: float
    rows: Sequence[Row | None]  # None where a forgotten step's row no longer holds
    records: Sequence[Record]
    rulebook: Rulebook
    timer: tuple[Track, int, int] | None = None  # the kind, actor and key of the track that fired
    # The actors whose every track is among the rows, so that any other has ended.
    restated: Sequence[int] | Literal["all"] = ()

    @property
    def size(self) -> int:
        return max(len(self.records), len(self.rows), 1)


class StepLog:
    """Past `limit` records it forgets the oldest steps, but for their rows that still hold."""

    def __init__(self, limit: float) -> None:
        self._limit, self._size = limit, 0
        self._lock = threading.Lock()
        self._steps: deque[Step] = deque()
        self._holding: dict[int, dict[object, tuple[Step, int, Row]]] = {}  # by actor and track
        self.forgotten = 0  # the number of the last step that was forgotten
        self.start: float | None = None  # the time from which the steps are complete

    def add(self, step: Step) -> None:
        with self._lock:
            if self.start is None:
                self.start = step.time
            self._steps.append(step)
            self._size += step.size
            while self._size > self._limit and len(self._steps) > 1:
                self._forget(self._steps.popleft())

    def _forget(self, step: Step) -> None:
        self._size -= step.size
        self.forgotten, self.start = step.number, step.time
        holding, bare = self._holding, Step(step.number, step.time, (), (), step.rulebook)
        for actor in [*holding] if step.restated == "all" else step.restated:
            holding.pop(int(actor), None)
        for place, row in enumerate(step.rows):
            if row is None or row.key is None:
                continue
            if "ended" not in row.detail:
                holding.setdefault(row.actor, {})[row.kind, row.key] = bare, place, row
            elif row.kind == "actor":
                holding.pop(row.actor, None)
            elif row.actor in holding:
                holding[row.actor].pop((row.kind, row.key), None)

    def rewind(self, number: int, time: float) -> bool:
        """Drop the steps after this one. False if the log does not then end with it."""
        with self._lock:
            steps = self._steps
            while steps and (steps[-1].number > number or steps[-1].time > time):
                self._size -= steps.pop().size
            if steps or 0 < self.forgotten == number:
                return not steps or steps[-1].number == number
            self._holding, self.forgotten, self.start = {}, 0, None
            return False

    def steps(self) -> list[Step]:
        """All of them, after what is left of the forgotten ones."""
        with self._lock:
            held = [each for tracks in self._holding.values() for each in tracks.values()]
            kept = list(self._steps)
        rows: dict[int, tuple[Step, dict[int, Row]]] = {}
        for step, place, row in held:
            rows.setdefault(step.number, (step, {}))[1][place] = row
        return [
            step._replace(rows=[*map(placed.get, range(max(placed) + 1))])
            for _, (step, placed) in sorted(rows.items())
        ] + kept

    def since(self, number: int, most: int) -> tuple[int, list[Step]]:
        """For a reader who has the steps up to `number`: the last that stands, and the next ones.

        One who has fallen behind what is kept starts again, from 0.
        """
        with self._lock:
            forgotten, steps = self.forgotten, list(self._steps)
        if number < forgotten:
            steps = self.steps()
            return 0, steps[: position(steps, self.forgotten) + most]
        at = position(steps, number)
        return steps[at - 1].number if at else forgotten, steps[at : at + most]


def position(steps: Sequence[Step], number: int) -> int:
    """How many steps have at most this number."""
    return bisect_right(steps, number, key=_by_number)
