"""Results as plain text."""

from __future__ import annotations

from gas.errors import printable_lines
from gas.explain.wording import columns
from gas.sim.results import Outcome
from gas.sim.tables import Table, headline, remarks, tables


def text(outcome: Outcome) -> str:
    blocks = [[headline(outcome)], *map(_lines, tables(outcome)), remarks(outcome)]
    return "\n\n".join(filter(None, map(printable_lines, blocks)))


def _lines(table: Table) -> list[str]:
    figures = [place for place, name in enumerate(table.header) if name and place >= table.labels]
    return [table.title, *columns([table.header, *table.rows], "  ", figures)]
