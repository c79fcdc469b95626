"""Sheets of look-up data, for `table('title', row, column)`."""

from __future__ import annotations

import re

from gas import limits
from gas.errors import shown
from gas.loading.documents import Plain
from gas.loading.formats import unreal_values
from gas.loading.formats.numbers import is_bracketed, readings
from gas.loading.formats.sheet import Row, Sheet

_FAILED_NUMBER = re.compile(r"^\W|\b\d|^(?:n/?a|nan|null|inf|infinity)$", re.IGNORECASE)
_NUMBER_LIST = re.compile(r"\((?:\s*+-?[\d.]++\s*+(?:,|(?=\))))*+\)")

_Path = tuple[str, str, str, str]  # "tables", the title, the row and the column


def read_lookup(sheet: Sheet, title: str) -> None:
    if len(sheet.columns) < 2:
        message = "expected two or more columns, separated by commas, semicolons or tabs"
        sheet.draft.report(sheet.header_line, message)
        return
    if not sheet.is_json and _has_second_header(sheet):
        message = (
            f"this looks like the header; if line {sheet.header_line} is a title, start it with //"
        )
        sheet.draft.report(sheet.rows[0].line, message)
        return
    arrays = dict.fromkeys([] if sheet.is_json else _array_columns(sheet))
    cells: list[tuple[_Path, Plain, int]] = []
    keys: set[str] = set()
    for name, row in sheet.named_rows():
        key = _row_key(sheet, name, row, keys)
        for column in dict.fromkeys([*row.cells, *arrays]):
            path = ("tables", title, key, column)
            cells.append((path, _cell(sheet, row, path, column in arrays), row.line_of(column)))
    numeric = {path[-1] for path, value, _ in cells if isinstance(value, float)}
    for path, value, line in cells:
        is_text = type(value) is str and not sheet.is_json
        if is_text and path[-1] in numeric and _FAILED_NUMBER.search(str(value)):
            message = f"expected a number, as in the rest of the column, got {shown(value)}"
            sheet.draft.report(line, message, *path)
        sheet.draft.put(path, _with_levels(value), line)


def _cell(sheet: Sheet, row: Row, path: _Path, is_array: bool) -> Plain:
    column = path[-1]
    if is_array and column not in row.cells:
        return []  # Unreal leaves the cell of an empty array empty.
    cell = row.cells[column]
    if sheet.is_json or not isinstance(cell, str):
        return cell
    return unreal_values.read_text(cell) if is_array else sheet.value(row, column, *path)


def _with_levels(value: Plain) -> Plain:
    """An array of structs becomes one more level of the table, with the keys 0, 1, 2."""
    if isinstance(value, list) and any(isinstance(item, list | dict) for item in value):
        value = {str(index): item for index, item in enumerate(value)}
    if isinstance(value, dict):
        return {key: _with_levels(item) for key, item in value.items() if item is not None}
    return value


def _array_columns(sheet: Sheet) -> list[str]:
    """The columns of Unreal's arrays. An accountant also writes `(3)`, and means -3."""
    cells = [cell for row in sheet.rows for cell in row.cells.values()]
    if all(type(cell) is str and not cell.startswith("(") for cell in cells):
        return []
    columns: dict[str, list[Row]] = {}
    for row in sheet.rows:
        for column in row.cells:
            columns.setdefault(column, []).append(row)
    is_unreal = "---" in sheet.columns or any(_only_unreal_writes(sheet, each) for each in cells)
    arrays = []
    key = sheet.key_column()
    for column in (each for each in sheet.columns if each != key):
        rows = columns.get(column, [])
        bracketed = [row for row in rows if _may_be_array(row.cells[column])]
        doubtful = next((row for row in bracketed if readings(str(row.cells[column]))), None)
        if is_unreal and rows and len(bracketed) == len(rows):
            arrays.append(column)
        elif doubtful and (is_unreal or len(bracketed) == len(rows)):
            cell = str(doubtful.cells[column])
            message = (
                f"{shown(cell)} could be a negative number or one of Unreal's arrays; write"
                f" -{cell[1:-1]} for the first. For the second, head the column of names with ---"
                " and bracket every cell of this column"
            )
            sheet.draft.report(doubtful.line, message)
    if len(arrays) * len(sheet.rows) > limits.PACK_WORDS:  # An empty cell is an empty array.
        message = f"a table may have at most {limits.PACK_WORDS:,} cells of arrays"
        sheet.draft.report(sheet.header_line, message)
    sheet.draft.check()
    return arrays


def _may_be_array(cell: Plain) -> bool:
    if type(cell) is not str:
        return isinstance(cell, list)
    is_amount = bool(readings(cell)) and not _NUMBER_LIST.fullmatch(cell)  # such as ($3)
    return is_bracketed(cell) and not is_amount


def _only_unreal_writes(sheet: Sheet, cell: Plain) -> bool:
    if not isinstance(cell, str) or isinstance(cell, unreal_values.Text):
        return True
    if not _NUMBER_LIST.fullmatch(cell):
        return False
    marks = readings(cell).keys()
    return not marks or (marks == {","} and not sheet.numbers.may_use(","))


def _has_second_header(sheet: Sheet) -> bool:
    """Whether a title of several cells was taken for the header: words stand over numbers."""

    def is_number(row: Row, column: str) -> bool:
        return bool(readings(str(row.cells.get(column, ""))))

    first, *rest = sheet.rows
    if "---" in first.cells.values():
        return True
    if not rest or any(is_number(first, column) for column in first.cells):
        return False
    words = (column for column, cell in first.cells.items() if not _may_be_array(cell))
    numeric = [column for column in words if all(is_number(row, column) for row in rest)]
    set_apart = first.line > sheet.header_line + 1
    return len(numeric) + set_apart > 1


def _row_key(sheet: Sheet, name: str, row: Row, taken: set[str]) -> str:
    """A row named by a number is found by that number, however the locale writes it."""
    key = name
    if not name.isdecimal() and readings(name):
        key = repr(sheet.number(Row(row.line, {"": name}), "") or 0.0)
    if key in taken:
        sheet.draft.report(row.line, f"{shown(name)} is the same key as an earlier row's")
    taken.add(key)
    return key
