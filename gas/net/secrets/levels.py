"""How much a viewer may see of an actor. It sees whatever is at or below its level."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from enum import IntEnum
from typing import Final, TypeVar

K = TypeVar("K", bound=Hashable)


class Level(IntEnum):
    EVERYONE = 0
    TEAM = 1
    OWNER = 2
    SERVER = 3

    @classmethod
    def of(cls, visible_to: str) -> Level:
        return cls[visible_to.upper()]


EVERYONE: Final = Level.EVERYONE
TEAM: Final = Level.TEAM
OWNER: Final = Level.OWNER
SERVER: Final = Level.SERVER


class Levels(dict[K, Level]):
    """The level of each thing that someone may not see. Everything else is for everyone."""

    def __init__(self, levels: Iterable[tuple[K, Level]] = ()) -> None:
        for key, level in levels:
            self.raise_to(key, level)

    def __missing__(self, key: K) -> Level:
        return EVERYONE

    def raise_to(self, key: K, level: Level) -> bool:
        """Returns whether that made it more secret."""
        higher = level > self[key]
        if higher:
            self[key] = level
        return higher

    def above(self, viewer: Level) -> frozenset[K]:
        """What is hidden from a viewer."""
        return frozenset([key for key, level in self.items() if level > viewer])

    def strictest(self, keys: Iterable[K]) -> Level:
        return max((self[key] for key in keys), default=EVERYONE)
