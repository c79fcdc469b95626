"""A document: the plain data of one file, dict or `Pack`, and where each part of it was written."""

from __future__ import annotations

import json
import re
import tomllib
from collections.abc import Mapping
from functools import cached_property
from itertools import islice
from typing import Any

import attrs

from gas import limits
from gas.definitions.keys import file_key
from gas.errors import ContentError, Path, Problem, shown
from gas.loading.lines import key_lines


@attrs.define(eq=False, slots=False)
class Document:
    """`data` has the shape of a pack. A reader gives `text` to find lines in, or the `lines`."""

    name: str
    data: dict[str, Any]
    text: str = ""
    lines: Mapping[Path, int] | None = None
    title: str | None = None  # of a file in another tool's format: its name without suffixes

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


def plain_lines(text: str) -> str:
    """Text with no byte-order mark, whose lines end in LF."""
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def from_data(name: str, data: object, text: str = "") -> Document:
    """A document that shares nothing with `data`, in which definition classes may stand."""

    def plain(value: Any, path: Path) -> Any:
        if isinstance(value, str | int | float):
            return value
        if len(path) > limits.CONTENT_DEPTH:
            message = f"tables and lists may nest at most {limits.CONTENT_DEPTH} deep"
            raise unreadable(name, Document(name, {}, text).line_of(path), message, path[:3])
        if attrs.has(type(value)):
            value = _written_keys(value)
        if isinstance(value, list | tuple):
            return [plain(item, (*path, index)) for index, item in enumerate(value)]
        if not isinstance(value, Mapping):
            return value
        for key in value:
            if not isinstance(key, str):
                raise unreadable(name, None, f"a key must be text, not {shown(key)}", path)
        return {key: plain(item, (*path, key)) for key, item in value.items()}

    result = plain(data, ())
    if not isinstance(result, dict):
        raise unreadable(name, 1 if text else None, f"expected sections, got {shown(result)}")
    return Document(name, result, text)


def _written_keys(definition: Any) -> dict[str, Any]:
    """What a file would say: the keys that differ from their defaults."""
    keys: dict[str, Any] = {}
    for field in attrs.fields(type(definition)):
        value, default = getattr(definition, field.name), field.default
        default = default.factory() if hasattr(default, "factory") else default
        if field.metadata.get("rest") and isinstance(value, Mapping):
            keys.update(value)
        elif value != default or isinstance(value, bool) != isinstance(default, bool):
            keys[file_key(field)] = value
    return keys


def parse_toml(name: str, text: str) -> Document:
    try:
        return from_data(name, tomllib.loads(text), text)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r" \(at line (\d+), column \d+\)$", str(error))
        line = int(place[1]) if place else text.rstrip().count("\n") + 1
        source = text.split("\n")[line - 1].strip()
        reason = str(error)[: place.start()] if place else str(error)
        raise unreadable(name, line, f"not valid TOML: {reason}, in {shown(source)}") from None
    except (RecursionError, ValueError):
        raise unreadable(name, 1, "nested too deeply, or holds a number too long to read") from None


def parse_json(name: str, text: str) -> Any:
    """JSON's values, with a repeated key refused where `json` would let the last one win."""

    def table(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        result = dict(pairs)
        if len(result) < len(pairs):
            repeats = key_lines(text, in_json=True)[1] or {(): 1}
            raise ContentError(
                Problem(name, at, path, "this key is repeated")
                for path, at in islice(repeats.items(), limits.PROBLEMS)
            )
        return result

    try:
        return json.loads(text, object_pairs_hook=table)
    except json.JSONDecodeError as error:
        raise unreadable(name, error.lineno, f"not valid JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise unreadable(name, 1, "nested too deeply, or holds a number too long to read") from None
