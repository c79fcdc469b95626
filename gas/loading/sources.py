"""Several documents merged into one pack, still knowing where each definition was written."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import Protocol

import attrs

from gas import limits
from gas.definitions import Pack
from gas.definitions.keys import Unchecked
from gas.errors import Path, Problem, shown, unknown
from gas.loading.documents import Document, Plain

SECTIONS = tuple(field.name for field in attrs.fields(Pack))
NAME_LISTS = ("tags", "redirects", "visibility")  # text, under names that may be dotted
_QUERY = {"all", "any", "none"}  # the keys of a tag query, which is replaced whole
_COPYING = ("extends", "cases")
_SUGGESTION_BUDGET = 100_000  # names compared, so that many mistakes in a large pack load quickly


class Sources:
    """The definitions as written, by section and name. It collects the problems found in them."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self.documents = documents
        self.written: dict[str, dict[str, Unchecked]] = {section: {} for section in SECTIONS}
        self.problems: dict[tuple[object, ...], Problem] = {}
        self.doubtful: set[Path] = set()  # definitions that were repaired to be checked further
        self._origins: dict[Path, tuple[Document, Path]] = {}
        self._names_compared = self._values_inherited = 0
        for document in documents:
            for section, entries in document.data.items():
                if not self.is_full:
                    self._merge(document, section, entries)

    def _merge(self, document: Document, section: str, entries: object) -> None:
        if section not in SECTIONS:
            self._add(document, (section,), unknown("section", section, SECTIONS))
            return
        if not isinstance(entries, dict):
            message = f"expected a table of names, as in [{section}.name], got {shown(entries)}"
            self._add(document, (section,), message)
            return
        for name, path, entry in section_entries(section, entries):
            if (section, name) not in self._origins:
                self._origins[section, name] = document, path
                self.written[section][name] = entry
            elif section == "tags" and isinstance(entry, str):
                if self.written[section][name] == "":
                    self.written[section][name] = entry
            elif section != "redirects" or self.written[section][name] != entry:
                first = self.place((section, name))
                self._add(document, path, f"{shown(name)} is already defined at {first}")

    def _locate(self, path: Path) -> tuple[Document, Path]:
        """Where `path` was written: for an inherited key, in the definition that it came from."""
        section, name = str(path[0]), str(path[1])
        for _ in range(limits.EXTENDS_DEPTH):
            entry = self.written[section].get(name)
            parent = entry.get("extends") if isinstance(entry, dict) else None
            if not isinstance(parent, str) or (section, parent) not in self._origins:
                break
            inherited = self.resolved(section, parent, report=False)
            if _depth(entry, path[2:]) >= _depth(inherited, path[2:]):
                break
            name = parent
        if (section, name) not in self._origins:
            return self.documents[0], path
        document, start = self._origins[section, name]
        return document, start + path[2:]

    def resolved(self, section: str, name: str, report: bool = True) -> Unchecked:
        """A definition with the keys that it inherits, or None if its `extends` is broken."""
        entries, chain = self.written[section], [name]
        while isinstance(entries[chain[-1]], dict) and section != "tables":
            parent, problem = entries[chain[-1]].get("extends"), None
            if not isinstance(parent, str):
                break
            if parent not in entries:
                problem = self._unknown_parent(parent, entries) if report and not chain[1:] else ""
            elif parent in chain:
                cycle = " -> ".join([*chain, parent])
                problem = f"`extends` forms a cycle: {cycle}" if parent == name else ""
            elif len(chain) > limits.EXTENDS_DEPTH:
                problem = f"`extends` may go at most {limits.EXTENDS_DEPTH} deep"
            if problem is not None:
                if problem and report:
                    self.report((section, name, "extends"), problem)
                return None
            chain.append(parent)
        merged = entries[chain.pop()]
        while chain and isinstance(merged, dict):
            merged = _extended(merged, entries[chain.pop()])
        return None if chain else merged

    def within_limits(self, section: str, name: str) -> Plain:
        """As `resolved`, but None once `extends` and `cases` have copied too many values."""
        own: Plain = self.written[section][name]
        key = next((key for key in _COPYING if isinstance(own, dict) and key in own), None)
        if key is None:
            return own
        if self._values_inherited > limits.INHERITED_VALUES:
            return None
        merged: Plain = self.resolved(section, name)
        self._values_inherited += max(_size(merged) - _size(own), 0)
        if section == "scenarios" and isinstance(rows := _cases(merged), list):
            self._values_inherited += len(rows) * (_size(merged) - _size(rows))
        if self._values_inherited <= limits.INHERITED_VALUES:
            return merged
        message = f"`{key}` may copy at most {limits.INHERITED_VALUES:,} values in one pack"
        self.report((section, name, key), message)
        return None

    def _unknown_parent(self, parent: str, known: Collection[str]) -> str:
        self._names_compared += len(known)
        affordable = self._names_compared <= _SUGGESTION_BUDGET
        return unknown("definition to extend", parent, known if affordable else ())

    @property
    def is_full(self) -> bool:
        """Whether there are as many problems as one error lists."""
        return len(self.problems) >= limits.PROBLEMS

    def report(self, path: Path, message: str, between_keys: bool = False) -> None:
        if not (self.is_full or between_keys and path[:2] in self.doubtful):
            self._add(*self._locate(path), message)

    def _add(self, document: Document, path: Path, message: str) -> None:
        if not self.is_full:
            problem = Problem(document.name, document.line_of(path), path, message)
            self.problems.setdefault((document.name, path, message), problem)

    def position(self, path: Path) -> tuple[str, int | None]:
        """The file and line of a path."""
        document, own_path = self._locate(path)
        return document.name, document.line_of(own_path)

    def problem(self, path: Path, message: str) -> Problem:
        """For a mistake that is found after loading. An inherited one is its parent's."""
        document, own_path = self._locate(path)
        return Problem(document.name, document.line_of(own_path), own_path, message)

    def place(self, path: Path) -> str:
        file, line = self.position(path)
        return file if line is None else f"{file}:{line}"


class _Loaded(Protocol):
    _sources: Sources


def sources_of(content: _Loaded) -> Sources:
    """For tools: what a `Content` was loaded from, before `extends` and checking."""
    return content._sources


def section_entries(section: str, table: dict[str, Plain]) -> Iterator[tuple[str, Path, Plain]]:
    """The name, path and value of each entry of a section."""
    for path, entry in _entries((section,), table, section in NAME_LISTS):
        yield ".".join(map(str, path[1:])), path, entry


def _entries(path: Path, table: dict[str, Plain], flatten: bool) -> Iterator[tuple[Path, Plain]]:
    """TOML nests an unquoted `State.Stunned`, which is still one name."""
    for name, entry in table.items():
        if flatten and isinstance(entry, dict) and entry:
            yield from _entries((*path, name), entry, flatten)
        else:
            yield (*path, name), entry


def _extended(parent: dict[str, Plain], child: dict[str, Plain]) -> dict[str, Plain]:
    """A child's key replaces its parent's, but two tables are merged key by key."""
    merged = parent | child
    for key in parent.keys() & child.keys():
        old, new = parent[key], child[key]
        if isinstance(old, dict) and isinstance(new, dict) and not _QUERY & new.keys():
            merged[key] = {**old, **new}
    return merged


def _cases(scenario: Plain) -> Plain:
    return scenario.get("cases") if isinstance(scenario, dict) else None


def _size(value: object) -> int:
    """How many values there are. A long formula counts as several."""
    if isinstance(value, dict):
        return 1 + sum(map(_size, value.values()))
    if isinstance(value, list):
        return 1 + sum(map(_size, value))
    return 1 + len(value) // 20 if isinstance(value, str) else 1


def _depth(value: object, path: Path) -> int:
    """How many of the first two steps of `path` exist. Deeper than that nothing is merged."""
    if not (path and isinstance(value, dict) and path[0] in value):
        return 0
    inner = value[path[0]]
    return 1 + (not isinstance(inner, dict) or len(path) < 2 or path[1] in inner)
