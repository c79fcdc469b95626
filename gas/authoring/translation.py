"""A pack's text for translators, as gettext's `.pot` and `.po` files."""

from __future__ import annotations

import io
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import PurePath

from gas.engine.tooling import rules_of
from gas.engine.tooltips.templates import Field
from gas.errors import GasError, Path, Problem, dotted, missing_extra, printable
from gas.loading import Content
from gas.loading.content import checked_content
from gas.loading.display import displays
from gas.loading.files import read_text
from gas.outputs import as_path

KEYS = ("name", "text")  # the keys of `display` that hold words, unless the game says otherwise
_FIELDS_NOTE = "Fields in { } may be moved, but the formulas in them must stay as they are."


def message_catalogue(content: Content, keys: Iterable[str] = KEYS) -> str:
    """The text of a `.pot` file, with the words under these keys of each `display` table."""
    try:
        from babel.messages import Catalog, pofile
    except ImportError:
        raise missing_extra("a .pot file", "translation") from None
    catalogue = Catalog(charset="utf-8", header_comment="# The text of a game's rules.")
    keys = [keys] if isinstance(keys, str) else list(keys)
    templates = rules_of(checked_content(content)).tooltips
    for place, display in displays(content.pack):
        for key in keys:
            for path, text in _texts((*place, "display", key), display.get(key)):
                file, line = content.position(path)
                notes = [printable(dotted(path))]
                template = templates.get(place) if key == "text" else None
                if template and any(isinstance(each, Field) for each in template.pieces):
                    notes.append(_FIELDS_NOTE)
                places = [(printable(PurePath(file).name), line)]
                catalogue.add(text, locations=places, auto_comments=notes)
    for message in catalogue:
        message.flags.discard("python-format")  # Babel takes the "% d" of "5% damage" for one.
    pofile.write_po(output := io.BytesIO(), catalogue)
    return output.getvalue().decode()


def _texts(path: Path, value: object) -> Iterator[tuple[Path, str]]:
    """The text in a display value, which may be inside lists and tables."""
    if isinstance(value, str):
        if value:
            yield path, value
    elif isinstance(value, Mapping | Sequence):
        for key, item in value.items() if isinstance(value, Mapping) else enumerate(value):
            yield from _texts((*path, key), item)


def check_translation(content: Content, po_file: str | os.PathLike[str]) -> list[Problem]:
    """The translations in a `.po` file that `actor.tooltip` would refuse."""
    try:
        from babel.core import UnknownLocaleError
        from babel.messages import pofile
    except ImportError:
        raise missing_extra("a .po file", "translation") from None
    file = as_path(po_file)
    try:
        catalogue = pofile.read_po(io.StringIO(read_text(file)), abort_invalid=True)
    except (pofile.PoFileError, UnknownLocaleError, LookupError, ValueError) as error:
        return [Problem(str(file), None, (), f"not a valid .po file: {error}")]
    problems = []
    for place, template in rules_of(checked_content(content)).tooltips.items():
        message = catalogue.get(template.text) if template.text else None
        if message and message.string and not message.fuzzy:
            try:
                template.translated(message.string)
            except GasError as error:
                problems.append(Problem(str(file), message.lineno, place, str(error)))
    return problems
