"""CSV and TSV text as a sheet, whatever the separator and whatever surrounds the table."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from gas.errors import ContentError, shown
from gas.loading.documents import unreadable
from gas.loading.formats.draft import Draft
from gas.loading.formats.numbers import Numbers
from gas.loading.formats.sheet import Row, Sheet

# Each separator, with the decimal mark that goes with it. A comma is last because it is
# also found inside cells.
_SEPARATORS = {"\t": "", ";": ",", "|": "", ",": "."}
_SAMPLE_ROWS = 200
PADDING = re.compile("[\u200b\u200e\u200f\u2060\ufeff]")

Record = tuple[int, dict[int, str]]  # its first line, and its filled cells by position


def delimited_sheet(name: str, text: str) -> Sheet:
    lines = [f"{line}\n" for line in PADDING.sub("", text).rstrip().split("\n")] + ["\n"]
    if declared := re.fullmatch(r'"?sep=([^"\n])"?\W*', lines[0], re.IGNORECASE):
        separator, lines[0] = declared[1], "\n"
    else:
        present = [each for each in _SEPARATORS if each in text] or [","]
        separator = max(present, key=lambda each: _split_rows(name, lines, each))
    records = list(_records(name, lines, separator))
    if not records:
        raise unreadable(name, 1, "this file is empty; expected a header and rows")
    return sheet_of(name, records, _SEPARATORS.get(separator, ""))


def sheet_of(name: str, records: list[Record], usual_mark: str) -> Sheet:
    """Find the header among the rows. `usual_mark` is the decimal mark to expect, if any."""
    margin = min((min(cells) for _, cells in records if len(cells) > 1), default=0)
    start = _header_index(records, margin)
    header_line, header = records[start]
    header = {min(margin, *header): ""} | header  # The corner cell may be empty.

    draft = Draft(name)
    seen: set[str] = set()
    for column in header.values():
        if column.casefold() in seen:
            draft.report(header_line, f"the column {shown(column)} is in the header twice")
        seen.add(column.casefold())
    draft.check()

    rows = [
        Row(
            line,
            {header[at]: cell for at, cell in cells.items() if at in header},
            surplus=tuple(cell for at, cell in cells.items() if at not in header),
        )
        for line, cells in records[start + 1 :]
        if cells != records[start][1]  # Pasted tables repeat their header.
    ]
    every_cell = (cell for _, cells in records[start:] for cell in cells.values())
    return Sheet(draft, header_line, list(header.values()), rows, Numbers(every_cell, usual_mark))


def filled_cells(row: Iterable[str]) -> dict[int, str]:
    """The cells that hold something, by position. A comment has none."""
    cells = {at: cell for at, text in enumerate(row) if (cell := text.strip())}
    first = next(iter(cells.values()), "")
    is_note = first.startswith("//") and 0 in cells or first[:1] == "#" and len(cells) == 1
    return {} if is_note else cells


def _split_rows(name: str, lines: list[str], separator: str) -> int:
    """How many of the first rows a separator splits."""
    count = 0
    with suppress(ContentError):
        for _, cells in islice(_records(name, lines, separator), _SAMPLE_ROWS):
            count += max(cells) > 0
    return count


def _records(name: str, lines: list[str], separator: str) -> Iterator[Record]:
    """The rows that are not blank or comments. A quoted cell may run over several lines."""
    start = end = 0

    def feed() -> Iterator[str]:
        nonlocal start, end
        for line in lines:
            end += 1
            if end == start + 1 and line.lstrip().startswith("//"):
                start = end  # A comment may hold a lone quote, so csv must not see it.
            else:
                yield line

    try:
        for record in csv.reader(feed(), delimiter=separator, skipinitialspace=True):
            if end - start > 1:  # Only strict reading tells a long cell from an unclosed quote.
                list(csv.reader(lines[start:end], delimiter=separator, strict=True))
            if cells := filled_cells(record):
                yield start + 1, cells
            start = end
    except csv.Error as error:
        too_long = "field limit" in str(error)
        message = "a cell is too long, or its quote" if too_long else "a quote in this row"
        raise unreadable(name, start + 1, f"{message} is not closed") from None


def _header_index(records: list[Record], margin: int) -> int:
    """Skip titles: rows of one cell, and a `label, value` block with a blank row below it."""

    def width(index: int) -> int:
        return max(records[index][1]) - margin + 1

    # A header has two cells, or one if it is the empty corner and a single column.
    pairs = all(width(index) <= 2 for index in range(len(records)))
    headers = (at for at, (_, cells) in enumerate(records) if len(cells) > 1 or pairs)
    first = next((index for index in headers if width(index) > 1), None)
    if first is None:
        lone = (at for at, (_, cells) in enumerate(records) if cells[min(cells)].lower() == "tag")
        return next(lone, 0)
    wide = next((index for index in range(first, len(records)) if width(index) > 2), first)
    set_apart = wide > first and records[wide][0] > records[wide - 1][0] + 1
    is_tag_header = "tag" in map(str.lower, records[first][1].values())
    return wide if set_apart and wide + 1 < len(records) and not is_tag_header else first
