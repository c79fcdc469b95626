"""Bringing a save or an exported actor from format 1 to the present format."""

from __future__ import annotations

from attrs import evolve

from gas.definitions import AbilityTask, Attribute, tasks
from gas.engine.compiler.task_list import has_waits
from gas.engine.core.instance import ACTIVE, INHIBITED
from gas.errors import GasError, dotted
from gas.loading import Content
from gas.loading.digest import NOT_RULES, plain_rules
from gas.state import outline
from gas.state.encode import digest
from gas.state.shapes import Plain


def upgraded(data: Plain, what: str) -> Plain:
    """A copy in format 2, which has yet to be checked."""
    try:
        world = data["world"] | {"actors": [*map(_actor, data["world"]["actors"])]}
        new = data | {"format": 2, "world": world, "outline": _outline(data["outline"], world)}
        if data["gas"] == "actor":
            unbound = [[[1, effect_id], stacks] for effect_id, stacks in data["unbound"]]
            new |= {"unbound": unbound, "content": ""}
        return new
    except (LookupError, TypeError, AttributeError, ValueError) as error:
        fault = f"{error} is missing" if isinstance(error, KeyError) else "a part is misshapen"
        raise GasError(f"{what} is damaged: {fault}") from None


def _actor(actor: Plain) -> Plain:
    return actor | {
        "standby": {name: each | {"name": name} for name, each in actor["standby"].items()},
        "effects": [*map(_effect, actor["effects"])],
        "runs": [
            _binder(run) | {"branches": [*map(_branch, run["branches"])]} for run in actor["runs"]
        ],
    }


def _binder(holder: Plain) -> Plain:
    bound = [[[actor, effect], stacks] for actor, effect, stacks in holder["bound"]]
    order = [[effect, number] for number, (effect, _) in enumerate(bound, 1)]
    return holder | {"bound": bound, "bind_order": order, "binds": len(bound)}


def _effect(old: Plain) -> Plain:
    effect = _binder(old)
    effect["state"] = INHIBITED if effect.pop("inhibited") else ACTIVE
    ticks: Plain | None = effect.pop("ticks")
    return effect | ticks | {"kind": "periodic"} if ticks else effect


def _branch(branch: Plain) -> Plain:
    pause = branch["pause"]
    if not pause or pause["kind"] != "play":
        return branch
    return branch | {"pause": pause | {"windows": [*map(_binder, pause["windows"])]}}


def _outline(old: Plain, world: Plain) -> Plain:
    loans = [
        [name, level, ability, level if lent is None else lent, is_kept]
        for name, level in outline.effect_levels(world["actors"])
        for ability, lent, is_kept in old["effects"].get(name, ())
    ]
    about = {"actors": old["actors"], "loans": loans, "trails": old["abilities"]}
    return about | {"redirects": {}, "tasks": {}, "montages": {}}


def doubtful_redirects(world: Plain, redirects: dict[str, str]) -> set[str]:
    """Those that may have been in force already, since the save also uses their new names."""
    names = set()
    for actor in world["actors"]:
        running = (*actor.get("effects", ()), *actor.get("runs", ()))
        names |= {actor["kind"], *actor["values"], *actor.get("abilities", ())}
        names |= {each["name"] for each in running}
    return {old for old, new in redirects.items() if new in names}


def rules_digest(content: Content) -> str:
    """`content.digest` as format 1 had it, when each attribute counted just as it was written."""
    sections = plain_rules(content.pack)
    assert isinstance(sections, dict)
    for name, written in content.pack.attribute_sets.items():
        for key, attribute in written.attributes.items():
            if isinstance(attribute, Attribute):
                # An attribute with `min` is never shortened to its initial value.
                keys = plain_rules(evolve(attribute, min="?"))
                assert isinstance(keys, dict)
                keys |= {"min": plain_rules(attribute.min), "description": attribute.description}
                kept = {k: each for k, each in keys.items() if each is not None and each != ""}
                sections["attribute_sets"][name]["attributes"][key] = kept
    rules = {name: each for name, each in sections.items() if name not in NOT_RULES}
    return digest(rules | {"tags": sorted(content.tags)})


def unmoved_places(content: Content, ability: str, trails: dict[str, str]) -> list[str]:
    """The tasks that can pause, and are where they were, after the same waits and locals.

    For each, format 1 noted only a digest of those. That cannot show whether another task has
    moved across the wait, so a wait that has itself moved is not trusted.
    """
    written = content.abilities[ability]
    found, trail, assigned = [], "", set()
    for path, task in outline.walk(("tasks",), written.tasks):
        name = outline.local_of(task)
        if name and name not in written.vars and name not in written.params:
            assigned.add(name)
        if not isinstance(task, str) and has_waits([task]):
            nesting = [part for part in path if isinstance(part, str)]
            trail = digest([trail, nesting, _kept_by(task, content), sorted(assigned)])[:12]
            if trails.get(dotted(path)) == trail:
                found.append(dotted(path))
    return found


def _kept_by(task: AbilityTask, content: Content) -> list[object]:
    if isinstance(task, tasks.Play):
        if (montage := content.pack.montages.get(task.play)) is None:
            return []
        windows, notifies = [e.name for e in montage.windows], [e.name for e in montage.notifies]
        return ["play", float(montage.fps), windows, notifies, [e.name for e in montage.sections]]
    pause = outline.pause_of(task)
    return [*pause] if isinstance(task, tasks.Wait) else [pause[0], len(pause) > 1]
