"""The line of every key and list item in TOML or JSON text, which neither parser reports.

The parsers judge the text, so this only follows its shape.
"""

from __future__ import annotations

import json
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress

from gas import limits
from gas.errors import Path

_TOKEN = re.compile(
    r"""\#[^\n]* | \n | [][{},=:.]
    | \"\"\"(?:[^"\\]|\\.|"(?!""))*+"{0,5} | '''(?:[^']|'(?!''))*+'{0,5}
    | "(?:[^"\\]|\\.)*+"? | '[^']*+'? | [^][{},=:.\s#"']+""",
    re.VERBOSE | re.DOTALL,
)


def _tokens(text: str) -> Iterator[tuple[str, int]]:
    line = 1
    for found in _TOKEN.finditer(text):
        token = found[0]
        if token[0] != "#":
            yield token, line
        line += token.count("\n")


def too_deep_at(text: str) -> int | None:
    """The line at which brackets, or the parts of a dotted key, go past the limit of nesting."""
    brackets = dots = 0
    for token, line in _tokens(text):
        brackets += (token in ("[", "{")) - (token in ("]", "}"))
        dots = 0 if token in ("=", ",", "\n") else dots + (token == ".")
        if max(brackets, dots) > limits.CONTENT_DEPTH:
            return line
    return None


def _unquoted(token: str, in_json: bool) -> str:
    if token[0] not in "\"'":
        return token
    if "\\" not in token:
        return token[1:-1]
    return str(json.loads(token) if in_json else tomllib.loads(f"key = {token}")["key"])


class _Scanner:
    def __init__(self, text: str, in_json: bool) -> None:
        self._tokens = _tokens(text)
        self._in_json = in_json
        self.lines: dict[Path, int] = {}
        self.repeats: dict[Path, int] = {}
        self.token, self.line = "\n", 1

    def _next(self) -> None:
        self.token, self.line = next(self._tokens, ("", self.line))

    def _skip(self, *tokens: str) -> None:
        while self.token in tokens:
            self._next()

    def _key(self, path: Path, arrays: dict[Path, int] | None = None) -> Path:
        """Read a dotted key. In a header, a step into an array of tables means its last item."""
        while self.token not in ("=", ":", "]", ""):
            if self.token not in (".", "\n"):
                if arrays and path in arrays:
                    path = (*path, arrays[path])
                path = (*path, _unquoted(self.token, self._in_json))
                if self._in_json and path in self.lines:
                    self.repeats[path] = self.line
                if len(path) > 2 * limits.CONTENT_DEPTH:
                    raise RecursionError
                self.lines.setdefault(path, self.line)
            self._next()
        self._next()
        return path

    def _value(self, path: Path) -> None:
        self._skip("\n")
        self.lines.setdefault(path, self.line)
        closer = {"[": "]", "{": "}"}.get(self.token)
        if closer is None:
            while self.token not in (",", "]", "}", "\n", ""):
                self._next()
            return
        self._next()
        self._skip("\n")
        index = 0
        while self.token not in (closer, ""):
            self._value((*path, index) if closer == "]" else self._key(path))
            self._skip("\n", ",")
            index += 1
        self._next()

    def scan(self) -> None:
        if self._in_json:
            self._value(())
        table: Path = ()
        arrays: dict[Path, int] = {}
        while self.token:
            if self.token in ("\n", "]"):
                self._next()
            elif self.token != "[":
                self._value(self._key(table))
            else:
                self._next()
                is_array, line = self.token == "[", self.line
                self._skip("[")
                table = self._key((), arrays)
                if is_array:
                    arrays[table] = arrays.get(table, -1) + 1
                    table = (*table, arrays[table])
                self.lines[table] = line


def key_lines(text: str, in_json: bool = False) -> tuple[dict[Path, int], dict[Path, int]]:
    """The first line of each path, and for JSON the line at which a key is repeated."""
    scanner = _Scanner(text, in_json)
    with suppress(RecursionError):  # Content this deep is refused; the lines so far still serve.
        scanner.scan()
    return scanner.lines, scanner.repeats
