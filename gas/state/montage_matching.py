"""Letting a montage play on after a patch has added to its windows, notifies or sections."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from gas.engine.actions.rules import MontageRule
from gas.state.consistency import has_hook
from gas.state.shapes import Plain, require


class Parts(NamedTuple):
    """What a playback depends on. Windows and notifies are saved by their positions."""

    fps: float
    windows: list[str]
    notifies: list[str]
    sections: list[str | None]

    @classmethod
    def of(cls, montage: MontageRule) -> Parts:
        windows, notifies = [e.name for e in montage.windows], [e.name for e in montage.notifies]
        return cls(float(montage.fps), windows, notifies, [*montage.sections])

    def all_remain_in(self, new: Parts) -> bool:
        return (
            self.fps == new.fps
            and Counter(self.windows) <= Counter(new.windows)
            and Counter(self.notifies) <= Counter(new.notifies)
            and set(self.sections) <= set(new.sections)
        )


def _new_positions(old: Iterable[str], new: list[str]) -> list[int]:
    """Parts that share a name keep their order."""
    free: dict[str, list[int]] = {}
    for position, name in enumerate(new):
        free.setdefault(name, []).append(position)
    return [free[name].pop(0) for name in old]


def moved_playback(plain: Plain, old: Parts, montage: MontageRule) -> Plain:
    """It keeps the frames that it had. A part that is new takes those of the new montage."""
    new = Parts.of(montage)
    windows = _new_positions(old.windows, new.windows)
    places = [2 * each + end for each in windows for end in (0, 1)]
    places += [2 * len(new.windows) + each for each in _new_positions(old.notifies, new.notifies)]
    used = [*(each["index"] for each in plain["windows"]), *(index for index, _ in plain["owed"])]
    fits = len(plain["frames"]) == len(places) and all(index < len(windows) for index in used)
    require(fits, f"what is being played does not fit the montage {montage.name}")
    kept = dict(zip(places, plain["frames"], strict=True))
    owed = [[windows[index], reason] for index, reason in plain["owed"]]
    return plain | {
        "frames": [kept.get(place, frame) for place, frame in enumerate(montage.frames)],
        "windows": [each | {"index": windows[each["index"]]} for each in plain["windows"]],
        "owed": [each for each in owed if has_hook(montage, *each)],
    }
