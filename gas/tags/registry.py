"""The tags that a pack declares, and their spelling."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import accumulate

from gas import limits
from gas.errors import GasError, unknown


def lineage_of(tag: str) -> tuple[str, ...]:
    """The tag and then its parents, nearest first."""
    return tuple(accumulate(tag.split("."), "{}.{}".format))[::-1]


def name_fault(name: str) -> str | None:
    """Why `name` cannot be a tag, or None if it can."""
    if len(name) > limits.TAG_LENGTH:
        return f"is longer than {limits.TAG_LENGTH} characters"
    if any(not part or part != part.strip() for part in name.split(".")):
        return "has an empty part, or a space beside a dot or at an end"
    if not name.isprintable() or any(char in name for char in "\"',"):
        return "has a quote, a comma or a control character"
    return None


class GameplayTag(str):
    """A declared tag, in its declared spelling."""

    __slots__ = ("_registry",)
    _registry: TagRegistry | None

    def __new__(cls, name: str, registry: TagRegistry | None = None) -> GameplayTag:
        tag = super().__new__(cls, name)
        tag._registry = registry
        return tag

    def __reduce__(self) -> tuple[type[GameplayTag], tuple[str]]:
        return GameplayTag, (str(self),)  # A game that stores one tag does not store them all.

    @property
    def parent(self) -> GameplayTag | None:
        """The tag one level up, or None at the top."""
        name = self.rpartition(".")[0]
        return GameplayTag(name, self._registry) if name else None

    def matches(self, other: str) -> bool:
        """Whether this is `other` or lies below it."""
        if self._registry is not None:
            other = self._registry.canonical(other)
        return other.casefold() in lineage_of(self.casefold())


class TagRegistry:
    """The declared tags with their implied parents. The first spelling of a tag is kept."""

    def __init__(self, declared: Mapping[str, str], redirects: Mapping[str, str]) -> None:
        self.lineage: dict[str, tuple[str, ...]] = {}
        self.descriptions: dict[str, str] = {}
        self._by_folded: dict[str, str] = {}
        for name, description in declared.items():
            tag = self._declare(name)
            self.descriptions[tag] = self.descriptions.get(tag) or description
        for old, new in redirects.items():
            if target := self.find(new):
                self._by_folded[old.casefold()] = target

    def _declare(self, name: str) -> str:
        parents: tuple[str, ...] = ()
        for part in name.split("."):
            spelt = f"{parents[0]}.{part}" if parents else part
            tag = self._by_folded.setdefault(spelt.casefold(), spelt)
            parents = self.lineage.setdefault(tag, (tag, *parents))
        return parents[0]

    @cached_property
    def children(self) -> dict[str, list[str]]:
        """The tags one level below each tag."""
        children: dict[str, list[str]] = {tag: [] for tag in self.lineage}
        for tag, *parents in self.lineage.values():
            if parents:
                children[parents[0]].append(tag)
        return children

    def find(self, name: object) -> str | None:
        """The declared spelling of `name`, following redirects, or None."""
        return self._by_folded.get(name.casefold()) if isinstance(name, str) else None

    def canonical(self, name: object) -> str:
        """As `find`, but an undeclared tag is an error."""
        tag = self.find(name)
        if tag is None:
            raise GasError(unknown("tag", name, self.lineage, "declare it in [tags]"))
        return tag

    def __getitem__(self, name: str) -> GameplayTag:
        return GameplayTag(self.canonical(name), self)

    def __contains__(self, name: object) -> bool:
        return self.find(name) is not None

    def __iter__(self) -> Iterator[GameplayTag]:
        return (GameplayTag(tag, self) for tag in self.lineage)

    def __len__(self) -> int:
        return len(self.lineage)
