"""Sheets of tags, curves and attributes."""

from __future__ import annotations

from gas.errors import shown
from gas.loading.formats.numbers import readings
from gas.loading.formats.sheet import Row, Sheet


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
        if not isinstance(tag, str):
            sheet.draft.report(row.line, "this row has no Tag; if it is a note, start it with //")
        else:  # People leave the commas of a comment unquoted.
            sheet.draft.declare_tag(tag, ", ".join([description, *row.surplus]), row.line)


def read_curves(sheet: Sheet, title: str, interpolation: str | None = None) -> None:
    """Unreal's curve table: the header holds x, and each row is a curve."""
    xs = _keys(sheet)
    longest = max((_own_keys(row, xs) for row in sheet.rows), key=len)
    for name, row in sheet.named_rows():
        path = ("curves", name)
        if gap := _lost_key(sheet, row, xs, longest):
            keys = len(longest if sheet.is_json else xs)
            message = (
                f"{len(row.cells)} values for {keys} keys, and none under {shown(gap)}; give all"
                " the curves the same keys, since Unreal exports each with those of the longest"
            )
            sheet.draft.report(row.line, message, *path)
            continue
        columns = _own_keys(row, xs) if sheet.is_json else sorted(xs, key=xs.__getitem__)
        points = [[xs[each], sheet.number(row, each, *path)] for each in columns]
        curve = {"interpolation": interpolation} if interpolation else {}
        sheet.draft.put(path, {"points": points, **curve}, row.line)


def _own_keys(row: Row, xs: dict[str, float]) -> list[str]:
    return sorted(row.lines.keys() & xs.keys(), key=xs.__getitem__)


def _lost_key(sheet: Sheet, row: Row, xs: dict[str, float], longest: list[str]) -> str | None:
    """The first key that a short row lacks, if the row's own keys may have been lost.

    Unreal's JSON export labels a short row with the first keys of the longest. Other keys were
    written by hand, and a curve of one point is the same wherever that point is.
    """
    if not sheet.is_json:
        return next((column for column in xs if column not in row.cells), None)
    own = [xs[column] for column in _own_keys(row, xs)]
    is_exported = 1 < len(own) < len(longest) and own == [xs[key] for key in longest[: len(own)]]
    return longest[len(own)] if is_exported else None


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
