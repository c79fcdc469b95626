"""The past states of a world that snapshots still refer to, kept as entries of the journal."""

from __future__ import annotations

import weakref
from collections import Counter
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Final

from gas import limits
from gas.engine.core.journal import Entry, Log, Transient, current, put, revert

if TYPE_CHECKING:
    from gas.engine.listeners.records import Record

Posting = tuple[list["Record"], object]
"""The records of one operation, and the timer that it was for, if any."""

_TIDY_ABOVE: Final = 4096


class Postings:
    """What listeners were told. Past a limit it keeps only the count, so that memory is bounded."""

    __slots__ = ("kept", "count")

    def __init__(self) -> None:
        self.kept: list[Posting] = []
        self.count = 0  # of records

    def add(self, postings: Iterable[Posting], count: int) -> None:
        self.count += count
        if self.count <= limits.RESIMULATED_RECORDS:
            self.kept += postings
        else:
            self.kept.clear()


class Version:
    """A past state, kept as the entries that lead to it from `next`, or from the present.

    Old versions point at newer ones and never the reverse, so history is freed with the
    snapshots that need it.
    """

    __slots__ = ("entries", "next", "holder", "traced", "passed", "posted", "__weakref__")

    entries: Log
    next: Version | None
    holder: weakref.ref[object]  # the snapshot
    traced: int
    passed: weakref.WeakSet[Transient] | None  # ended objects, left out of `entries`, still in use
    posted: Postings | None  # what listeners were told between it and `next`

    def path(self) -> list[Version]:
        versions = [self]
        while (following := versions[-1].next) is not None:
            versions.append(following)
        return versions

    def in_full(self) -> Log:
        """Its entries, plus one for each object in `passed` that marks it as never having begun."""
        self.entries += [(each, each.LIFE_FIELD, None) for each in self.passed or ()]
        self.passed = None
        return self.entries

    def absorb_dropped(self) -> None:
        """Take over the versions that follow, for as long as no snapshot holds them."""
        while (skipped := self.next) and not skipped.holder() and skipped.next:
            self.entries += skipped.entries
            self.next = skipped.next
            if skipped.posted:
                self.posted = self.posted or Postings()
                self.posted.add(skipped.posted.kept, skipped.posted.count)
            if skipped.passed:
                self.let_pass(skipped.passed)

    def let_pass(self, transients: Iterable[Transient]) -> None:
        self.passed = self.passed or weakref.WeakSet()
        self.passed.update(each for each in transients if each.USABLE_AFTER_END)


class History:
    """The versions that snapshots still refer to."""

    __slots__ = ("recording", "on_tidy", "_versions", "_newest", "_growth", "_tidy_above")

    def __init__(self) -> None:
        self.recording = False
        self._versions: list[weakref.ref[Version]] = []
        self._newest: weakref.ref[Version] | None = None
        self.on_tidy: Callable[[], None] | None = None  # a chance to let go of a snapshot
        self._growth = 0
        self._tidy_above = _TIDY_ABOVE

    def mark(self, holder: object, traced: int) -> Version:
        """Name the present state, for as long as `holder` lives."""
        version = Version()
        version.entries, version.next, version.passed, version.posted = [], None, None, None
        version.holder, version.traced = weakref.ref(holder), traced
        if self._newest is not None and (previous := self._newest()) is not None:
            previous.next = version
        self._newest = newest = weakref.ref(version)
        self._versions.append(newest)
        self.recording = True
        self._growth += 1
        if self._growth > self._tidy_above:
            self._tidy()
        return version

    def keep(self, entries: Log) -> None:
        """Take over the entries of a finished operation."""
        newest = self._newest and self._newest()
        if not newest:
            self.recording = False
            return
        newest.entries += entries
        self._growth += len(entries) + 1
        entries.clear()
        if self._growth > self._tidy_above:
            self._tidy()

    def note_posted(self, posting: Posting) -> None:
        """Remember what listeners are told, for as long as a snapshot from before it is held."""
        if newest := self._newest and self._newest():
            newest.posted = newest.posted or Postings()
            newest.posted.add((posting,), len(posting[0]))

    def put(self, target: object, name: str, value: object) -> None:
        """Write a field between operations, so that restoring a snapshot puts it back."""
        entries: Log = []
        put(entries, target, name, value)  # First, or tidying would take it for a write reversed.
        if self.recording:
            self.keep(entries)

    def return_to(self, version: Version) -> Log:
        """Make `version` the present, with the count of traced records that still hold.

        Returns the fields that were written.
        """
        if version.next is None and version.passed is None:
            entries, version.entries, version.posted = version.entries, [], None
            return revert(entries) if entries else entries
        earlier_ones = version.path()
        later = earlier_ones.pop()
        written = revert(later.in_full())
        traced, later.posted = later.traced, None
        while earlier_ones:
            earlier = earlier_ones.pop()
            entries = earlier.in_full()
            later.entries = [(each, key, current(each, key)) for each, key, _ in entries]
            later.next = earlier
            written += revert(entries)
            traced, earlier.posted = min(traced, earlier.traced), None
            later = earlier
            self._newest = weakref.ref(later)
        version.entries, version.next, version.traced = [], None, traced
        return written

    def _tidy(self) -> None:
        """Keep memory in step with what differs, however long a snapshot is held."""
        if self.on_tidy:
            self.on_tidy()
        for reference in self._versions:
            if (version := reference()) and version.holder():
                version.absorb_dropped()
        versions = [version for each in self._versions if (version := each())]
        self._versions = [weakref.ref(each) for each in versions]
        if long := [each for each in versions if len(each.entries) > _TIDY_ABOVE // 4]:
            _shorten(long, versions)
        self._growth = 0
        self._tidy_above = max(_TIDY_ABOVE, sum(len(each.entries) + 1 for each in versions))


def _oldest_entries(version: Version) -> dict[tuple[int, object], Entry]:
    return {(id(entry[0]), entry[1]): entry for entry in reversed(version.entries)}


def _shorten(long: list[Version], versions: list[Version]) -> None:
    """Drop repeats, writes that were reversed, and objects that both began and ended."""
    oldest = {version: _oldest_entries(version) for version in long}
    for version, entries in oldest.items():
        version.entries = [*entries.values()]
    if all(len(entries) <= _TIDY_ABOVE // 8 for entries in oldest.values()):
        return
    # A place that two versions mention must stay: one may be written in terms of the other.
    mentions = Counter(place for each in versions for place in _oldest_entries(each))
    for version, entries in oldest.items():
        own = {place: entry for place, entry in entries.items() if mentions[place] == 1}
        transients = [
            target
            for target, key, old in own.values()
            if old is None and isinstance(target, Transient) and key == target.LIFE_FIELD
            if not getattr(target, key)
        ]
        transients += version.passed or ()
        version.let_pass(transients)
        passed = {id(container) for each in transients for container in each.containers()}
        version.entries = [
            entry
            for place, entry in entries.items()
            if place[0] not in passed
            and not (place in own and entry[2] is current(entry[0], entry[1]))
        ]
