"""A reader for each kind of file: packs, Unreal's formats and spreadsheets.

Each imports its modules when it is called, so that a game pays only for the formats that it uses.
"""

from __future__ import annotations

from collections.abc import Callable
from pathlib import PurePath

from gas.loading.documents import Document, from_data, parse_json, parse_toml

Reader = Callable[[str, str], Document]
"""From a file's name and text to its document. It raises `ContentError`."""


def _read_json(name: str, text: str) -> Document:
    data = parse_json(name, text)
    if not isinstance(data, list):
        document = from_data(name, data, text)
        document.data.pop("$schema", None)
        return document
    from gas.loading.formats.json_rows import json_sheet
    from gas.loading.formats.kinds import sheet_document, split_word

    rows = from_data(name, {"rows": data}, text).data["rows"]  # refuses deep nesting
    return sheet_document(json_sheet(name, text, rows), *split_word(PurePath(name).stem))


def _read_delimited(name: str, text: str) -> Document:
    from gas.loading.formats.delimited import delimited_sheet
    from gas.loading.formats.kinds import sheet_document, split_word

    return sheet_document(delimited_sheet(name, text), *split_word(PurePath(name).stem))


def _read_ini(name: str, text: str) -> Document:
    from gas.loading.formats.tag_ini import read_tag_ini

    return read_tag_ini(name, text)


READERS: dict[str, Reader] = {
    ".toml": parse_toml,
    ".json": _read_json,
    ".ini": _read_ini,
    ".csv": _read_delimited,
    ".tsv": _read_delimited,
    ".txt": _read_delimited,  # Excel's "Unicode Text"
}
