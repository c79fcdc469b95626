"""Unreal's JSON export of a table, a list of objects with a `Name` each, as a sheet."""

from __future__ import annotations

from gas.errors import shown
from gas.loading.documents import Plain
from gas.loading.formats.draft import Draft
from gas.loading.formats.numbers import Numbers
from gas.loading.formats.sheet import Row, Sheet
from gas.loading.lines import key_lines

_NAME = "Name"


def json_sheet(name: str, text: str, items: list[Plain]) -> Sheet:
    draft, lines, rows = Draft(name), key_lines(text, in_json=True)[0], []
    for index, item in enumerate(items):
        line = lines.get((index,), 1)
        if not isinstance(item, dict):
            draft.report(line, f'expected a row such as {{"Name": ...}}, got {shown(item)}')
            continue
        cells: dict[str, Plain] = {}
        cell_lines: dict[str, int] = {}
        for key, cell in item.items():
            column = _NAME if key.strip().title() == _NAME else key.strip()
            if column in cell_lines:
                draft.report(line, f"the key {shown(column)} is in this row twice")
            cell_lines[column] = lines.get((index, key), line)
            if cell is not None:
                cells[column] = cell.strip() if isinstance(cell, str) else cell
        rows.append(Row(line, cells, cell_lines))
    columns = list(dict.fromkeys([_NAME, *(column for row in rows for column in row.lines)]))
    return Sheet(draft, 1, columns, rows, Numbers((), "."), is_json=True)
