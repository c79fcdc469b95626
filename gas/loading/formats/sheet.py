"""A sheet: named columns and rows of cells, whether it came from CSV, TSV or JSON."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from attrs import Factory, define, evolve

from gas.errors import shown
from gas.loading.documents import Plain
from gas.loading.formats import unreal_values
from gas.loading.formats.draft import Draft
from gas.loading.formats.merging import folded
from gas.loading.formats.numbers import Numbers

_SPREADSHEET_ERROR = re.compile(r"#[^\W\d][\w/¡¿]*[!?]|#[¡¿].*|#N/[AD]|#NV|#{3,}|Err:\d+")
_KEY_COLUMNS = ("id", "", "key", "rowname", "name")  # folded, so the empty one is also `---`
_TOTALS = {"total", "totals", "grandtotal", "sum", "summe", "gesamt", "totale", "итого"}


def truth(cell: object) -> bool | None:
    """A cell as true or false, in the words of Excel's commoner languages, or None."""
    word = str(cell).casefold()
    if word in ("true", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar", "истина"):
        return True
    return False if word in ("false", "falsch", "faux", "falso", "onwaar", "ложь") else None


@define
class Row:
    """The cells that are filled, by column."""

    line: int
    cells: dict[str, Plain]
    lines: Mapping[str, int] = Factory(dict)  # of cells that are not on the row's own line
    surplus: tuple[str, ...] = ()  # cells under no column

    def line_of(self, column: str) -> int:
        return self.lines.get(column, self.line)


@define
class Sheet:
    draft: Draft
    header_line: int
    columns: list[str]  # the first holds the names of the rows
    rows: list[Row]
    numbers: Numbers
    is_json: bool = False

    def column(self, *names: str) -> str | None:
        """The first column with one of these folded names."""
        return next((column for column in self.columns if folded(column) in names), None)

    def name_column(self) -> str:
        """In Unreal's tables, the column of row names, wherever it has been moved."""
        return self.column("", "name", "rowname") or self.columns[0]

    def read_unreal_cells(self) -> None:
        """Turn structs, tags and localised text into the values that they stand for."""
        for row in self.rows:
            for column, cell in row.cells.items():
                try:
                    row.cells[column] = unreal_values.read_cell(cell)
                except ValueError as error:
                    self.draft.report(row.line_of(column), f"{error} in {shown(cell)}")
        self.draft.check()

    def key_column(self, usual: str | None = None) -> str:
        """The `usual` column, by default `---` or the first, unless only an `id` names each row."""

        def names_each_row(column: str) -> bool:
            names = {str(row.cells[column]) for row in self.rows if column in row.cells}
            return len(names) == len(self.rows)

        if usual is None:
            usual = "---" if "---" in self.columns else self.columns[0]
        others = [self.column(name) for name in _KEY_COLUMNS]
        choices = [usual, *(column for column in others if column)]
        # Where no column is sound, the faults of the id are the ones to report.
        fallback = others[0] if others[0] and folded(usual) not in _KEY_COLUMNS else usual
        return next(filter(names_each_row, choices), fallback)

    def named_rows(self, usual: str | None = None) -> Iterator[tuple[str, Row]]:
        """Each sound row with its name, which is taken out of its cells."""
        key = self.key_column(usual)
        advice = "" if folded(key) in _KEY_COLUMNS else "; if another column names rows, head it id"
        seen: dict[str, int] = {}
        for whole in self.rows:
            row = evolve(whole, cells=dict(whole.cells))
            name = row.cells.pop(key, "")
            name = str(name) if isinstance(name, str | int | float) else ""
            errors = [] if self.is_json else _spreadsheet_errors(row)
            if row.surplus:
                problem = (
                    f"{shown(row.surplus[0])} is under no column of the header on line"
                    f" {self.header_line}; name its column, or quote cells that hold the separator"
                )
                if whole is self.rows[0]:
                    problem += f"; if line {self.header_line} is a title, start it with //"
            elif not name.strip():
                problem = f"this row has no name in the {repr(key) if key else 'first'} column"
                problem += advice
            elif name in seen:
                problem = f"{shown(name)} is already the name of the row on line {seen[name]}"
                problem += advice
            elif not row.cells and len(self.columns) > 1:
                problem = f"the row {shown(name)} has no values; if it is a note, start it with //"
            elif whole is self.rows[-1] and len(seen) > 1 and self._is_total(name):
                problem = f"{shown(name)} looks like a sum of the rows; delete it, or move it up"
            elif errors:
                problem = f"{shown(errors[0])} is an error from the spreadsheet; fix its formula"
            else:
                seen[name] = row.line
                yield name, row
                continue
            self.draft.report(row.line, problem)

    def _is_total(self, name: str) -> bool:
        return not self.is_json and folded(name).rstrip(":") in _TOTALS

    def value(self, row: Row, column: str, *path: str) -> Plain:
        """A cell as a number or a boolean if it is written as one. None once reported."""
        cell = row.cells[column]
        if not isinstance(cell, str) or isinstance(cell, unreal_values.Text):
            return cell
        try:
            number = self.numbers.read(cell)
        except ValueError as error:
            self.draft.report(row.line_of(column), str(error), *path)
            return None
        if number is not None:
            return number
        return cell if (boolean := truth(cell)) is None else boolean

    def number(self, row: Row, column: str, *path: str) -> float | None:
        """A cell that must be a number. None once reported."""
        value = self.value(row, column, *path) if column in row.cells else ""
        if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e308:
            return float(value)
        if value is not None:
            got = shown(row.cells[column]) if column in row.cells else "nothing"
            message = f"expected a number under {shown(column)}, got {got}"
            self.draft.report(row.line_of(column), message, *path)
        return None


def _spreadsheet_errors(row: Row) -> list[str]:
    texts = (cell for cell in row.cells.values() if isinstance(cell, str))
    return [cell for cell in texts if _SPREADSHEET_ERROR.fullmatch(cell)]
