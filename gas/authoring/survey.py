"""What a pack's definitions say about one another."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from typing import TypeVar, cast

import attrs

from gas.definitions import Pack
from gas.definitions.keys import file_key, is_rule
from gas.engine.formula.usage import COMPUTED, Ref, Usage
from gas.engine.tooling import rules_of
from gas.errors import Path
from gas.loading import Content

T = TypeVar("T")
Found = Iterator[tuple[Path, str]]

_TRIALS = ("scenarios", "simulations")
# The keys with which a scenario does what a game's code would. `cases` may fill in any of them.
_GAME_CALLS = {
    *("apply", "effects", "grant", "emit", "broadcast", "add_tag", "tags"),
    *("add_attribute_set", "equipped", "cases"),
}
_WORD = re.compile(r"[\w.]+")


class Survey:
    """Every table of a pack by its class, and what the compiler found each place to use."""

    def __init__(self, content: Content) -> None:
        self.pack = content.pack
        self.tags = content.tags
        self._tables: dict[type, list[tuple[Path, object]]] = defaultdict(list)
        self.texts: set[str] = set()  # each text of the pack, and each word of its trials
        self.cells: set[str] = set()  # the keys and text of its look-up tables
        self.tried: set[str] = set()  # what scenarios and simulations apply, grant, emit and add
        self.parents: set[Path] = set()  # definitions that another extends
        for field in attrs.fields(Pack):
            for name, written in getattr(self.pack, field.name).items():
                if field.name != "tags":
                    self._visit((field.name, name), written)
                if parent := getattr(written, "extends", None):
                    self.parents.add((field.name, parent))

        self._places: dict[str, dict[str, list[Path]]] = defaultdict(lambda: defaultdict(list))
        self.variables: dict[Path, set[str]] = defaultdict(set)  # that each definition reads
        self.assigned: list[tuple[Path, str, str]] = []  # with the kind and name of what is set
        for path, usage in (*content.usage.items(), *_tooltips(content)):
            for ref in usage.reads:
                self._places[ref.kind][ref.name].append(path)
                if ref.kind == "variable":
                    self.variables[path[:2]].add(ref.name)
            if isinstance(path[-1], int):  # A task that is written as text.
                self.assigned += [(path, ref.kind, ref.name) for ref in sorted(usage.writes)]

    def _visit(self, path: Path, value: object) -> None:
        if isinstance(value, str):
            self._note_text(path, value)
        elif isinstance(value, tuple | list):
            for index, item in enumerate(value):
                self._visit((*path, index), item)
        elif isinstance(value, Mapping):
            for key, item in value.items():
                if path[0] in (*_TRIALS, "tables"):
                    self._note_text(path[:2], key)
                if not (path[0] in _TRIALS and key == "description"):
                    self._visit((*path, key), item)
        elif attrs.has(kind := type(value)):
            self._tables[kind].append((path, value))
            for name, steps, default in _fields(kind):
                if (item := getattr(value, name)) is not default and item:
                    self._visit(path + steps, item)

    def _note_text(self, path: Path, text: str) -> None:
        self.texts.add(text)
        if path[0] == "tables":
            self.cells.add(text)
        elif path[0] in _TRIALS:  # These are compiled only when they run.
            self.texts.update(_WORD.findall(text))
            if _GAME_CALLS.intersection(path[2:]):
                self.tried.add(text)

    def all(self, kind: type[T]) -> list[tuple[Path, T]]:
        """Each table of one class, with its place."""
        return cast(list[tuple[Path, T]], self._tables[kind])

    def named(self, *kinds: str) -> set[str]:
        """The names of these kinds that anything reads or names."""
        return {name for kind in kinds for name in self._places[kind]}

    def named_under(self, kind: str, *keys: str) -> set[str]:
        """The names given under any of `keys`. A formula there may give any quoted name."""
        names = {
            name
            for name, places in self._places[kind].items()
            if any(key in path[2:] for path in places for key in keys)
        }
        if COMPUTED not in names:
            return names
        quoted = {
            tag
            for tag, places in self._places["tag"].items()
            if any(path[-1] not in ("before", "after", "event") for path in places)
        }
        return names | quoted | self.named("word") | self.cells

    def lineages(self, names: set[str]) -> set[str]:
        """Those of the names that are tags, in their declared spelling and with their parents."""
        found = filter(None, map(self.tags.find, names))
        return {each for tag in found for each in self.tags.lineage[tag]}


def _tooltips(content: Content) -> Iterator[tuple[Path, Usage]]:
    for path, template in rules_of(content).tooltips.items():
        reads = {ref for formula in template.formulas.values() for ref in formula.reads}
        reads.update(Ref("variable", name) for name in template.stats)
        yield (*path, "display", "text"), Usage(reads)


@cache
def _fields(kind: type[attrs.AttrsInstance]) -> list[tuple[str, Path, object]]:
    """The fields that can refer to something, with the step that each adds to a path."""
    return [
        (each.name, () if each.metadata.get("rest") else (file_key(each),), each.default)
        for each in attrs.fields(kind)
        if is_rule(each) and not (each.name == "params" and hasattr(kind, "extends"))
    ]
