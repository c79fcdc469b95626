"""What a pack's definitions say about one another."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, TypeVar

import attrs

from gas.definitions import Pack
from gas.definitions.keys import file_key, is_rule
from gas.errors import Path
from gas.loading import Content

T = TypeVar("T")
Found = Iterator[tuple[Path, str]]

TRIALS = ("scenarios", "simulations")
# The keys with which a scenario does what a game's code would. `cases` may fill in any of them.
_DEEDS = {"apply", "grant", "emit", "broadcast", "add_tag", "tags", "cases"}
_WORD = re.compile(r"""'([^']+)'|"([^"]+)"|(\w+)""")
_ASSIGNMENT = re.compile(r"\s*(\w+|event\.\w+)\s*[-+*/]?=(?!=)")


class Survey:
    """Every table of a pack by its class, and every word by the definitions that say it."""

    def __init__(self, content: Content) -> None:
        self.pack = content.pack
        self.tags = content.tags
        self.referred = {
            ("tags", ref.name)
            for usage in content._compiled.usage.values()
            for ref in usage.reads
            if ref.kind == "tag"
        }
        self._tables: dict[type, list[tuple[Path, Any]]] = defaultdict(list)
        self.words: dict[Path, set[str]] = defaultdict(set)
        self.quoted: set[str] = set()  # text within formulas
        self.assigned: list[tuple[Path, str]] = []  # locals, vars and event fields
        self.tried: set[str] = set()  # what scenarios apply, grant, emit and add
        self.parents: set[Path] = set()  # definitions that another extends
        for field in attrs.fields(Pack):
            for name, written in getattr(self.pack, field.name).items():
                if field.name != "tags":
                    self._visit((field.name, name), written)
                if parent := getattr(written, "extends", None):
                    self.parents.add((field.name, parent))
        self.said: set[str] = set().union(*self.words.values())

    def _visit(self, path: Path, value: Any) -> None:
        if isinstance(value, str):
            words = self.words[path[:2]]
            words.add(value)
            if path[0] == "scenarios" and _DEEDS.intersection(path[2:]):
                self.tried.add(value)
            if path[0] not in (*TRIALS, "tables") and (assignment := _ASSIGNMENT.match(value)):
                self.assigned.append((path, assignment[1]))
                value = value[assignment.end() :]  # To write a name is not to read it.
            for single, double, bare in _WORD.findall(value):
                words.add(single or double or bare)
                self.quoted.add(single or double)
        elif isinstance(value, tuple | list):
            for index, item in enumerate(value):
                self._visit((*path, index), item)
        elif isinstance(value, Mapping):
            for key, item in value.items():
                if path[0] in (*TRIALS, "tables"):
                    self.words[path[:2]].add(key)
                if not (path[0] in TRIALS and key == "description"):
                    self._visit((*path, key), item)
        elif attrs.has(type(value)):
            self._tables[type(value)].append((path, value))
            for name, steps, default in _fields(value.__class__):
                if (item := getattr(value, name)) is not default and item:
                    self._visit(path + steps, item)

    def all(self, kind: type[T]) -> list[tuple[Path, T]]:
        """Each table of one class, with its place."""
        return self._tables[kind]

    def lineages(self, names: set[str]) -> set[str]:
        """Those of the names that are tags, in their declared spelling and with their parents."""
        found = filter(None, map(self.tags.find, names))
        return {each for tag in found for each in self.tags.lineage[tag]}


@cache
def _fields(kind: Any) -> list[tuple[str, Path, object]]:
    """The fields that can refer to something, with the step that each adds to a path."""
    return [
        (each.name, () if each.metadata.get("rest") else (file_key(each),), each.default)
        for each in attrs.fields(kind)
        if is_rule(each) and not (each.name == "params" and hasattr(kind, "extends"))
    ]
