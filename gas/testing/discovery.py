"""Finding the packs under a path."""

from __future__ import annotations

import os
from functools import cache, cached_property, partial
from pathlib import Path

from gas.errors import ContentError, GasError, Problem, shown
from gas.loading import Content, load
from gas.loading.content import OwnTasks
from gas.loading.files import check_size, content_files, read_file
from gas.loading.sources import SECTIONS
from gas.loading.structure import checked_tasks
from gas.outputs import as_path
from gas.testing.scenarios import check_scenarios, scenario_names

_PROJECT_ROOTS = (".git", "pyproject.toml")  # No pack reaches above a folder with one of these.


class FoundPack:
    """A pack at `path`: its `content`, or None and the `problems` that stop it from loading."""

    def __init__(self, path: Path, tasks: OwnTasks) -> None:
        self.path = path
        self.content: Content | None = None
        self.problems: tuple[Problem, ...] = ()
        try:
            self.content = load(path, tasks=tasks)
        except ContentError as error:
            self.problems = error.problems

    @cached_property
    def _faults(self) -> int:
        return len(check_scenarios(self.content) if self.content else self.problems)

    def scenarios(self, under: str | os.PathLike[str]) -> list[str]:
        """The names of its scenarios that are written in this file, or below this folder."""
        if self.content is None:
            return []
        root, position = Path(under).resolve(), self.content.position
        files = {name: position(("scenarios", name))[0] for name in scenario_names(self.content)}
        inside = {file for file in set(files.values()) if Path(file).resolve().is_relative_to(root)}
        return [name for name, file in files.items() if file in inside]


class PackFinder:
    """Finds packs, loading each folder at most once."""

    def __init__(self, tasks: OwnTasks = ()) -> None:
        self._pack = cache(partial(FoundPack, tasks=checked_tasks(tasks)))

    def find(self, path: Path) -> list[FoundPack]:
        if not path.exists():
            raise GasError(f"no such file or folder: {shown(str(path))}")
        found = self._search(path, files_under(path)) if path.is_dir() else [self._pack(path)]
        if path.is_file() and not _only_scenarios(path) and not self._pack(path.parent)._faults:
            return [self._pack(path.parent)]
        while _faults(found) and not any((path / each).exists() for each in _PROJECT_ROOTS):
            inner, path = path, path.parent if path.name not in ("", "..") else path / ".."
            lacks_rules = _only_scenarios(inner)
            if not (lacks_rules or _may_be_a_pack(path, inner)) or not _can_be_read(path):
                break
            if lacks_rules:  # Scenarios that fail alone need the nearest rules.
                found = found if _only_scenarios(path) else [self._pack(path)]
            elif self._pack(path)._faults < _faults(found):
                found = [self._pack(path)]
        return found

    def _search(self, folder: Path, files: list[Path]) -> list[FoundPack]:
        below: dict[Path, list[Path]] = {}
        for file in files:
            if file.parent != folder:
                below.setdefault(folder / file.relative_to(folder).parts[0], []).append(file)
            elif _sections(file):
                return [self._pack(folder)]
        apart = [pack for child, own in below.items() for pack in self._search(child, own)]
        if len(apart) > 1 and _faults(apart) and self._pack(folder)._faults < _faults(apart):
            return [self._pack(folder)]
        return apart


def find_packs(path: str | os.PathLike[str], tasks: OwnTasks = ()) -> list[FoundPack]:
    """The packs at or under `path`, or the one that it is a part of.

    A folder with a content file of its own is one pack, subfolders included. Otherwise its
    subfolders are searched apart, unless they make fewer mistakes together.
    """
    return PackFinder(tasks).find(as_path(path))


def files_under(folder: Path) -> list[Path]:
    try:
        return content_files(folder)
    except ContentError as error:
        if "no content files" in str(error):
            return []
        raise


def _sections(file: Path) -> set[str]:
    """The sections that a file has. One that cannot be read may have any."""
    try:
        check_size(file, [file])
        return {
            key for each in read_file(file, file.parent) for key in each.data if key in SECTIONS
        }
    except ContentError:
        return set(SECTIONS)


def _only_scenarios(path: Path) -> bool:
    return all(_sections(file) <= {"scenarios"} for file in files_under(path))


def _can_be_read(folder: Path) -> bool:
    """False for a folder too large to be a pack. Its errors say nothing about a pack inside it."""
    if folder.resolve() == folder.resolve().parent:
        return False
    try:
        check_size(folder, content_files(folder))
    except ContentError:
        return False
    return True


def _may_be_a_pack(folder: Path, part: Path) -> bool:
    """Whether it has rules of its own or, if it holds only folders, one beside `part` has."""
    files = list(folder.glob("*.toml"))
    if all(each.is_dir() for each in folder.glob("[!.]*")):
        files = [each for each in folder.glob("*/*.toml") if each.parent != part]
    return any(_sections(file) for file in files)


def _faults(packs: list[FoundPack]) -> int:
    return sum(pack._faults for pack in packs)
