"""Readers for the files that people already have: Unreal's formats and spreadsheets."""

from __future__ import annotations

from collections.abc import Callable

from gas.loading.documents import Document, from_data, parse_json, parse_toml
from gas.loading.formats.delimited import delimited_sheet
from gas.loading.formats.json_rows import json_sheet
from gas.loading.formats.kinds import sheet_document
from gas.loading.formats.tag_ini import read_tag_ini

Reader = Callable[[str, str], Document]
"""From a file's name and text to its document. It raises `ContentError`."""


def _read_json(name: str, text: str) -> Document:
    data = parse_json(name, text)
    document = from_data(name, {"rows": data} if isinstance(data, list) else data, text)
    if isinstance(data, list):
        return sheet_document(json_sheet(name, text, document.data["rows"]))
    document.data.pop("$schema", None)
    return document


def _read_delimited(name: str, text: str) -> Document:
    return sheet_document(delimited_sheet(name, text))


READERS: dict[str, Reader] = {
    ".toml": parse_toml,
    ".json": _read_json,
    ".ini": read_tag_ini,
    ".csv": _read_delimited,
    ".tsv": _read_delimited,
    ".txt": _read_delimited,  # Excel's "Unicode Text"
}
