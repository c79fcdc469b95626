"""A document while a reader is putting it together."""

from __future__ import annotations

import re

from gas import limits
from gas.definitions.keys import Unchecked
from gas.errors import ContentError, Path, Problem, shown
from gas.loading.documents import REPAIRED_TAG, Document
from gas.loading.formats.unreal_values import CellTag
from gas.tags import name_fault


class Draft:
    """Collects values with their lines, and every problem of the file."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.data: dict[str, Unchecked] = {}
        self.lines: dict[Path, int] = {}
        self._problems: list[Problem] = []
        self._cell_tags: dict[str, int] = {}
        self._warnings: list[tuple[str, Problem]] = []

    def put(self, path: tuple[str, ...], value: object, line: int) -> None:
        table = self.data
        for depth, key in enumerate(path[:-1], 1):
            table = table.setdefault(key, {})
            self.lines.setdefault(path[:depth], line)
        table[path[-1]] = self._plain(value, line)
        self.lines[path] = line

    def _plain(self, value: object, line: int) -> object:
        """Note the tags in a value, and leave only built-in types, which generated code needs."""
        if type(value) in (float, str, bool):
            return value
        if isinstance(value, list):
            return [self._plain(item, line) for item in value]
        if isinstance(value, dict):
            return {key: self._plain(item, line) for key, item in value.items()}
        if isinstance(value, CellTag) and not name_fault(value):
            self._cell_tags.setdefault(str(value), line)
        return str(value) if isinstance(value, str) else value

    def declare_tag(self, tag: str, description: str, line: int) -> None:
        """Unreal lets a tag be declared twice. The first description is kept."""
        name = _repaired(tag)
        if name != tag:
            outcome = f"it is read as {shown(name)}" if name else "it is left out"
            message = f"the tag {shown(tag)} {name_fault(tag)}, so {outcome}"
            self._warnings.append((REPAIRED_TAG, Problem(self.name, line, (), message)))
        if name and not self.data.get("tags", {}).get(name):
            self.put(("tags", name), description, line)

    def report(self, line: int, message: str, *path: str) -> None:
        self._problems.append(Problem(self.name, line, path, message))
        if len(self._problems) >= limits.PROBLEMS:
            self.check()

    def check(self) -> None:
        if self._problems:
            raise ContentError(self._problems)

    def finish(self, title: str) -> Document:
        self.check()
        return Document(
            self.name, self.data, "", self.lines, title, self._warnings, self._cell_tags
        )


def _repaired(tag: str) -> str:
    """As Unreal's editor does, drop stray dots and spaces, and write `_` for a forbidden letter."""
    parts = (re.sub(r"""["',\t\r\n]""", "_", part.strip(" ")) for part in tag.split("."))
    return ".".join(filter(None, parts))
