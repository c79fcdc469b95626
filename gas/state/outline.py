"""What a save notes about its content, so that it can be fitted to a later version."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any
from weakref import WeakKeyDictionary

import attrs

from gas.definitions.keys import Definition
from gas.definitions.tasks import Tasks
from gas.errors import Path, dotted
from gas.loading import Content
from gas.state.encode import Plain, digest
from gas.state.shapes import listed, maybe, named, real, row, table, text

SHAPE = table(
    actors=named(table(abilities=named(listed(real)), grants=listed(text))),
    effects=named(listed(row(text, maybe(real)))),
    abilities=named(named(text)),
)

_NOT_RULES = ("scenarios", "simulations")
_fingerprints: WeakKeyDictionary[Content, str] = WeakKeyDictionary()


def fingerprint(content: Content) -> str:
    """A digest of the rules. Order, files, descriptions, scenarios and simulations do not count."""
    if content not in _fingerprints:
        pack = {key: each for key, each in _plain(content.pack).items() if key not in _NOT_RULES}
        _fingerprints[content] = digest(pack | {"tags": sorted(content.tags)})
    return _fingerprints[content]


def _plain(value: Any) -> Any:
    """Keys at their defaults are left out, so a key that the format gains changes nothing."""
    if isinstance(value, str | bool | None):
        return value
    if isinstance(value, int | float):
        return float(value) if abs(value) < 1e308 else str(value)
    if attrs.has(type(value)):
        skipped = ("description", "extends") if isinstance(value, Definition) else ()
        return {
            field.name: _plain(item)
            for field in attrs.fields(type(value))
            if field.name not in skipped
            and not _is_default(field, item := getattr(value, field.name))
        }
    if hasattr(value, "items"):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        return sorted(map(str, value))
    return [_plain(item) for item in value] if isinstance(value, list | tuple) else str(value)


def _is_default(field: Any, value: object) -> bool:
    return bool(value == {} if hasattr(field.default, "factory") else value == field.default)


def outline(content: Content, state: Plain) -> Plain:
    """What the definitions in use have granted, and what led up to each wait."""
    rules, actors = content._rules, [actor for actor in state["actors"] if actor["alive"]]
    kinds = [rules.actors[name] for name in sorted({actor["kind"] for actor in actors})]
    effects = sorted({effect["name"] for actor in actors for effect in actor["effects"]})
    runs = sorted({run["name"] for actor in actors for run in actor["runs"]})
    return {
        "actors": {
            kind.name: {
                "abilities": {name: [*map(float, each)] for name, each in kind.abilities.items()},
                "grants": list(kind.grants),
            }
            for kind in kinds
        },
        "effects": {
            name: [[rule.name, level] for rule, level, _ in rules.effects[name].abilities]
            for name in effects
            if rules.effects[name].abilities
        },
        "abilities": {name: approaches(content, name) for name in runs},
    }


def approaches(content: Content, ability: str) -> dict[str, str]:
    """For each wait, a digest of the kinds of task up to it. Numbers and names do not count."""
    waits, found, trail = content._rules.abilities[ability].waits, {}, ""
    for path, kind in _steps(("tasks",), content.abilities[ability].tasks):
        trail = digest([trail, path, kind])[:12]
        if dotted(path) in waits:
            found[dotted(path)] = trail
    return found


def _steps(path: Path, tasks: Tasks) -> Iterator[tuple[Path, str]]:
    for index, task in enumerate(tasks):
        at = (*path, index)
        if isinstance(task, str):
            yield at, "="
            continue
        # These two keep their subject, or their count, with the branch.
        kept = (hasattr(task, "do") and task.on is not None) or getattr(task, "repeat", 0) is True
        yield at, task.task_key() + "*" * kept
        yield from _steps((*at, "do"), getattr(task, "do", ()))
        for key in ("parallel", "race"):
            for number, branch in enumerate(getattr(task, key, ())):
                yield from _steps((*at, key, number), branch)
        yield from _steps((*at, "else"), task.else_)
