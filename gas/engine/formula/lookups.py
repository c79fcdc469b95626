"""Curves and tables."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence

from gas.engine.formula.maths import lerp
from gas.errors import GasError, shown, unknown
from gas.tags import TagRegistry

ANY_OTHER = "*"


class CurveFunction:
    """Call it with x. Outside its points it holds the nearest value."""

    __slots__ = ("xs", "ys", "interpolation")

    def __init__(self, points: Sequence[Sequence[float]], interpolation: str) -> None:
        ordered = sorted((point[0], point[1]) for point in points)
        self.xs = tuple(float(x) for x, _ in ordered)
        self.ys = tuple(float(y) for _, y in ordered)
        self.interpolation = interpolation

    def __call__(self, x: float) -> float:
        xs, ys = self.xs, self.ys
        if not isinstance(x, float | int) or x != x:
            raise GasError(f"a curve takes a number, not {shown(x)}")
        right = bisect_right(xs, x)
        left = max(right - 1, 0)
        if not 0 < right < len(xs) or self.interpolation == "step":
            return ys[left]
        width = xs[right] - xs[left]
        t = (x - xs[left]) / width
        straight = lerp(ys[left], ys[right], t)
        if self.interpolation == "linear":
            return straight
        rise = ys[right] - ys[left]
        leaving, arriving = self._slope(left) * width - rise, rise - self._slope(right) * width
        return straight + t * (1 - t) * lerp(leaving, arriving, t)  # a cubic Hermite segment

    def _slope(self, index: int) -> float:
        xs, ys = self.xs, self.ys
        if index in (0, len(xs) - 1):
            return 0.0
        return (ys[index + 1] - ys[index - 1]) / (xs[index + 1] - xs[index - 1])


def table_key(key: object) -> object:
    """Keys match without regard to case, and `3`, `3.0` and `"3"` are one key."""
    if isinstance(key, bool):
        return str(key).casefold()
    if isinstance(key, str):
        try:
            return float(key) if key[-1:].isdigit() else key.casefold()
        except ValueError:
            return key.casefold()
    return key


class Table:
    """Nested rows. Call it with one key for each level; a `*` row answers for any other key."""

    __slots__ = ("name", "rows", "spellings", "tags")

    def __init__(self, name: str, rows: Mapping[str, object], tags: TagRegistry) -> None:
        self.name, self.tags = name, tags
        self.spellings = tuple(rows)
        self.rows = {
            table_key(tags.find(key) or key): (
                Table(f"{name}.{key}", row, tags) if isinstance(row, Mapping) else row
            )
            for key, row in rows.items()
        }

    def __call__(self, *keys: object) -> object:
        found: object = self
        for key in keys:
            if not isinstance(found, Table):
                raise GasError(f"table {self.name!r} has no level for the key {shown(key)}")
            found = found.row(key)
        if isinstance(found, Table):
            raise GasError(f"table {found.name!r} needs one more key")
        return found

    def row(self, key: object) -> object:
        rows = self.rows
        row = rows.get(table_key(key))
        if row is None:  # It may be the old name of a tag.
            row = rows.get(table_key(self.tags.find(key)), rows.get(ANY_OTHER))
        if row is None:
            raise GasError(f"table {self.name!r}: " + unknown("key", key, self.spellings))
        return row

    def words(self) -> Iterator[str]:
        """Its keys, and the text in its cells."""
        yield from self.spellings
        for row in self.rows.values():
            if isinstance(row, Table):
                yield from row.words()
            else:
                items = row if isinstance(row, tuple) else (row,)
                yield from (item for item in items if isinstance(item, str))
