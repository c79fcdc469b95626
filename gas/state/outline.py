"""What a save notes about its content, so that it can be migrated to a later version."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

import attrs

from gas.definitions import AbilityTask, tasks
from gas.engine.actors.actor import Actor
from gas.engine.compiler.task_list import has_waits
from gas.engine.effects.rules import EffectRule
from gas.errors import Path, dotted
from gas.loading import Content
from gas.loading.digest import plain_rules
from gas.state import unchanged_vars
from gas.state.encode import Encoder, digest
from gas.state.montage_matching import Parts
from gas.state.renaming import redirects_of
from gas.state.shapes import Plain, flag, listed, maybe, named, real, row, table, text

_STEPS = listed(row(text, text, text, listed(text), maybe(text)))
SHAPE = table(
    ["trails", "triggers", "unchanged_vars"],
    redirects=named(text),
    actors=named(table(abilities=named(listed(real)), grants=listed(text))),
    loans=listed(row(text, real, text, real, flag)),
    tasks=named(_STEPS),
    triggers=table(effects=named(_STEPS), abilities=named(_STEPS)),
    montages=named(named(row(real, listed(text), listed(text), listed(maybe(text))))),
    unchanged_vars=unchanged_vars.SHAPE,
    trails=named(named(text)),  # what format 1 noted in place of tasks and montages
)

_INNER = ("do", "else_", "parallel", "race")
_ASSIGNMENT = re.compile(r"\s*(.*?)\s*([-+*/]?=)", re.DOTALL)


class Step(NamedTuple):
    """One task of an ability, described so that it can be recognised after an edit."""

    place: str
    subject: str  # what it does and to what, such as "apply burn" or "owner.Gold -="
    digest: str  # of all its keys, apart from the tasks inside it
    pause: list[str]  # if a run can be paused at it or in it: its kind, and what it waits for
    local: str | None  # the local that it assigns


_steps: WeakKeyDictionary[Content, dict[str, list[Step]]] = WeakKeyDictionary()


def outline(content: Content, state: Plain, living: Iterable[Actor], encoder: Encoder) -> Plain:
    """What the definitions in use have granted, and the tasks of the abilities that are running.

    `state` is what `encoder` has made of the `living` actors.
    """
    rules, actors = content._rules, [actor for actor in state["actors"] if actor["alive"]]
    kinds = [rules.actors[name] for name in sorted({actor["kind"] for actor in actors})]
    runs = sorted({run["name"] for actor in actors for run in actor.get("runs", ())})
    return {
        "redirects": redirects_of(content),
        "actors": {
            kind.name: {
                "abilities": {name: [*map(float, each)] for name, each in kind.abilities.items()},
                "grants": list(kind.grants),
            }
            for kind in kinds
        },
        "loans": [
            [name, level, *loan]
            for name, level in effect_levels(actors)
            for loan in loans(rules.effects[name], level)
        ],
        "unchanged_vars": [*unchanged_vars.note(living, encoder)],
        "tasks": {name: _rows(steps(content, name)) for name in runs},
        "triggers": {
            "effects": _cooling_triggers(content, actors, "effects", "effects"),
            "abilities": _cooling_triggers(content, actors, "abilities", "runs"),
        },
        "montages": {
            name: {place: [*parts] for place, parts in played.items()}
            for name in runs
            if (played := montages(content, name))
        },
    }


def _rows(listed: list[Step]) -> list[list[object]]:
    return [[*step._replace(pause=[*step.pause])] for step in listed]


def _cooling_triggers(content: Content, actors: list[Plain], table: str, key: str) -> Plain:
    running = (each for actor in actors for each in actor.get(key, ()))
    names = {each["name"] for each in running if each.get("ready")}
    return {name: _rows(triggers(content, table, name)) for name in sorted(names)}


def effect_levels(actors: list[Plain]) -> list[tuple[str, float]]:
    """The name and level of each effect that these encoded actors have."""
    effects = (effect for actor in actors for effect in actor.get("effects", ()))
    return sorted({(effect["name"], effect.get("level", 1.0)) for effect in effects})


def loans(effect: EffectRule, level: float) -> list[tuple[str, float, bool]]:
    """The abilities that it grants, each with its level and whether it is kept afterwards."""
    return [
        (rule.name, float(lent), ending == "keep") for rule, lent, ending in effect.loans(level)
    ]


def montages(content: Content, ability: str) -> dict[str, Parts]:
    """The parts of the montage at each place where the ability plays one."""
    waits = content._rules.abilities[ability].waits.items()
    return {place: Parts.of(wait.montage) for place, wait in waits if wait.montage}


def steps(content: Content, ability: str) -> list[Step]:
    known = _steps.setdefault(content, {})
    if ability not in known:
        known[ability] = [
            Step(dotted(path), _subject(task), _digest(task), pause_of(task), local_of(task))
            for path, task in walk(("tasks",), content.abilities[ability].tasks)
        ]
    return known[ability]


def triggers(content: Content, table: str, name: str) -> list[Step]:
    """The triggers of an effect or ability that have a cooldown. Each one's place is its index."""
    return [
        Step(str(position), f"{each.before} {each.after}", digest(plain_rules(each))[:8], [], None)
        for position, each in enumerate(getattr(content, table)[name].triggers)
        if each.cooldown is not None
    ]


def local_of(task: str | AbilityTask) -> str | None:
    if not isinstance(task, str):
        return getattr(task, "into", None)
    found = _ASSIGNMENT.match(task)
    return found[1] if found and found[2] == "=" and found[1].isidentifier() else None


def _subject(task: str | AbilityTask) -> str:
    if isinstance(task, str):
        found = _ASSIGNMENT.match(task)
        return f"{found[1]} {found[2]}" if found else task
    key = task.task_key()
    main = getattr(task, attrs.fields(type(task))[len(attrs.fields(AbilityTask))].name)
    return f"{key} {main}" if isinstance(main, str) and key not in ("wait", "repeat") else key


def _digest(task: str | AbilityTask) -> str:
    if isinstance(task, str):
        return digest(task)[:8]
    keys = plain_rules(task)
    assert isinstance(keys, dict)
    return digest({key: each for key, each in keys.items() if key not in _INNER})[:8]


def pause_of(task: str | AbilityTask) -> list[str]:
    if isinstance(task, str) or not has_waits([task]):
        return []
    if isinstance(task, tasks.Wait):
        wanted = task.wait
        if not isinstance(wanted, tasks.WaitFor):
            return ["wait", "time"]
        ways = [way for way in ("time", "event", "until") if getattr(wanted, way) is not None]
        return ["wait", *ways, *(way for way in ("release", "target") if getattr(wanted, way))]
    # An endless loop keeps no limit, and a group with `on` keeps its actor.
    is_endless = getattr(task, "repeat", None) is True
    has_actor = isinstance(task, tasks.Group) and task.on is not None
    return [task.task_key(), *["endless"] * is_endless, *["on"] * has_actor]


def walk(path: Path, listed: tasks.Tasks) -> Iterator[tuple[Path, str | AbilityTask]]:
    """Each task with its path, and then the tasks inside it."""
    for index, task in enumerate(listed):
        at = (*path, index)
        yield at, task
        if isinstance(task, tasks.Group | tasks.Repeat | tasks.Each):
            yield from walk((*at, "do"), task.do)
        elif isinstance(task, tasks.Parallel | tasks.Race):
            for number, branch in enumerate(getattr(task, task.task_key())):
                yield from walk((*at, task.task_key(), number), branch)
        if not isinstance(task, str):
            yield from walk((*at, "else"), task.else_)
