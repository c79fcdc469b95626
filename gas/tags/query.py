"""Nested questions about a set of tags."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from attrs import field

from gas._classes import frozen
from gas.errors import GasError, shown


@frozen(kw_only=True)
class TagQuery:
    """A test on tags. Each part that is given must hold; an item is a tag or another query."""

    all: Sequence[str | TagQuery] = field(default=(), metadata={"doc": "Every item matches."})
    any: Sequence[str | TagQuery] | None = field(
        default=None, metadata={"doc": "At least one item matches."}
    )
    none: Sequence[str | TagQuery] = field(default=(), metadata={"doc": "No item matches."})
    exact: bool = field(default=False, metadata={"doc": "A child tag does not match its parent."})

    def __attrs_post_init__(self) -> None:
        for part in (self.all, self.any, self.none):
            if isinstance(part, str):
                raise GasError(f"a query takes lists of tags: write [{shown(part)}]")

    def test(self, holds: Callable[[str, bool], object]) -> bool:
        """Answer the query, given `holds(tag, exact)`."""

        def matches(item: str | TagQuery) -> object:
            return holds(item, self.exact) if isinstance(item, str) else item.test(holds)

        return (
            (not self.all or all(map(matches, self.all)))
            and (self.any is None or any(map(matches, self.any)))
            and not (self.none and any(map(matches, self.none)))
        )

    def tags(self) -> Iterator[str]:
        """Every tag that the query names."""
        for item in (*self.all, *(self.any or ()), *self.none):
            yield from (item,) if isinstance(item, str) else item.tags()

    def __str__(self) -> str:
        parts = {"all": self.all or None, "any": self.any, "none": self.none or None}
        suffix = "_exact" if self.exact else ""
        return " and ".join(
            f"{name}{suffix}({', '.join(map(str, items))})"
            for name, items in parts.items()
            if items is not None
        )
