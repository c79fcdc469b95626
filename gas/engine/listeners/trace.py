"""A log of everything that happens in a world."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from types import UnionType
from typing import TYPE_CHECKING, TypeVar, overload

from gas.engine.listeners.records import Record
from gas.errors import GasError, shown

if TYPE_CHECKING:
    from gas.engine.listeners.dispatcher import Dispatcher

R = TypeVar("R", bound=Record)


class Trace(Sequence[Record]):
    """The newest records of a world, oldest first. Restoring drops those that were undone."""

    def __init__(self, dispatcher: Dispatcher, limit: int) -> None:
        self._dispatcher = dispatcher
        self._records: deque[Record] = deque(maxlen=limit)

    def stop(self) -> None:
        """Record nothing more."""
        self._dispatcher.stop_trace(self)

    def clear(self) -> None:
        """Drop the records so far."""
        self._records.clear()

    def of(self, kind: type[R]) -> list[R]:
        """The records of one class."""
        if not isinstance(kind, type | UnionType | tuple):
            raise GasError(f"expected a class of records, such as gas.TagChange, got {shown(kind)}")
        return [record for record in self._records if isinstance(record, kind)]

    @overload
    def __getitem__(self, index: int) -> Record:
        ...

    @overload
    def __getitem__(self, index: slice) -> list[Record]:
        ...

    def __getitem__(self, index: int | slice) -> Record | list[Record]:
        return list(self._records)[index] if isinstance(index, slice) else self._records[index]

    def __iter__(self) -> Iterator[Record]:
        return iter(tuple(self._records))

    def __len__(self) -> int:
        return len(self._records)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        return "\n".join(map(repr, self._records)) or "<empty trace>"
