"""Errors of timers and listeners, which wait until the game's call has finished its work."""

from __future__ import annotations

import logging
from typing import Final

logger = logging.getLogger("gas")

_KEPT: Final = 20


class HeldErrors:
    """The first is raised, the next few are logged, and the rest are only counted."""

    __slots__ = ("count", "_first", "_further")

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self.count = 0
        self._first: Exception | None = None
        self._further: list[str] = []

    def append(self, error: Exception) -> None:
        self.count += 1
        if self._first is None:
            self._first = error
        elif self.count <= _KEPT:
            self._further.append(str(error))

    def raise_first(self) -> None:
        first, further, count = self._first, self._further, self.count
        self.clear()
        for message in further:
            logger.error("a further error in the same call: %s", message)
        if count > _KEPT:
            logger.error("and %d more errors in the same call", count - _KEPT)
        if first is not None:
            raise first
