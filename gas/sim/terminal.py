"""Results as plain text."""

from __future__ import annotations

from collections.abc import Iterator

from gas.errors import printable
from gas.sim.results import Outcome
from gas.sim.tables import Table, headline, remarks, tables


def text(outcome: Outcome) -> str:
    blocks = [[headline(outcome)], *map(_lines, tables(outcome)), remarks(outcome)]
    return "\n\n".join(filter(None, ("\n".join(map(printable, block)) for block in blocks)))


def _lines(table: Table) -> Iterator[str]:
    rows = [[printable(cell) for cell in row] for row in (table.header, *table.rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    yield table.title
    for row in rows:
        cells = (
            cell.ljust(width) if place < table.labels or not name else cell.rjust(width)
            for place, (cell, width, name) in enumerate(zip(row, widths, table.header, strict=True))
        )
        yield f"  {'  '.join(cells)}".rstrip()
