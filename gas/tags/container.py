"""Sets of tags, and the questions that any holder of tags can answer."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from gas.errors import GasError, shown
from gas.tags.query import TagQuery
from gas.tags.registry import GameplayTag, TagRegistry


def _listed(tags: Iterable[str]) -> tuple[str, ...]:
    if isinstance(tags, str) or not isinstance(tags, Iterable):
        raise GasError(f"expected a list of tags, got {shown(tags)}; write [{shown(tags)}]")
    return tuple(tags)


class TagMatcher:
    """Hierarchical matching. An undeclared tag is an error in every question."""

    __slots__ = ()

    def has(self, tag: str, exact: bool = False) -> bool:
        """Whether `tag` is held or, unless `exact`, a tag below it is."""
        raise NotImplementedError

    def has_exact(self, tag: str) -> bool:
        """Whether this very tag is held."""
        return self.has(tag, True)

    def has_any(self, tags: Iterable[str], exact: bool = False) -> bool:
        return True in [self.has(tag, exact) for tag in _listed(tags)]

    def has_all(self, tags: Iterable[str], exact: bool = False) -> bool:
        return False not in [self.has(tag, exact) for tag in _listed(tags)]

    def has_none(self, tags: Iterable[str], exact: bool = False) -> bool:
        return not self.has_any(tags, exact)

    def matches(self, query: TagQuery) -> bool:
        """Whether a `TagQuery` holds."""
        if not isinstance(query, TagQuery):
            raise GasError(f"expected a TagQuery, got {shown(query)}")
        for tag in query.tags():  # A misspelt tag must not hide behind a short circuit.
            self.has(tag)
        return query.test(self.has)


class GameplayTagContainer(TagMatcher):
    """An immutable set of declared tags: `GameplayTagContainer(content.tags, ["Elem.Fire"])`."""

    __slots__ = ("_registry", "explicit", "implied")

    def __init__(self, registry: TagRegistry, tags: Iterable[str] = ()) -> None:
        self._registry = registry
        try:
            canonical = registry.canonical
        except AttributeError:
            raise GasError(f"expected `content.tags` first, got {shown(registry)}") from None
        self.explicit = frozenset(map(canonical, _listed(tags)))
        self.implied = frozenset(each for tag in self.explicit for each in registry.lineage[tag])

    def has(self, tag: str, exact: bool = False) -> bool:
        """Whether `tag` is held or, unless `exact`, a tag below it is."""
        return self._registry.canonical(tag) in (self.explicit if exact else self.implied)

    def __contains__(self, tag: str) -> bool:
        return self.has(tag)

    def __or__(self, other: Iterable[str]) -> GameplayTagContainer:
        return GameplayTagContainer(self._registry, (*self.explicit, *_listed(other)))

    def __iter__(self) -> Iterator[GameplayTag]:
        return (GameplayTag(tag, self._registry) for tag in sorted(self.explicit))

    def __len__(self) -> int:
        return len(self.explicit)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, GameplayTagContainer) and self.explicit == other.explicit

    def __hash__(self) -> int:
        return hash(self.explicit)

    def __repr__(self) -> str:
        return f"GameplayTagContainer({sorted(self.explicit)})"
