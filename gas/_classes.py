"""Frozen attrs classes that are completed when they are first used.

attrs compiles several methods for each class, which was half of the time that starting took, and
a game uses few of the classes. Those made in large numbers use attrs directly, to get slots.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from threading import RLock
from typing import TYPE_CHECKING, Final, TypeVar

import attrs

__all__ = ["frozen"]

T = TypeVar("T")

# What attrs adds. Unpickling skips `__init__`, so any of them may be the first to be wanted.
_ADDED: Final = (
    *("__attrs_attrs__", "__init__", "__eq__", "__ne__"),
    *("__hash__", "__setattr__", "__delattr__"),
)
_completing: Final = RLock()


class _Pending:
    """Stands in a class for something that attrs will add."""

    def __init__(self, name: str, kind: type, complete: Callable[[], None]) -> None:
        self._name, self._kind, self._complete = name, kind, complete

    def __get__(self, instance: object, owner: type) -> object:
        self._complete()
        found = vars(self._kind)[self._name]
        return found.__get__(instance, owner) if callable(found) else found


def _represent(value: attrs.AttrsInstance) -> str:
    """As attrs would, which compiles a method for each class."""
    kind = type(value)
    parts = (f"{each.name}={getattr(value, each.name)!r}" for each in attrs.fields(kind))
    return f"{kind.__qualname__.rpartition('>.')[2]}({', '.join(parts)})"


def _postpone(kind: type[T], kw_only: bool) -> type[T]:
    assert vars(kind).keys().isdisjoint(_ADDED), "attrs would replace the class's own method"

    def complete() -> None:
        with _completing:
            if isinstance(vars(kind)["__attrs_attrs__"], _Pending):
                # Without `auto_detect`, attrs writes over the stand-ins and so leaves no gap.
                attrs.frozen(slots=False, auto_detect=False, repr=False, kw_only=kw_only)(kind)

    if "__repr__" not in vars(kind):
        kind.__repr__ = _represent  # type: ignore[assignment, method-assign]
    for name in _ADDED:
        setattr(kind, name, _Pending(name, kind, complete))
    return kind


if TYPE_CHECKING:
    from attrs import frozen
else:

    def frozen(kind=None, *, kw_only=False):
        return _postpone(kind, kw_only) if kind else partial(_postpone, kw_only=kw_only)
