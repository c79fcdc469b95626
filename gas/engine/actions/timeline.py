"""A montage's frames, laid out in the order that a playhead meets them."""

from __future__ import annotations

import math
from bisect import bisect_right
from typing import Final

from gas import limits
from gas.engine.core.instance import WAIT, WINDOW_CLOSE, WINDOW_HOOK, WINDOW_OPEN
from gas.engine.time.flicks import SECOND

Frames = tuple[float | None, ...]
"""Each window's open and close, then each notify's frame. None where the game decides."""

Mark = tuple[float, int]
"""A position, and a phase of the instant at which the playhead is there."""

NEVER: Final[Mark] = (math.inf, WAIT)
_PHASES: Final = (WINDOW_CLOSE, WINDOW_OPEN, WINDOW_HOOK)


def position(frame: float, fps: float) -> int:
    """Flicks from the start of the montage, at rate 1."""
    return round(min(max(frame / fps, 0.0), limits.SECONDS) * SECOND)


def next_frame(after: float, fps: float) -> int:
    """The position of the first whole frame that is later than this one."""
    frame = math.floor(after * fps / SECOND) + 1
    return max(position(frame + (position(frame, fps) <= after), fps), int(after) + 1)


class Timeline:
    __slots__ = ("spans", "steps", "marks", "following")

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
        stops = {0, *(place for place, _ in self.steps)}
        usual = [(place, phase) for place in stops for phase in _PHASES]
        self.following: dict[Mark, Mark] = {mark: self.mark_after(mark) for mark in usual}

    def mark_after(self, mark: Mark) -> Mark:
        return self.marks[bisect_right(self.marks, mark)]
