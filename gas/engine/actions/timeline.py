"""A montage's frames, laid out in the order that a playhead meets them."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Sequence
from typing import Final

from gas import limits
from gas.engine.core.instance import WAIT, WINDOW_CLOSE, WINDOW_HOOK, WINDOW_OPEN
from gas.engine.time.flicks import SECOND

Frames = tuple[float | None, ...]
"""Each window's open and close, then each notify's frame. None where the game decides."""

Mark = tuple[int, int]
"""A position, and a phase of the instant at which the playhead is there."""

ENDLESS: Final = 2**200  # the position of a mark that never comes
NEVER: Final[Mark] = (ENDLESS, WAIT)


def position(frame: float, fps: float) -> int:
    """Flicks from the start of the montage, at rate 1."""
    return round(min(max(frame / fps, 0.0), limits.SECONDS) * SECOND)


def next_frame(after: float, fps: float) -> int:
    """The position of the first whole frame that is later than this one."""
    frame = math.floor(after * fps / SECOND) + 1
    return max(position(frame + (position(frame, fps) <= after), fps), int(after) + 1)


class Step:
    """A stop of the playhead, with the windows that open or close there, or else its notifies."""

    __slots__ = ("mark", "position", "phase", "indexes", "leaves", "shared", "then", "then_if_owed")

    def __init__(self, mark: Mark, indexes: Sequence[int], leaves: bool, shared: bool) -> None:
        self.mark, self.indexes = mark, indexes
        self.position, self.phase = mark
        self.leaves = leaves  # whether the section may be over
        self.shared = shared  # whether it is the same for every playback
        # The shared step after it, once known: with no hook waiting to run, and with one.
        self.then: Step | None = None
        self.then_if_owed: Step | None = None


class Timeline:
    __slots__ = ("spans", "steps", "marks", "known", "_covering")

    def __init__(self, frames: Frames, windows: int, fps: float) -> None:
        positions = [None if frame is None else position(frame, fps) for frame in frames]
        bounds, moments = positions[: 2 * windows], positions[2 * windows :]
        self.spans: dict[int, tuple[int, int]] = {}  # by window, for those with frames
        self.steps: dict[Mark, list[int]] = {}  # the windows, or the notifies, at each mark
        for index, (opens, closes) in enumerate(zip(bounds[::2], bounds[1::2], strict=True)):
            if opens is not None and closes is not None and opens < closes:
                self.spans[index] = (opens, closes)
                self.steps.setdefault((opens, WINDOW_OPEN), []).append(index)
                self.steps.setdefault((closes, WINDOW_CLOSE), []).append(index)
        for index, moment in enumerate(moments):
            if moment is not None:
                self.steps.setdefault((moment, WINDOW_HOOK), []).append(index)
        self.marks = [*sorted(self.steps), NEVER]
        # Steps by the section, the mark before, and whether no hook and no section are waiting.
        self.known: dict[tuple[str | None, Mark, bool, bool], Step] = {}
        self._covering: dict[int, list[int]] = {}

    def covering(self, start: int) -> list[int]:
        """The windows that are open at the start of a section."""
        if start not in self._covering:
            self._covering[start] = [at for at, (a, b) in self.spans.items() if a <= start < b]
        return self._covering[start]

    def mark_after(self, mark: Mark) -> Mark:
        return self.marks[bisect_right(self.marks, mark)]
