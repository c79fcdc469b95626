"""The cookbook: ready-made mechanics that can be copied into a pack."""

from __future__ import annotations

import os
import shutil
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from attrs import frozen

from gas.bundled import bundled_pack
from gas.definitions import AbilityTask
from gas.errors import ContentError, GasError, dotted, shown, unknown
from gas.loading import Content, load
from gas.loading.files import as_path
from gas.loading.structure import checked_tasks
from gas.testing.discovery import files_under
from gas.testing.scenarios import run_scenario

__all__ = ["Recipe", "AddedRecipe", "list_recipes", "add_recipe"]

Definitions = Mapping[tuple[str, str], Any]  # by section and name


@frozen
class Recipe:
    """A mechanic in data: a small pack, with scenarios, in `folder`."""

    name: str
    summary: str
    folder: Path


@frozen
class AddedRecipe:
    """The new `files`, the pack's own definitions that were `kept` in place of the recipe's, and
    the recipe's scenarios that are `failing` with those."""

    files: tuple[Path, ...]
    kept: tuple[str, ...]
    failing: tuple[str, ...]


def list_recipes() -> list[Recipe]:
    """Every recipe, by name."""
    return [
        Recipe(file.parent.name, file.read_text("utf-8").splitlines()[0].strip("# "), file.parent)
        for file in sorted(bundled_pack("recipes").glob("*/rules.toml"))
    ]


def add_recipe(
    name: str, pack: str | os.PathLike[str], tasks: Iterable[type[AbilityTask]] = ()
) -> AddedRecipe:
    """Copy a recipe into a new subfolder of a pack, leaving out what the pack already defines.

    If the pack would then not load, it raises `GasError` and leaves the pack as it was.
    """
    recipes = {each.name: each for each in list_recipes()}
    if not isinstance(name, str) or name not in recipes:
        raise GasError(unknown("recipe", name, recipes, "`gas recipes` lists them"))
    pack, tasks = as_path(pack), checked_tasks(tasks)
    folder = pack / name
    if os.path.lexists(pack) and not pack.is_dir():
        raise GasError(f"{shown(str(pack))} is not a folder")
    if os.path.lexists(folder):
        raise GasError(f"{shown(str(folder))} already exists, so nothing was written")
    own: Definitions = {}
    if pack.is_dir() and files_under(pack):
        own = _definitions(load(pack, tasks=tasks)._sources.written)
    texts = {file.name: file.read_text("utf-8") for file in recipes[name].folder.glob("*.toml")}
    offered: dict[tuple[str, str], Any] = {}
    for text in texts.values():
        offered |= _definitions(tomllib.loads(text))
    kept = sorted(dotted(key) for key in offered.keys() & own.keys() if offered[key] != own[key])
    folder.mkdir(parents=True)
    try:
        for file, text in texts.items():
            (folder / file).write_text(_without(text, own), "utf-8")
        content = load(pack, tasks=tasks)
        scenarios = [each for section, each in offered if section == "scenarios"]
        failing = [each for each in scenarios if not _passes(content, each)]
    except BaseException as error:
        shutil.rmtree(folder)
        if not isinstance(error, ContentError):
            raise
        raise GasError(
            f"{name} does not fit the pack's own {', '.join(kept) or 'rules'}, so nothing was "
            f"written. Add it to an empty folder, and copy from there. It caused {error}"
        ) from None
    return AddedRecipe(tuple(sorted(folder.iterdir())), tuple(kept), tuple(failing))


def _passes(content: Content, scenario: str) -> bool:
    try:
        return all(run_scenario(content, scenario))
    except ContentError:
        return False


def _definitions(sections: Mapping[str, Mapping[str, Any]]) -> Definitions:
    """Tags are left out, since one may be declared twice."""
    return {
        (section, name): written
        for section, entries in sections.items()
        for name, written in entries.items()
        if section != "tags"
    }


def _without(text: str, own: Definitions) -> str:
    """A recipe's file, with the definitions that the pack has turned into comments.

    Each definition in a recipe is under a header of its own, and no other line starts with `[`.
    """
    lines, taken = [], None
    for line in text.splitlines():
        if line.startswith("["):
            previous = taken
            taken = next(iter(_definitions(tomllib.loads(line)).keys() & own.keys()), None)
            if taken and taken != previous:
                lines.append("# The pack already defines this, and its own is used.")
        lines.append(f"# {line}" if taken and line else line)
    return "\n".join(lines) + "\n"
