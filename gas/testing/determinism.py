"""Checking that a game's own code does the same thing again after a rollback."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from itertools import zip_longest
from typing import TypeVar, cast

from attrs import frozen

from gas.api import World
from gas.api.checks import check_function, check_hooks, checked_world
from gas.engine.core.snapshots import Snapshot
from gas.engine.core.values import whole_number
from gas.engine.listeners.records import Record
from gas.engine.tooling import kernel_of
from gas.errors import GasError, Path, dotted, shown
from gas.explain import describe
from gas.state import encode_world

Saved = TypeVar("Saved")


class DeterminismError(GasError):
    """`frame` went differently the second time, first in the way that `difference` says."""

    def __init__(self, frame: int, difference: str) -> None:
        super().__init__(frame, difference)
        self.frame, self.difference = frame, difference

    def __str__(self) -> str:
        return f"frame {self.frame} went differently after a rollback: {self.difference}"


@frozen
class _Frame:
    number: int
    start: Snapshot
    saved: object
    records: list[Record]
    state: Mapping[str, object]


def check_determinism(
    world: World,
    step: Callable[[int], object],
    frames: int,
    rollback: int = 2,
    save: Callable[[], Saved] | None = None,
    restore: Callable[[Saved], object] | None = None,
) -> None:
    """Call `step(frame)` for each frame, then go back `rollback` frames and play those again.

    `save` returns a copy of the game's own state, which is compared too; `restore` takes one back.
    Raises `DeterminismError` at the first difference.
    """
    checked_world(world)
    check_function("step", step)
    check_hooks(save=save, restore=restore)
    if (save is None) != (restore is None):
        raise GasError("give both `save` and `restore`, or neither")
    recent: deque[_Frame] = deque(maxlen=whole_number(rollback, "rollback", 1))

    def play(number: int) -> _Frame:
        start, saved, records = world.snapshot(), save and save(), list[Record]()
        with world.on_record(records.append):
            step(number)
        state = encode_world(kernel_of(world))
        state["actors"] = {each["id"]: each for each in state["actors"]}
        return _Frame(number, start, saved, records, state | {"game": save and save()})

    for number in range(whole_number(frames, "frames", 1)):
        recent.append(play(number))
        world.restore(recent[0].start)
        if restore:
            restore(cast(Saved, recent[0].saved))
        for _ in range(len(recent)):
            first = recent.popleft()
            recent.append(again := play(first.number))
            for difference in _differences(first, again):
                raise DeterminismError(first.number, difference)


def _differences(first: _Frame, again: _Frame) -> Iterator[str]:
    for pair in zip_longest(first.records, again.records):
        if pair[0] != pair[1]:
            lines = [describe(each) if each else "nothing more happened" for each in pair]
            if lines[0] == lines[1]:  # They differ by less than a line shows.
                lines = list(map(repr, pair))
            yield f"what happened\n  first: {lines[0]}\n  again: {lines[1]}"
    yield from _unequal(first.state, again.state, ())


def _unequal(first: object, again: object, path: Path) -> Iterator[str]:
    if isinstance(first, dict) and isinstance(again, dict):
        for key in first | again:
            part: int | str = key if isinstance(key, int) else str(key)
            yield from _unequal(first.get(key), again.get(key), (*path, part))
    elif isinstance(first, list) and isinstance(again, list) and len(first) == len(again):
        for index, pair in enumerate(zip(first, again, strict=True)):
            yield from _unequal(*pair, (*path, index))
    elif first != again:
        yield f"{dotted(path)}\n  first: {shown(first)}\n  again: {shown(again)}"
