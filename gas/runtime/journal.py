"""The record of writes, which serves both undo and snapshots.

An entry is `(target, key, old)`: an item of a dict or list, or else a field of an object. Replaying
entries backwards restores the old values and gives the entries that would redo them.
"""

from __future__ import annotations

import weakref
from typing import Any, Final

Entry = tuple[Any, Any, Any]
Log = list[Entry]

ABSENT: Final[Any] = object()
EMPTY: Final[dict[Any, Any]] = {}
"""Stands for any table not yet in use. It is replaced, never written."""

_TIDY_ABOVE: Final = 4096


class Mortal:
    """State that comes and goes. If it does both between two snapshots, neither needs it."""

    __slots__ = ()
    LIFE = ""
    """The field that is falsy before the object begins and after it ends."""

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
    log.append((table, key, table.pop(key)))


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
    """Undo the entries. Returns those that would redo them."""
    redo = []
    for target, key, old in reversed(entries):
        redo.append((target, key, _current(target, key)))
        if old is ABSENT:
            del target[key]
        elif isinstance(target, dict | list):
            target[key] = old
        else:
            setattr(target, key, old)
    return redo


class Version:
    """A past state, kept as the entries that lead to it from `next`, or from the present.

    Old versions point at newer ones and never the reverse, so history is freed with the
    snapshots that need it.
    """

    __slots__ = ("entries", "next", "held", "traced", "__weakref__")

    def __init__(self, traced: int) -> None:
        self.entries: Log = []
        self.next: Version | None = None
        self.held = True  # by a snapshot
        self.traced = traced

    def path(self) -> list[Version]:
        versions = [self]
        while (following := versions[-1].next) is not None:
            versions.append(following)
        return versions


class History:
    """The versions that snapshots still refer to."""

    def __init__(self) -> None:
        self.recording = False
        self._versions: weakref.WeakSet[Version] = weakref.WeakSet()
        self._newest: weakref.ref[Version] | None = None
        self._growth = 0
        self._tidy_above = _TIDY_ABOVE

    def mark(self, traced: int) -> Version:
        """Name the present state."""
        version = Version(traced)
        if self._newest and (previous := self._newest()):
            previous.next = version
        self._versions.add(version)
        self._newest = weakref.ref(version)
        self.recording = True
        self.keep([])
        return version

    def keep(self, entries: Log) -> None:
        """Take over the entries of a finished operation."""
        newest = self._newest and self._newest()
        if not newest:
            self.recording = False
            return
        newest.entries += entries
        self._growth += len(entries) + 1
        if self._growth > self._tidy_above:
            self._tidy()

    def return_to(self, version: Version) -> tuple[Log, int]:
        """Make `version` the present. Returns what was written, and the trace that still holds."""
        path = version.path()
        later = path.pop()
        written = revert(later.entries)
        traced = later.traced
        for earlier in reversed(path):
            later.entries, later.next = revert(earlier.entries), earlier
            written += later.entries
            traced = min(traced, earlier.traced)
            later = earlier
        version.entries, version.next = [], None
        self._newest = weakref.ref(version)
        return written, traced

    def _tidy(self) -> None:
        """Keep memory in step with what differs, however long a snapshot is held."""
        size = 0
        for version in [each for each in self._versions if each.held or each.next is None]:
            while (skipped := version.next) and not skipped.held and skipped.next:
                version.entries += skipped.entries
                version.next = skipped.next
            if len(version.entries) > _TIDY_ABOVE // 4:
                version.entries = _essential(version)
            size += len(version.entries) + 1
        self._growth, self._tidy_above = 0, max(_TIDY_ABOVE, size)


def _essential(version: Version) -> Log:
    """A version's entries without repeats, writes that were reversed, and short-lived objects."""
    first = {(id(entry[0]), entry[1]): entry for entry in reversed(version.entries)}
    if len(first) <= _TIDY_ABOVE // 8:
        return list(first.values())
    later = {(id(target), key) for each in version.path()[1:] for target, key, _ in each.entries}
    settled = {place: entry for place, entry in first.items() if place not in later}
    passing = {
        id(container)
        for target, key, old in settled.values()
        if isinstance(target, Mortal) and key == target.LIFE and not (old or getattr(target, key))
        for container in target.containers()
    }
    return [
        entry
        for place, entry in first.items()
        if place[0] not in passing
        and not (place in settled and entry[2] is _current(entry[0], entry[1]))
    ]
