"""The record of writes, which serves both undo and snapshots.

An entry is `(target, key, old)`: an item of a dict or list, or else a field of an object. Replaying
entries backwards restores the old values. Always log a write before making it, so that an interrupt
between the two loses nothing.
"""

from __future__ import annotations

from typing import Any, Final, TypeVar

T = TypeVar("T")
K = TypeVar("K")

Entry = tuple[Any, Any, Any]
Log = list[Entry]

ABSENT: Final[Any] = object()
EMPTY: Final[dict[Any, Any]] = {}
"""Stands for any table not yet in use. It is replaced, never written."""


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


def put_item(log: Log, table: dict[K, T], key: K, value: T) -> None:
    log.append((table, key, table.get(key, ABSENT)))
    table[key] = value


def drop_item(log: Log, table: dict[K, T], key: K) -> None:
    log.append((table, key, table[key]))
    del table[key]


class JournalledDict(dict[K, T]):
    """A dict that logs its own writes, for code that does not know that they must be logged."""

    __slots__ = ("_log",)

    def __init__(self, log: Log) -> None:
        self._log = log

    def _note(self, key: K) -> None:
        self._log.append((self, key, self.get(key, ABSENT)))

    def __setitem__(self, key: K, value: T) -> None:
        self._note(key)
        super().__setitem__(key, value)

    def __delitem__(self, key: K) -> None:
        self._note(key)
        super().__delitem__(key)

    def setdefault(self, key: K, default: T, /) -> T:
        self._note(key)
        return super().setdefault(key, default)

    def pop(self, key: K, *default: T) -> T:  # type: ignore[override]
        self._note(key)
        return super().pop(key, *default)


def put_entry(log: Log, target: object, name: str, key: object, value: object) -> None:
    """Set, or with `ABSENT` drop, a key of a small dict that may be shared, by copying it."""
    table = {**getattr(target, name), key: value}
    if value is ABSENT:
        del table[key]
    put(log, target, name, table or EMPTY)


def without(items: tuple[T, ...], item: T) -> tuple[T, ...]:
    if items[-1] is item:
        return items[:-1]
    index = items.index(item)
    return items[:index] + items[index + 1 :]


def current(target: Any, key: Any) -> object:
    """What the place that an entry names holds now."""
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
