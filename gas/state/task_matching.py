"""Finding where a paused ability goes on, after a patch has edited its tasks.

The old and new tasks are lined up as two versions of a text are. A run goes on if its waits are
still there, and no task has moved across them, since that task would run twice or never.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Container, Iterator, Mapping
from typing import Final

from gas.engine.abilities.rules import WaitRule
from gas.state import format_1, outline
from gas.state.montage_matching import Parts
from gas.state.outline import Step
from gas.state.renaming import Renamer
from gas.state.shapes import Item, Plain

_MOST_PAIRS: Final = 1_000_000  # of edited tasks to compare; past this, none of them is matched
_WORD: Final = re.compile(r"[\w.]+")
_INDEX: Final = re.compile(r"\[(\d+)\]")
_FLOW: Final = ("wait", "do", "repeat", "each", "parallel", "race")


class Places:
    """Where the tasks of one ability have moved to."""

    def __init__(self, old: list[Step], new: list[Step], moves: dict[str, str]) -> None:
        self._old, self._new, self._moves = old, new, moves
        self.montages: dict[str, Parts] = {}  # as they were, by the new places that can play on
        self.waits: Mapping[str, WaitRule] = {}  # by their new places
        self.local_names = ["targets", *(step.local for step in new if step.local)]
        self.declared: Container[str] = ()  # params and vars, which need no assignment
        self._crossings: dict[str, str | None] = {}

    def moved(self, place: str) -> str:
        """The new place, or "" if there is none. Words after the place stay as they are."""
        place, space, rest = place.partition(" ")
        return self._moves[place] + space + rest if place in self._moves else ""

    def all_remain(self, paused: list[str]) -> bool:
        """Whether these waits are still there, inside the same loops and branches."""
        lists: set[tuple[str, str]] = set()
        for place in paused:
            new = self.moved(place)
            if new not in self.waits or (self.waits[new].montage and new not in self.montages):
                return False
            old_line, new_line = _lineage(place), _lineage(new)
            if [self.moved(each) for each in old_line] != new_line:
                return False
            lists.update(zip(map(_list_of, old_line), map(_list_of, new_line), strict=True))
        return len(lists) == len(dict(lists)) == len(set(dict(lists).values()))

    def obstacle(self, paused: list[str], assigned: Container[str]) -> str | None:
        """Why a run must not go on from waits that all remain, if it must not."""
        for place in (each.partition(" ")[0] for each in paused):
            if place not in self._crossings:
                self._crossings[place] = self._crossing(place)
            if obstacle := self._crossings[place] or self._unassigned(place, assigned):
                return obstacle
        return None

    def _crossing(self, place: str) -> str | None:
        was = Counter(_sides(self._old, place))
        now = Counter(_sides(self._new, self._moves[place]))
        crossed = {each for each, _ in was - now} & {each for each, _ in now - was}
        return f"the task {min(crossed)!r} has moved across its wait" if crossed else None

    def _unassigned(self, place: str, assigned: Container[str]) -> str | None:
        earlier = {step.local for step in _before(self._old, place)}
        for step in _before(self._new, self._moves[place]):
            name = step.local
            if name and not (name in earlier or name in assigned or name in self.declared):
                return f"the local {name!r} is now assigned before its wait"
        return None


def match_places(renamer: Renamer, noted: Plain, old_name: str, name: str) -> Places:
    content, rule = renamer.content, renamer.rules.abilities[name]
    new, played = outline.steps(content, name), outline.montages(content, name)
    if old_name in noted.get("trails", ()):
        same = format_1.unmoved_places(content, name, noted["trails"][old_name])
        places = Places(new, new, {place: place for place in same})
        places.montages = played
    else:
        old = [_renamed(Step(*each), renamer) for each in noted["tasks"].get(old_name, ())]
        places = Places(old, new, dict(_aligned(old, new)))
        for place, row in noted["montages"].get(old_name, {}).items():
            parts, moved = Parts(*row), places.moved(place)
            if moved in played and parts.all_remain_in(played[moved]):
                places.montages[moved] = parts
    places.waits, places.declared = rule.waits, rule.signature.required + rule.signature.optional
    return places


def match_triggers(renamer: Renamer, noted: list[Item], new: list[Step]) -> dict[str, str]:
    """The new position of each trigger that still has a cooldown, by its old one, as text."""
    return dict(_aligned([_renamed(Step(*each), renamer) for each in noted], new))


def _renamed(step: Step, renamer: Renamer) -> Step:
    def redirected(word: re.Match[str]) -> str:
        parts = renamer.redirected(word[0]).split(".")
        return ".".join(map(renamer.redirected, parts))

    return step._replace(subject=_WORD.sub(redirected, step.subject))


def _aligned(old: list[Step], new: list[Step]) -> Iterator[tuple[str, str]]:
    """The places of the pairs of tasks, in order, that are most alike in all."""
    start, shorter = 0, min(len(old), len(new))
    while start < shorter and _likeness(old[start], new[start]) == _SAME:
        start += 1
    end = 0
    while end < shorter - start and _likeness(old[-end - 1], new[-end - 1]) == _SAME:
        end += 1
    for index in (*range(start), *range(-end, 0)):
        yield old[index].place, new[index].place
    old, new = old[start : len(old) - end], new[start : len(new) - end]
    if len(old) * len(new) > _MOST_PAIRS:
        return
    # best[i][j] is the most that old[i:] and new[j:] can score.
    best = [[0] * (len(new) + 1) for _ in range(len(old) + 1)]
    for i in reversed(range(len(old))):
        for j in reversed(range(len(new))):
            paired = best[i + 1][j + 1] + _likeness(old[i], new[j])
            best[i][j] = max(paired, best[i + 1][j], best[i][j + 1])
    i = j = 0
    while i < len(old) and j < len(new):
        likeness = _likeness(old[i], new[j])
        if likeness and best[i][j] == best[i + 1][j + 1] + likeness:
            yield old[i].place, new[j].place
            i, j = i + 1, j + 1
        elif best[i][j] == best[i + 1][j]:
            i += 1
        else:
            j += 1


_SAME: Final = 3


def _likeness(old: Step, new: Step) -> int:
    if not _can_become(old.pause, new.pause):
        return 0
    if old.pause and _INDEX.sub("", old.place) != _INDEX.sub("", new.place):
        return 0
    if old.digest == new.digest:
        return _SAME
    return 2 if old.subject == new.subject and old.pause == new.pause else int(bool(old.pause))


def _can_become(old: list[str], new: list[str]) -> bool:
    """A wait in progress can gain a condition and lose any way to end but its time."""
    if old[:1] == new[:1] == ["wait"]:
        return set(new) <= {*old, "until"} and ("time" in old) == ("time" in new)
    return old == new


def _lineage(place: str) -> list[str]:
    """The places of the tasks around this one, outermost first, and then its own."""
    parts = place.partition(" ")[0].split(".")
    return [".".join(parts[: count + 1]) for count in range(len(parts))]


def _list_of(place: str) -> str:
    return place.rpartition("[")[0]


def _before(steps: list[Step], place: str) -> Iterator[Step]:
    for step in steps:
        if step.place == place:
            return
        yield step


def _sides(steps: list[Step], place: str) -> Iterator[tuple[str, str]]:
    """What each task does, and whether that is before, after or beside the task at `place`."""
    side, branches = "before", {_list_of(each) for each in _lineage(place)}
    forks = {_list_of(each) for each in branches if each.endswith("]")}
    for step in steps:
        if step.place == place:
            side = "after"
        elif step.subject.partition(" ")[0] not in _FLOW or step.subject.endswith("="):
            lists = (_list_of(each) for each in _lineage(step.place))
            is_beside = step.place.startswith(f"{place}.") or any(
                each not in branches and each.endswith("]") and _list_of(each) in forks
                for each in lists
            )
            yield step.subject, "beside" if is_beside else side
