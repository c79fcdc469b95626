"""Excel workbooks. Each sheet is read as the CSV that Excel would save from it."""

from __future__ import annotations

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from decimal import Decimal
from pathlib import PurePath
from typing import Protocol

from gas import limits
from gas.errors import ContentError, Problem, missing_extra
from gas.loading.documents import Document, plain_text, unreadable
from gas.loading.formats.delimited import PADDING, Record, filled_cells, sheet_of
from gas.loading.formats.kinds import sheet_document, split_word

# What Excel, LibreOffice and Google Sheets call a new sheet, in their commoner languages.
_UNNAMED = re.compile(
    r"(?:sheet|tabelle|tabellenblatt|feuil|feuille|hoja|foglio|planilha|página|blad|arkusz|лист"
    r"|シート|工作表) ?\d*",
    re.IGNORECASE,
)
_NOT_CALCULATED = "has a formula with no stored result; open the workbook in Excel and save it"


class _Cell(Protocol):
    value: object
    data_type: str
    number_format: str | None
    coordinate: str


def read_workbook(name: str, data: bytes) -> list[Document]:
    """A sheet's name stands for a CSV's file name. A lone `Sheet1` takes the workbook's."""
    try:
        sheets = dict(_sheets(name, data))
    except ImportError:
        raise unreadable(name, None, str(missing_extra("a workbook", "excel"))) from None
    except ContentError:
        raise
    except Exception:  # openpyxl lets through whatever its zip and XML parsers raise.
        message = "not a workbook that can be read; save it as .xlsx, with no password"
        raise unreadable(name, None, message) from None
    sheets = {title: rows for title, rows in sheets.items() if not _is_notes(title, rows)} or sheets
    if not sheets:
        raise unreadable(name, None, "this workbook is empty; expected a header and rows")
    book_title, book_word = split_word(PurePath(name).stem)
    documents: list[Document] = []
    problems: list[Problem] = []
    for sheet_name, records in sheets.items():
        title, word = split_word(sheet_name.strip())
        title = book_title if len(sheets) == 1 and _UNNAMED.fullmatch(title) else title
        try:
            sheet = sheet_of(f"{name}[{sheet_name}]", records, ".")
            documents.append(sheet_document(sheet, title, word or book_word))
        except ContentError as error:
            problems += error.problems
    if problems:
        raise ContentError(problems)
    return documents


def _is_notes(name: str, records: list[Record]) -> bool:
    """Whether a sheet is only lines of text. Of all tables, only a list of tags has one column."""
    cells = [cell.lower() for _, row in records for cell in row.values()]
    return len(cells) == len(records) and "tag" not in cells and not split_word(name.strip())[1]


def _sheets(name: str, data: bytes) -> Iterator[tuple[str, list[Record]]]:
    """The name and rows of each sheet that has any, and that is not named as a comment."""
    from openpyxl import load_workbook

    unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
    if unpacked > limits.FILE_BYTES:
        message = f"unpacked, a workbook may be at most {limits.FILE_BYTES >> 20} MiB"
        raise unreadable(name, None, message)
    with warnings.catch_warnings(action="ignore"):  # They concern styles and extensions.
        # openpyxl gives either formulas or their stored results, so both are read side by side.
        results, formulas = (
            load_workbook(io.BytesIO(data), read_only=True, data_only=only, keep_links=False)
            for only in (True, False)
        )
        cells_left = limits.PACK_WORDS
        for sheet, twin in zip(results.worksheets, formulas.worksheets, strict=True):
            if sheet.title.startswith("#"):
                continue
            sheet.reset_dimensions()  # Some programs store a wrong size.
            twin.reset_dimensions()
            records: list[Record] = []
            for line, (row, written) in enumerate(zip(sheet.rows, twin.rows, strict=True), 1):
                if (cells_left := cells_left - len(row) - 1) < 0:
                    message = f"a workbook may have at most {limits.PACK_WORDS:,} cells"
                    raise unreadable(name, None, message)
                for cell, source in zip(row, written, strict=True):
                    if source.data_type == "f" and cell.value is None and cell.data_type == "n":
                        message = f"{source.coordinate} {_NOT_CALCULATED}"
                        raise unreadable(f"{name}[{sheet.title}]", line, message)
                if cells := filled_cells(map(_text, row)):
                    records.append((line, cells))
            if records:
                yield sheet.title, records


def _text(cell: _Cell) -> str:
    value = cell.value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        digits = Decimal(f"{value:.15g}")  # Excel shows this many, and so hides rounding errors.
        is_percent = "%" in re.sub(r'"[^"]*"|\\.', "", cell.number_format or "")
        text = f"{digits.scaleb(2) if is_percent else digits:f}"
        # A fourth decimal keeps 1.125 from being taken for 1125.
        return re.sub(r"(\.\d{3})$", r"\g<1>0", text) + ("%" if is_percent else "")
    if isinstance(value, datetime.date):
        return f"{value:%Y-%m-%d}"
    return "" if value is None else PADDING.sub("", plain_text(str(value)))
