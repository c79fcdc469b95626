"""Sheets of tags, curves, attributes and look-up data."""

from __future__ import annotations

import re
from typing import Any

from gas.errors import shown
from gas.loading.formats.numbers import readings
from gas.loading.formats.sheet import Row, Sheet

_FAILED_NUMBER = re.compile(r"^\W|\b\d|^(?:n/?a|nan|null|inf|infinity)$", re.IGNORECASE)


def _required(sheet: Sheet, name: str) -> str:
    column = sheet.column(name.lower())
    if column is None:
        sheet.draft.report(sheet.header_line, f"expected a column named {name}")
        sheet.draft.check()
    return column or ""


def read_tags(sheet: Sheet, title: str) -> None:
    """Unreal's gameplay tag table. Its row names mean nothing."""
    column = _required(sheet, "Tag")
    comment = sheet.column("devcomment") or sheet.column("comment", "description")
    for row in sheet.rows:
        tag = row.cells.get(column)
        description = str(row.cells.get(comment, "")) if comment else ""
        if isinstance(tag, dict):  # how Unreal exports a tag as JSON
            tag = tag.get("TagName")
        if not isinstance(tag, str):
            sheet.draft.report(row.line, "this row has no Tag; if it is a note, start it with //")
        else:  # People leave the commas of a comment unquoted.
            sheet.draft.declare_tag(tag, ", ".join([description, *row.surplus]), row.line)


def read_curves(sheet: Sheet, title: str, interpolation: str | None = None) -> None:
    """Unreal's curve table: the header holds x, and each row is a curve."""
    xs = _keys(sheet)
    for name, row in sheet.named_rows():
        path = ("curves", name)
        if not sheet.is_json and len(row.cells) < len(xs):
            gap = next(column for column in xs if column not in row.cells)
            message = (
                f"{len(row.cells)} values for {len(xs)} keys, and none under {shown(gap)}; fill the"
                " row, or export the table as JSON, where each row keeps its own keys"
            )
            sheet.draft.report(row.line, message, *path)
            continue
        columns = row.lines.keys() & xs.keys() if sheet.is_json else xs
        points = [
            [xs[each], sheet.number(row, each, *path)]
            for each in sorted(columns, key=xs.__getitem__)
        ]
        curve = {"interpolation": interpolation} if interpolation else {}
        sheet.draft.put(path, {"points": points, **curve}, row.line)


def _keys(sheet: Sheet) -> dict[str, float]:
    """The x of each column."""
    columns = sheet.columns[1:]
    if len(columns) == 1 and not sheet.is_json and not readings(columns[0]):
        return {columns[0]: 0.0}  # as Unreal reads text
    lines = {key: at for row in reversed(sheet.rows) for key, at in row.lines.items()}
    xs: dict[str, float] = {}
    seen: dict[float, str] = {}
    for column in columns:
        line = lines.get(column, sheet.header_line)
        if not readings(column):
            message = (
                f"a curve's key must be a number, not {shown(column)}; if this is look-up data,"
                " put .table before the file's extension"
            )
            sheet.draft.report(line, message)
        elif (x := sheet.number(Row(line, {column: column}), column)) is not None:
            xs[column] = x
            if seen.setdefault(x, column) != column and not sheet.is_json:
                sheet.draft.report(line, f"{shown(column)} is the same key as {shown(seen[x])}")
    sheet.draft.check()
    return xs


def read_attributes(sheet: Sheet, title: str, clamped: bool = False) -> None:
    """Unreal's AttributeMetaData. Unreal ignores its bounds, so real ones are often nonsense."""
    keys = {"initial": "BaseValue"} | ({"min": "MinValue", "max": "MaxValue"} if clamped else {})
    columns = {key: _required(sheet, name) for key, name in keys.items()}
    for name, row in sheet.named_rows(sheet.name_column()):
        owner, _, attribute = name.rpartition(".")
        if not (owner and attribute):
            sheet.draft.report(row.line, f"expected a name like Set.Attribute, got {shown(name)}")
            continue
        path = ("attribute_sets", owner, attribute)
        values = {
            key: sheet.number(row, column, *path)
            for key, column in columns.items()
            if key == "initial" or column in row.cells
        }
        sheet.draft.put(path, values, row.line)


def read_lookup(sheet: Sheet, title: str) -> None:
    """Look-up data, for `table('title', row, column)`."""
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
    cells: list[tuple[tuple[str, ...], Any, int]] = []
    keys: set[str] = set()
    path: tuple[str, ...]
    for name, row in sheet.named_rows():
        key = _row_key(sheet, name, row, keys)
        for column, cell in row.cells.items():
            path = ("tables", title, key, column)
            value = cell if sheet.is_json else sheet.value(row, column, *path)
            cells.append((path, value, row.line_of(column)))
    numeric = {path[-1] for path, value, _ in cells if isinstance(value, float)}
    for path, value, line in cells:
        is_text = isinstance(value, str) and not sheet.is_json
        if is_text and path[-1] in numeric and _FAILED_NUMBER.search(value):
            message = f"expected a number, as in the rest of the column, got {shown(value)}"
            sheet.draft.report(line, message, *path)
        sheet.draft.put(path, value, line)


def _has_second_header(sheet: Sheet) -> bool:
    """Whether a title of several cells was taken for the header: words stand over numbers."""
    first, *rest = sheet.rows
    if "---" in first.cells.values():
        return True
    if not rest or any(map(readings, first.cells.values())):
        return False
    numeric = [
        each for each in first.cells if all(readings(row.cells.get(each, "")) for row in rest)
    ]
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
