"""Changing a number of a pack, or a fighter's build, in memory."""

from __future__ import annotations

import copy
import re
from collections.abc import Mapping, Sequence
from typing import Any, Final

from attrs import evolve

from gas.engine.core.values import number
from gas.errors import GasError, Path, dotted, shown, unknown
from gas.loading import Content
from gas.loading.content import checked_content
from gas.loading.documents import Document
from gas.loading.sources import NAME_LISTS, Sources, sources_of
from gas.sim.plan import make_plan

_STEP: Final = re.compile(r"""\.?(?:"([^"]*)"|'([^']*)'|([^.\[\]"']+))|\[(\d{1,9})\]""")
# Quoted text is matched too, so that digits inside it are passed over.
_LITERAL: Final = re.compile(
    r"""'[^']*'|"[^"]*"|(?<![\w.])((?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:[eE][-+]?\d+)?)"""
)
_OPEN_TABLES: Final = ("vars", "measures")  # where a misspelt key would be accepted and ignored


def with_numbers(content: Content, numbers: Mapping[str, float]) -> Content:
    """A copy of `content` with numbers changed, each named by its path in the files.

    `"abilities.fireball.cost.Mana"` is one; `"effects.burn.vars.heat#2"` is the second number in
    that formula.
    """
    return Content(edited_documents(content, numbers), content.tasks)


def with_build(content: Content, name: str, fighter: str, build: str) -> Content:
    """A copy of `content` in which a fighter of the simulation `name` has one of its `builds`."""
    return Content(documents_with_build(content, name, fighter, build), content.tasks)


def builds_of(content: Content, name: str, fighter: str) -> list[str]:
    fighters = make_plan(content, name).written.fighters
    if not isinstance(fighter, str) or fighter not in fighters:
        raise GasError(unknown("fighter", fighter, fighters))
    if not fighters[fighter].builds:
        where = dotted(("simulations", name, "fighters", fighter, "builds", "NAME"))
        raise GasError(f"{shown(fighter)} has no builds; declare each as [{where}]")
    return list(fighters[fighter].builds)


def documents_with_build(content: Content, name: str, fighter: str, build: str) -> list[Document]:
    if build not in (known := builds_of(content, name, fighter)):
        raise GasError(unknown("build", build, known))
    simulation = copy.deepcopy(sources_of(content).resolved("simulations", name, report=False))
    own = simulation["fighters"][fighter]
    changes = own["builds"][build]
    for key in ("equipped", "attributes"):
        own[key] = {**own.get(key, {}), **changes.get(key, {})}
    if "priorities" in changes:
        own["priorities"] = changes["priorities"]
    return _replaced(sources_of(content).documents, "simulations", name, simulation)


def edited_documents(content: Content, numbers: Mapping[str, float]) -> list[Document]:
    documents = list(sources_of(checked_content(content)).documents)
    if not isinstance(numbers, Mapping):
        raise GasError(f"expected a dict of numbers by path, got {shown(numbers)}")
    for where, value in numbers.items():
        try:
            documents = _edited(documents, where, number(value, "the value"))
        except GasError as error:
            raise GasError(f"{shown(where)}: {error}") from None
    return documents


def _edited(documents: list[Document], where: str, value: float) -> list[Document]:
    path, nth = _parse(where)
    sources = Sources(documents)
    sections = {name: each for name, each in sources.written.items() if name not in NAME_LISTS}
    section, path = _next_key(sections, path, "section")
    name, path = _next_key(sections[section], path, "definition")
    # The edit is made to what it inherits too, so that its parent and siblings stay as they are.
    holder = {name: copy.deepcopy(sources.resolved(section, name, report=False))}
    _assign(holder, (section,), (name, *path), nth, int(value) if value % 1 == 0 else value)
    return _replaced(documents, section, name, holder[name])


def _replaced(
    documents: Sequence[Document], section: str, name: str, new: object
) -> list[Document]:
    return [
        evolve(each, data={**each.data, section: each.data[section] | {name: new}})
        if name in each.data.get(section, ())
        else each
        for each in documents
    ]


def _parse(where: object) -> tuple[Path, int | None]:
    parts = re.fullmatch(r"(.+?)(?:#(\d{1,9}))?", where.strip()) if isinstance(where, str) else None
    if not parts or _STEP.sub("", parts[1]):
        raise GasError("expected a path such as effects.burn.modifiers[0].add")
    steps = [
        int(step[4]) if step[4] else step[1] or step[2] or step[3] or ""
        for step in _STEP.finditer(parts[1])
    ]
    return tuple(steps), int(parts[2]) if parts[2] else None


def _find_key(table: Mapping[str, Any], path: Path) -> tuple[str, Path] | None:
    """A key that has dots in it, such as an event's name, may be written without quotes."""
    for length in range(len(path), 0, -1):
        if (key := ".".join(map(str, path[:length]))) in table:
            return key, path[length:]
    return None


def _next_key(table: Mapping[str, Any], path: Path, kind: str) -> tuple[str, Path]:
    if not path:
        raise GasError(f"this is not a number; it has {', '.join(table) or 'no keys'}")
    if found := _find_key(table, path):
        return found
    raise GasError(unknown(kind, path[0], table))


def _assign(holder: Any, walked: Path, path: Path, nth: int | None, value: float) -> None:
    key: Any
    if isinstance(holder, list):
        if not path or not str(path[0]).isdecimal() or int(path[0]) >= len(holder):
            raise GasError(f"{dotted(walked)} is a list of {len(holder)}; choose one, from [0]")
        key, rest = int(path[0]), path[1:]
    elif path and nth is None and not _find_key(holder, path) and _may_add(walked, path):
        for step in path[:-1]:
            holder = holder.setdefault(step, {})
        holder[str(path[-1])] = value  # It has a default, or else loading will refuse the key.
        return
    else:
        key, rest = _next_key(holder, path, "key")
    found = holder[key]
    if isinstance(found, dict | list):
        _assign(found, (*walked, key), rest, nth, value)
    elif rest or isinstance(found, bool):
        raise GasError(f"{dotted((*walked, key))} is {shown(found)}, with no number inside")
    elif nth is not None and not isinstance(found, str):
        raise GasError(f"{dotted((*walked, key))} is a number, not a formula; leave out the #")
    else:
        holder[key] = _in_formula(found, nth, value) if isinstance(found, str) else value


def _may_add(walked: Path, path: Path) -> bool:
    if walked[0] == "tables" or walked[-1] in _OPEN_TABLES:
        return False
    if walked[0] == "attribute_sets" and len(walked) == 2:
        return False
    return len(path) == 1 or (len(path) == 2 and path[0] == "attributes")


def _in_formula(formula: str, nth: int | None, value: float) -> str:
    found = [each for each in _LITERAL.finditer(formula) if each[1]]
    if not found:
        raise GasError(f"{shown(formula)} has no number in it")
    if not (len(found) == 1 if nth is None else 1 <= nth <= len(found)):
        choices = ", ".join(f"#{place} for {each[1]}" for place, each in enumerate(found, 1))
        raise GasError(f"say which number of {shown(formula)}: end the path with {choices}")
    start, end = found[(nth or 1) - 1].span()
    return formula[:start] + (f"({value!r})" if value < 0 else repr(value)) + formula[end:]
