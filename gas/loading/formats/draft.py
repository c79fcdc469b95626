"""A document while a reader is putting it together."""

from __future__ import annotations

from typing import Any

from gas import limits
from gas.errors import ContentError, Path, Problem
from gas.loading.documents import Document


class Draft:
    """Collects values with their lines, and every problem of the file."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.data: dict[str, Any] = {}
        self.lines: dict[Path, int] = {}
        self._problems: list[Problem] = []

    def put(self, path: tuple[str, ...], value: object, line: int) -> None:
        table = self.data
        for depth, key in enumerate(path[:-1], 1):
            table = table.setdefault(key, {})
            self.lines.setdefault(path[:depth], line)
        table[path[-1]] = value
        self.lines[path] = line

    def declare_tag(self, tag: str, description: str, line: int) -> None:
        """Unreal lets a tag be declared twice. The first description is kept."""
        if not self.data.get("tags", {}).get(tag):
            self.put(("tags", tag), description, line)

    def report(self, line: int, message: str, *path: str) -> None:
        self._problems.append(Problem(self.name, line, path, message))
        if len(self._problems) >= limits.PROBLEMS:
            self.check()

    def check(self) -> None:
        if self._problems:
            raise ContentError(self._problems)

    def finish(self, title: str) -> Document:
        self.check()
        return Document(self.name, self.data, lines=self.lines, title=title)
