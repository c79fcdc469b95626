"""A document: the plain data of one file, dict or `Pack`, and where each part of it was written."""

from __future__ import annotations

import json
import re
import tomllib
import unicodedata
from collections.abc import Mapping
from functools import cached_property
from itertools import chain, islice
from typing import get_args, get_type_hints

import attrs

from gas import limits
from gas.definitions import Pack
from gas.definitions.keys import Unchecked, fields_of, file_key
from gas.errors import ContentError, Path, Problem, shown
from gas.loading.lines import key_lines, too_deep_at

KINDS = {section: get_args(kind)[1] for section, kind in get_type_hints(Pack).items()}
Plain = str | float | bool | None | list["Plain"] | dict[str, "Plain"]
"""A value as a file gives it."""

# The codes of the warnings that reading files can give.
REPAIRED_TAG, UNDECLARED_TAG, SKIPPED_FILE = "repaired-tag", "undeclared-tag", "skipped-file"

_SCALARS = frozenset({str, int, float, bool})
_TOO_DEEP = f"tables and lists may nest at most {limits.CONTENT_DEPTH} deep"
# In runs, because composing takes time that grows with the square of the accents on one letter.
_ACCENTED = re.compile(rf"[ -~]?[^\0-\x7f]{{1,{limits.TAG_LENGTH}}}")
_MANY_DOTS = re.compile(rf"\.(?:[^.\n]*+\.){{{limits.CONTENT_DEPTH}}}")

# What to advise when a pattern is in the line that a parser stopped at, or in its reason.
_PASTED = {
    "[“”‘’]": "use straight quotes",
    "[\u00a0\u200b\u3000]": "retype the spaces, as one is not a plain space",
}
_JSON_FIXES = {r"^(?://|/\*|#)": "JSON has no comments", **_PASTED}
_TOML_FIXES = {
    "Cannot (?:overwrite|declare)|Duplicate": "it is already defined above, so remove one",
    r"= *(?:True|False|TRUE|FALSE)\b": "write true or false in lower case",
    r"= *-?\d+,\d+\n": "write decimals with a point",
    r"^//|^;": "comments start with #",
    r"\{[^}]*\n.*(?:Invalid initial|Unclosed inline)": "a { table } must fit on one line",
    **_PASTED,
    "Unclosed array": "a comma or a ] is missing here, or on the line before",
    r"[=[] *(?!true|false)[A-Za-z].*\n.*Invalid value": "put text and formulas in quotes",
}


class Inherited(str):
    """An `extends` that is already resolved. Resolving it again would bring back inherited keys."""


@attrs.define(eq=False, slots=False)
class Document:
    """`data` has the shape of a pack. A reader gives `text` to find lines in, or the `lines`."""

    name: str
    data: dict[str, Unchecked]
    text: str = ""
    lines: Mapping[Path, int] | None = None
    title: str | None = None  # of a file in another tool's format: its name without suffixes
    warnings: list[tuple[str, Problem]] = attrs.Factory(list)  # for `gas check`, each with its code
    cell_tags: dict[str, int] = attrs.Factory(dict)  # tags that its cells name, each with a line

    def __setstate__(self, state: dict[str, object]) -> None:
        """One that was pickled by an earlier release lacks the fields added since."""
        vars(self).update(vars(Document("", {})) | state)

    @cached_property
    def _lines(self) -> Mapping[Path, int]:
        in_json = self.name.lower().endswith(".json")
        return key_lines(self.text, in_json)[0] if self.lines is None else self.lines

    def line_of(self, path: Path) -> int | None:
        """The line of `path`, or of the nearest thing around it."""
        for length in range(len(path), 0, -1):
            if line := self._lines.get(path[:length]):
                return line
        return None


def unreadable(name: str, line: int | None, message: str, path: Path = ()) -> ContentError:
    return ContentError([Problem(name, line, path, message)])


def plain_text(text: str) -> str:
    """Text with no byte-order mark, with accents composed, and whose lines end in LF."""
    if not text.isascii():
        text = _ACCENTED.sub(lambda run: unicodedata.normalize("NFC", run[0]), text)
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def from_data(name: str, data: object, text: str = "") -> Document:
    """A document that shares nothing with `data`, in which definition classes may stand."""

    def plain(value: object, path: Path) -> object:
        if isinstance(value, str):
            return str.__str__(value)  # Generated code cannot spell a subclass, such as a StrEnum.
        if len(path) > limits.CONTENT_DEPTH:
            raise unreadable(name, Document(name, {}, text).line_of(path), _TOO_DEEP, path[:3])
        if isinstance(value, list | tuple):
            return [
                item if type(item) in _SCALARS else plain(item, (*path, index))
                for index, item in enumerate(value)
            ]
        if not isinstance(value, dict) and attrs.has(type(value)):
            if len(path) == 2 and (fault := _misplaced(value, path[0])):
                raise unreadable(name, None, fault, path)
            value = _written_keys(value)
        if not isinstance(value, dict | Mapping):
            return value
        table = {}
        for key, item in value.items():
            if not isinstance(key, str):
                raise unreadable(name, None, f"a key must be text, not {shown(key)}", path)
            table[str.__str__(key)] = item if type(item) in _SCALARS else plain(item, (*path, key))
        return table

    result = plain(data, ())
    if not isinstance(result, dict):
        raise unreadable(name, 1 if text else None, f"expected sections, got {shown(result)}")
    return Document(name, result, text)


def _misplaced(definition: object, section: object) -> str | None:
    homes = [name for name, kind in KINDS.items() if type(definition) is kind]
    if homes and section not in homes:
        return f"this {type(definition).__name__} belongs in `{homes[0]}`"
    return None


def _written_keys(definition: object) -> dict[str, object]:
    """What a file would say: the keys that differ from their defaults."""
    keys: dict[str, object] = {}
    for field in fields_of(type(definition)):
        value, default = getattr(definition, field.name), field.default
        default = default.factory() if hasattr(default, "factory") else default
        if field.metadata.get("rest") and isinstance(value, Mapping):
            keys.update(value)
        elif isinstance(value, Inherited):
            continue
        elif value != default or isinstance(value, bool) != isinstance(default, bool):
            keys[file_key(field)] = value
    return keys


def parse_toml(name: str, text: str) -> Document:
    # tomllib's time and memory grow with the square of the number of parts in a key.
    if _MANY_DOTS.search(text) and (line := too_deep_at(text)):
        raise unreadable(name, line, _TOO_DEEP)
    try:
        data = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r" \(at line (\d+), column \d+\)$", str(error))
        line = int(place[1]) if place else text.rstrip().count("\n") + 1
        reason = str(error)[: place.start()] if place else str(error)
        raise _invalid(name, text, line, f"not valid TOML: {reason}", _TOML_FIXES) from None
    except (RecursionError, ValueError):
        raise _past_python(name, text) from None
    return Document(name, data, text) if _is_shallow(data) else from_data(name, data, text)


def _is_shallow(data: dict[str, Unchecked]) -> bool:
    """Whether parsed data is well within the limit on depth, so that it needs no copying."""
    level: list[Unchecked] = [data]
    for _ in range(limits.CONTENT_DEPTH // 2):
        items = (each.values() if type(each) is dict else each for each in level)
        level = [item for item in chain(*items) if type(item) is dict or type(item) is list]
    return not level


def parse_json(name: str, text: str) -> Plain:
    """JSON's values, with a repeated key refused where `json` would let the last one win."""
    repeated = False

    def table(pairs: list[tuple[str, Plain]]) -> dict[str, Plain]:
        nonlocal repeated
        result = dict(pairs)
        repeated |= len(result) < len(pairs)
        return result

    if not text.strip():
        raise unreadable(name, 1, "this file is empty; expected JSON")
    try:
        data: Plain = json.loads(text, object_pairs_hook=table)
    except json.JSONDecodeError as error:
        reason = f"not valid JSON: {error.msg}"
        if text[: error.pos].rstrip().endswith(",") and text.startswith(("]", "}"), error.pos):
            reason = "not valid JSON: remove the comma before the closing bracket"
        raise _invalid(name, text, error.lineno, reason, _JSON_FIXES) from None
    except (RecursionError, ValueError):
        raise _past_python(name, text) from None
    if repeated:
        repeats = key_lines(text, in_json=True)[1] or {(): 1}
        raise ContentError(
            Problem(name, line, path, "this key is repeated; remove one of the two")
            for path, line in islice(repeats.items(), limits.PROBLEMS)
        )
    return data


def _invalid(name: str, text: str, line: int, reason: str, fixes: dict[str, str]) -> ContentError:
    source = text.split("\n", line)[line - 1].strip(" \t")
    found = (fix for sign, fix in fixes.items() if re.search(sign, f"{source[:200]}\n{reason}"))
    return unreadable(name, line, "; ".join([f"{reason}, in {shown(source)}", *islice(found, 1)]))


def _past_python(name: str, text: str) -> ContentError:
    """The parsers give no line when they run out of stack, or meet thousands of digits."""
    if line := too_deep_at(text):
        return unreadable(name, line, _TOO_DEEP)
    digits = re.search(r"(?<![\d_])[\d_]{400}", text)
    line = text.count("\n", 0, digits.start() if digits else 0) + 1
    return unreadable(name, line, "this number is too long to read")
