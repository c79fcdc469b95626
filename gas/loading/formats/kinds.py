"""What a sheet holds, from its file name or else its header."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from gas.loading.documents import Document, plain_text
from gas.loading.formats.definition_rows import (
    read_abilities,
    read_actors,
    read_effects,
    shows_keys,
)
from gas.loading.formats.lookup_rows import read_lookup
from gas.loading.formats.merging import INTERPOLATIONS, folded
from gas.loading.formats.numbers import readings
from gas.loading.formats.sheet import Sheet
from gas.loading.formats.tables import read_attributes, read_curves, read_tags

# The word that may stand before a file's extension, as in `damage.cubic.csv`.
_BY_WORD: dict[str, Callable[[Sheet, str], None]] = {
    "table": read_lookup,
    "actors": read_actors,
    "effects": read_effects,
    "abilities": read_abilities,
    "tags": read_tags,
    "attributes": read_attributes,
    "clamped": partial(read_attributes, clamped=True),
    "curves": read_curves,
    **{word: partial(read_curves, interpolation=each) for word, each in INTERPOLATIONS.items()},
}
_BESIDE_TAGS = {"", "name", "rowname", "categorytext", "comment", "description"}


def split_word(stem: str) -> tuple[str, str]:
    """A file's name without its extension, as a title and the word that ends it, if any."""
    title, _, word = plain_text(stem).rpartition(".")
    return (title, word.lower()) if word.lower() in _BY_WORD and title else (plain_text(stem), "")


def sheet_document(sheet: Sheet, title: str, word: str) -> Document:
    """Without a `word`, the header says what the sheet holds."""
    sheet.read_unreal_cells()
    words = [word] if word else _words_for(sheet, title.lower())
    if not sheet.rows and words != ["tags"]:
        header = "" if sheet.is_json else "a header, then "
        sheet.draft.report(sheet.header_line, f"expected {header}at least one row")
    else:
        for each in words:
            _BY_WORD[each](sheet, title)
            sheet.draft.check()
    return sheet.draft.finish(title)


def _words_for(sheet: Sheet, stem: str) -> list[str]:
    columns = list(map(folded, sheet.columns))
    corner, *others = columns
    only_tags = set(columns) - {"tag"} <= _BESIDE_TAGS
    if "tag" in columns and (only_tags or "devcomment" in columns or stem.endswith("tags")):
        return ["tags"]
    key = sheet.name_column()
    if "basevalue" in columns and any("." in str(row.cells.get(key)) for row in sheet.rows):
        return ["attributes"]
    keys = sum(bool(readings(column)) for column in sheet.columns[1:])
    if keys and 2 * keys >= len(others):
        return ["curves"]
    for word in ("actors", "effects"):
        naming = {word, word[:-1], f"{word[:-1]}name"}
        if stem == word or corner in naming or (naming & {*others} and shows_keys(sheet, word)):
            return [word]
    # Unreal reads `Stat,Value` as curves of one key. To anyone else it is look-up data.
    cells = (str(row.cells.get(sheet.columns[-1])) for row in sheet.rows)
    if others == ["value"] and all(map(readings, cells)):
        return ["table", "curves"]
    return ["table"]
