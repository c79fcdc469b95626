"""The record of writes, which serves both undo and snapshots.

An entry is `(target, key, old)`: an item of a dict or list, or else a field of an object. Replaying
entries backwards restores the old values. Always log a write before making it, so that an interrupt
between the two loses nothing.
"""

from __future__ import annotations

import weakref
from collections import Counter
from collections.abc import Iterable
from typing import Any, Final

Entry = tuple[Any, Any, Any]
Log = list[Entry]

ABSENT: Final[Any] = object()
EMPTY: Final[dict[Any, Any]] = {}
"""Stands for any table not yet in use. It is replaced, never written."""

_TIDY_ABOVE: Final = 4096


class Transient:
    """State that comes and goes. If it does both between two snapshots, neither needs it."""

    __slots__ = ()
    LIFE_FIELD = ""
    """The field that is None before the object begins, and otherwise falsy once it has ended."""
    USABLE_AFTER_END = False
    """Whether it can still be used and written after it has ended."""

    def containers(self) -> tuple[object, ...]:
        """The object, and the dicts and lists that only it owns."""
        return (self,)


def put(log: Log, target: object, name: str, value: object) -> None:
    log.append((target, name, getattr(target, name)))
    setattr(target, name, value)


def put_item(log: Log, table: dict[Any, Any], key: object, value: object) -> None:
    log.append((table, key, table.get(key, ABSENT)))
    table[key] = value


def drop_item(log: Log, table: dict[Any, Any], key: object) -> None:
    log.append((table, key, table[key]))
    del table[key]


def put_entry(log: Log, target: object, name: str, key: object, value: object) -> None:
    """Set, or with `ABSENT` drop, a key of a small dict that may be shared, by copying it."""
    table = {**getattr(target, name), key: value}
    if value is ABSENT:
        del table[key]
    put(log, target, name, table or EMPTY)


def without(items: tuple[Any, ...], item: object) -> tuple[Any, ...]:
    if items[-1] is item:
        return items[:-1]
    index = items.index(item)
    return items[:index] + items[index + 1 :]


def _current(target: Any, key: Any) -> Any:
    if isinstance(target, dict):
        return target.get(key, ABSENT)
    return target[key] if type(target) is list else getattr(target, key)


def revert(entries: Log) -> Log:
    """Undo the entries. Returns those that were fields of objects."""
    fields = []
    for entry in entries[::-1]:
        target, key, old = entry
        kind = type(target)
        if kind is not list and kind is not dict and not issubclass(kind, dict):
            setattr(target, key, old)
            fields.append(entry)
        elif old is ABSENT:
            target.pop(key, None)
        else:
            target[key] = old
    return fields


class Version:
    """A past state, kept as the entries that lead to it from `next`, or from the present.

    Old versions point at newer ones and never the reverse, so history is freed with the
    snapshots that need it.
    """

    __slots__ = ("entries", "next", "holder", "traced", "passed", "__weakref__")

    entries: Log
    next: Version | None
    holder: weakref.ref[Any]  # the snapshot
    traced: int
    passed: weakref.WeakSet[Transient] | None  # what lingers, of the objects left out of `entries`

    def path(self) -> list[Version]:
        versions = [self]
        while (following := versions[-1].next) is not None:
            versions.append(following)
        return versions

    def in_full(self) -> Log:
        """Its entries, with one that makes each object in `passed` unborn."""
        self.entries += [(each, each.LIFE_FIELD, None) for each in self.passed or ()]
        self.passed = None
        return self.entries

    def absorb_dropped(self) -> None:
        """Take over the versions that follow, for as long as no snapshot holds them."""
        while (skipped := self.next) and not skipped.holder() and skipped.next:
            self.entries += skipped.entries
            self.next = skipped.next
            if skipped.passed:
                self.let_pass(skipped.passed)

    def let_pass(self, transients: Iterable[Transient]) -> None:
        self.passed = self.passed or weakref.WeakSet()
        self.passed.update(each for each in transients if each.USABLE_AFTER_END)


class History:
    """The versions that snapshots still refer to."""

    def __init__(self) -> None:
        self.recording = False
        self._versions: list[weakref.ref[Version]] = []
        self._newest: weakref.ref[Version] | None = None
        self._growth = 0
        self._tidy_above = _TIDY_ABOVE

    def mark(self, holder: object, traced: int) -> Version:
        """Name the present state, for as long as `holder` lives."""
        version = Version()
        version.entries, version.next, version.passed = [], None, None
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

    def put(self, target: object, name: str, value: object) -> None:
        """Write a field between operations, so that restoring a snapshot puts it back."""
        entries: Log = []
        put(entries, target, name, value)  # First, or tidying would take it for a write reversed.
        if self.recording:
            self.keep(entries)

    def return_to(self, version: Version) -> tuple[Log, int]:
        """Make `version` the present. Returns the fields written, and the trace that holds."""
        earlier_ones = [version] if version.next is None else version.path()
        later = earlier_ones.pop()
        written = revert(later.entries if later.passed is None else later.in_full())
        traced = later.traced
        while earlier_ones:
            earlier = earlier_ones.pop()
            entries = earlier.in_full()
            later.entries = [(each, key, _current(each, key)) for each, key, _ in entries]
            later.next = earlier
            written += revert(entries)
            traced = min(traced, earlier.traced)
            later = earlier
            self._newest = weakref.ref(later)
        version.entries, version.next, version.traced = [], None, traced
        return written, traced

    def _tidy(self) -> None:
        """Keep memory in step with what differs, however long a snapshot is held."""
        for reference in self._versions:
            if (version := reference()) and version.holder():
                version.absorb_dropped()
        versions = [version for each in self._versions if (version := each())]
        self._versions = [weakref.ref(each) for each in versions]
        if long := [each for each in versions if len(each.entries) > _TIDY_ABOVE // 4]:
            _shorten(long, versions)
        self._growth = 0
        self._tidy_above = max(_TIDY_ABOVE, sum(len(each.entries) + 1 for each in versions))


def _oldest_entries(version: Version) -> dict[tuple[int, Any], Entry]:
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
            and not (place in own and entry[2] is _current(entry[0], entry[1]))
        ]
