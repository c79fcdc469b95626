"""What a save notes about its content, so that it can be fitted to a later version."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any
from weakref import WeakKeyDictionary

import attrs

from gas.definitions import AbilityTask, tasks
from gas.definitions.keys import Definition
from gas.engine.compiler.task_list import has_waits
from gas.engine.effects.rules import EffectRule
from gas.errors import Path, dotted
from gas.loading import Content
from gas.state.encode import Plain, digest
from gas.state.shapes import flag, listed, maybe, named, real, row, table, text

SHAPE = table(
    actors=named(table(abilities=named(listed(real)), grants=listed(text))),
    effects=named(listed(row(text, maybe(real), flag))),
    abilities=named(named(text)),
)

NOT_RULES = ("scenarios", "simulations")
_NEW_LOCAL = re.compile(r"\s*(\w+)\s*=")
_fingerprints: WeakKeyDictionary[Content, str] = WeakKeyDictionary()


def fingerprint(content: Content) -> str:
    """A digest of the rules. Order, files, descriptions, scenarios and simulations do not count."""
    if content not in _fingerprints:
        pack = {key: each for key, each in _plain(content.pack).items() if key not in NOT_RULES}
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
        items = ((field, getattr(value, field.name)) for field in attrs.fields(type(value)))
        return {
            field.name: _plain(item)
            for field, item in items
            if not _is_default(field, item) and field.name not in skipped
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
        "effects": {name: lent for name in effects if (lent := loans(rules.effects[name]))},
        "abilities": {name: approaches(content, name) for name in runs},
    }


def loans(effect: EffectRule) -> list[list[Any]]:
    """The abilities that it grants, as `[name, level, whether it is kept afterwards]`."""
    return [[rule.name, level, ending == "keep"] for rule, level, ending in effect.abilities]


def approaches(content: Content, ability: str) -> dict[str, str]:
    """For each task that can pause, a digest of what the tasks up to it leave in a paused run.

    That is their waits, the groups and loops around those, and their locals. A run can go on from
    the place with the same digest, whatever else has been edited or inserted.
    """
    written = content.abilities[ability]
    found, trail, assigned = {}, "", set()
    for path, task in _steps(("tasks",), written.tasks):
        local = _NEW_LOCAL.match(task) if isinstance(task, str) else None
        name = local[1] if local else getattr(task, "into", None)
        if name and name not in written.vars and name not in written.params:
            assigned.add(name)
        if not isinstance(task, str) and has_waits([task]):
            nesting = [part for part in path if isinstance(part, str)]
            trail = digest([trail, nesting, _kept_by(task, content), sorted(assigned)])[:12]
            found[dotted(path)] = trail
    return found


def _kept_by(task: AbilityTask, content: Content) -> list[object]:
    if isinstance(task, tasks.Play):
        montage = content.pack.montages[task.play]
        parts: Any = (montage.windows, montage.notifies, montage.sections)
        return ["play", float(montage.fps), *([each.name for each in part] for part in parts)]
    if isinstance(task, tasks.Wait):
        wanted = task.wait
        if not isinstance(wanted, tasks.WaitFor):
            return ["wait", "time"]
        ways = [way for way in ("time", "event", "until") if getattr(wanted, way) is not None]
        return ["wait", *ways, *(way for way in ("release", "target") if getattr(wanted, way))]
    endless = getattr(task, "repeat", None) is True
    return [task.task_key(), endless or (isinstance(task, tasks.Group) and task.on is not None)]


def _steps(path: Path, listed: tasks.Tasks) -> Iterator[tuple[Path, str | AbilityTask]]:
    for index, task in enumerate(listed):
        at = (*path, index)
        yield at, task
        if isinstance(task, tasks.Group | tasks.Repeat | tasks.Each):
            yield from _steps((*at, "do"), task.do)
        elif isinstance(task, tasks.Parallel | tasks.Race):
            for number, branch in enumerate(getattr(task, task.task_key())):
                yield from _steps((*at, task.task_key(), number), branch)
        if not isinstance(task, str):
            yield from _steps((*at, "else"), task.else_)
