"""The cookbook: ready-made mechanics that can be copied into a pack."""

from __future__ import annotations

import os
import re
import shutil
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from attrs import frozen

from gas.bundled import bundled_pack
from gas.definitions import AbilityTask, Attribute
from gas.definitions.keys import Unchecked
from gas.engine.compiler.catalog import attributes_of
from gas.errors import ContentError, GasError, dotted, shown, unknown
from gas.loading import Content, load
from gas.loading.sources import sources_of
from gas.loading.structure import checked_tasks
from gas.outputs import as_path
from gas.testing.discovery import files_under
from gas.testing.scenarios import run_scenario

__all__ = ["Recipe", "AddedRecipe", "list_recipes", "add_recipe"]

Definitions = Mapping[tuple[str, str], object]  # by section and name
Sections = Mapping[str, Mapping[str, Unchecked]]

_STAND_IN = "Dummy"  # how the name of each attribute set in a scenarios.toml starts


@frozen
class Recipe:
    """A mechanic in data: a small pack, with scenarios, in `folder`."""

    name: str
    summary: str
    folder: Path


@frozen
class AddedRecipe:
    """The new `files`, the pack's own definitions that were `kept` in place of the recipe's, and
    the recipe's scenarios that are `failing` with those. `advice` lists the steps that remain."""

    files: tuple[Path, ...]
    kept: tuple[str, ...]
    failing: tuple[str, ...]
    advice: tuple[str, ...]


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
        own = _definitions(sources_of(load(pack, tasks=tasks)).written)
    texts = {file.name: file.read_text("utf-8") for file in recipes[name].folder.glob("*.toml")}
    offered: dict[tuple[str, str], object] = {}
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
    rules, stand_ins = (tomllib.loads(texts[file]) for file in ("rules.toml", "scenarios.toml"))
    advice = (
        *_to_give(rules, stand_ins),
        *_to_supply(rules, stand_ins, own, content),
        *_to_merge(rules, own, content),
    )
    return AddedRecipe(tuple(sorted(folder.iterdir())), tuple(kept), tuple(failing), advice)


def _to_give(rules: Sections, stand_ins: Sections) -> Iterator[str]:
    """What the recipe's test actors have of it."""
    given: dict[str, dict[str, None]] = {}
    for actor in stand_ins["actors"].values():
        for key in ("attribute_sets", "effects", "abilities"):
            for each in actor.get(key, ()):
                name = each if isinstance(each, str) else each.get("effect", each.get("ability"))
                if name in rules.get(key, ()):
                    given.setdefault(key, {})[name] = None
        if "moveset" in actor:
            given.setdefault("moveset", {})[actor["moveset"]] = None
    for key, names in given.items():
        yield f"Add to your actors' `{key}`: {', '.join(names)}"
    for name in rules.get("host", ()):
        yield f"Give the world the host function {name}"


def _attributes(content: Content, sets: Iterable[str]) -> Iterator[tuple[str, str, Attribute]]:
    for each in sets:
        for name, attribute in attributes_of(content.pack.attribute_sets[each]):
            yield each, name, attribute


def _own_sets(own: Definitions) -> list[str]:
    """Another recipe's stand-ins are not the game's."""
    sets = (name for section, name in own if section == "attribute_sets")
    return [name for name in sets if not name.startswith(_STAND_IN)]


def _to_supply(
    rules: Sections, stand_ins: Sections, own: Definitions, content: Content
) -> Iterator[str]:
    """What its rules use, and only its scenarios define."""
    used = set(re.findall(r"\w+", str(rules))) | set(re.findall(r"[\w.]+", str(rules)))
    had = {name for _, name, _ in _attributes(content, _own_sets(own))}
    for _, name, _ in _attributes(content, stand_ins.get("attribute_sets", ())):
        if name in used - had:
            yield f"Give your actors the attribute {name}"
    for name in stand_ins.get("events", ()):
        if name in used and ("events", name) not in own:
            yield f"Move {name} from scenarios.toml to your own rules"


def _to_merge(rules: Sections, own: Definitions, content: Content) -> Iterator[str]:
    """Attributes that would keep an actor from having both its set and one of the pack's."""
    theirs = list(_attributes(content, _own_sets(own)))
    for new_set, name, attribute in _attributes(content, rules.get("attribute_sets", ())):
        for old_set, old_name, old in theirs:
            if name == old_name and not attribute.is_like(old):
                yield (
                    f"{name} differs between {old_set} and {new_set}; "
                    f"to give an actor both, delete it from {old_set} or declare it alike"
                )


def _passes(content: Content, scenario: str) -> bool:
    try:
        return all(run_scenario(content, scenario))
    except ContentError:
        return False


def _definitions(sections: Sections) -> Definitions:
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
