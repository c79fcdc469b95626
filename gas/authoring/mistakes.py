"""Likely mistakes: things that load, but can hardly be what their author meant."""

from __future__ import annotations

from collections.abc import Callable, Collection, Container, Iterable, Iterator
from typing import Any

from gas import definitions as d
from gas.authoring.dead_ends import dead_ends
from gas.authoring.survey import Found, Survey
from gas.definitions import tasks
from gas.engine.compiler.catalog import attributes_of
from gas.errors import Path
from gas.loading import Content
from gas.tags import TagQuery


def _granted_abilities(holder: d.Actor | d.GameplayEffect) -> list[str]:
    return [each if isinstance(each, str) else each.ability for each in holder.abilities]


def _named(survey: Survey, written: set[str], defined: Container[str]) -> set[str]:
    """What some tasks name. If one has a formula, it may give any name in quotes or in a table."""
    if all(each in defined for each in written):
        return written
    cells = (words for path, words in survey.words.items() if path[0] == "tables")
    return written.union(survey.quoted, *cells)


def _unused(survey: Survey) -> Found:
    """A definition that nothing applies, grants, calls or names."""
    pack = survey.pack
    applied = _named(survey, {task.apply for _, task in survey.all(tasks.Apply)}, pack.effects)
    applied.update(name for _, window in survey.all(d.Window) for name in window.effects)
    for actor in pack.actors.values():
        applied.update(each if isinstance(each, str) else each.effect for each in actor.effects)
    holders: list[d.Actor | d.GameplayEffect] = [*pack.actors.values(), *pack.effects.values()]
    granted = {name for holder in holders for name in _granted_abilities(holder)}
    granted |= _named(survey, {task.grant for _, task in survey.all(tasks.Grant)}, pack.abilities)
    uses: dict[str, tuple[Collection[str | None], str]] = {
        "effects": (applied, "nothing applies this effect"),
        "abilities": (granted, "no actor or effect grants this ability"),
        "attribute_sets": (
            {name for actor in pack.actors.values() for name in actor.attribute_sets},
            "no actor has this attribute set",
        ),
        "movesets": ({each.moveset for each in pack.actors.values()}, "no actor has this moveset"),
        "montages": (
            {task.play for _, task in survey.all(tasks.Play)},
            "nothing plays this montage",
        ),
        "formulas": (survey.said, "nothing calls this formula"),
        "host": (survey.said, "nothing calls this host function"),
        "curves": (survey.said, "nothing reads this curve"),
        "tables": (survey.said, "nothing reads this table"),
        "clocks": (survey.said, "nothing runs on this clock"),
    }
    for section, (used, message) in uses.items():
        for name in getattr(pack, section):
            if not (name in used or name in survey.tried or (section, name) in survey.parents):
                yield (section, name), message
    referred = {name for section, name in survey.referred if section == "tags"}
    named = survey.lineages(survey.said | referred)
    own = survey.lineages({*pack.events, *pack.commands})
    for name in pack.tags:
        if survey.tags.find(name) not in named and survey.tags.find(name) not in own:
            yield ("tags", name), "nothing names this tag"
    yield from _unrouted(survey)


def _unrouted(survey: Survey) -> Found:
    """A route to a parent tag serves the commands below it."""
    commands = survey.pack.commands
    names: list[str | None] = [route.command for _, route in survey.all(d.Route)]
    for each in commands.values():
        names += [each.tap, each.hold, each.charge, each.mirror, *each.chord, *each.sequence]
    wanted = set(map(survey.tags.find, filter(None, names)))
    for name, command in commands.items():
        leads_on = command.mirror or wanted & survey.lineages({name})
        if not leads_on and ("commands", name) not in survey.parents:
            yield ("commands", name), "no route or other command names this command"


def _unread(survey: Survey) -> Found:
    """A param, var or local that no formula reads."""
    pack = survey.pack
    # A montage's formulas, and a route's, read the vars of an ability.
    shared = set().union(
        *(words for path, words in survey.words.items() if path[0] in ("montages", "movesets"))
    )
    for section in ("effects", "abilities", "formulas"):
        for name, written in getattr(pack, section).items():
            if (section, name) in survey.parents:
                continue
            places = {each: ("params", index) for index, each in enumerate(written.params)}
            places |= {each: ("vars", each) for each in getattr(written, "vars", ())}
            elsewhere = {"effects": survey.quoted, "abilities": shared}.get(section, ())
            for each, place in places.items():
                if each not in survey.words[section, name] and each not in elsewhere:
                    yield (section, name, *place), f"nothing reads {each!r}"
    for path, local in survey.assigned:
        written = getattr(pack, str(path[0]))[path[1]]
        declared = (*getattr(written, "params", ()), *getattr(written, "vars", ()))
        if local.isidentifier() and local not in declared and path[:2] not in survey.parents:
            # What a montage assigns is its ability's, which may be any.
            own = survey.said if path[0] == "montages" else survey.words[path[:2]]
            if not any(local in words for words in (own, shared, survey.quoted)):
                yield path, f"nothing reads {local!r}"


def _as_query(written: Any, survey: Survey) -> TagQuery | None:
    """The tags that a condition needs, unless it is a formula."""
    if isinstance(written, str):
        return TagQuery(all=(written,)) if written in survey.tags else None
    if isinstance(written, tuple):
        return TagQuery(all=written)
    return written if isinstance(written, TagQuery) else None


def _missing(query: TagQuery, possible: Callable[[str], bool]) -> list[str]:
    """Tags for want of which a query can never hold."""

    def lacks(item: str | TagQuery) -> list[str]:
        if isinstance(item, str):
            return [] if possible(item) else [item]
        return _missing(item, possible)

    choices = [lacks(item) for item in query.any or ()]
    lacking = [*map(lacks, query.all), *(choices if all(choices) else ())]
    return [tag for tags in lacking for tag in tags]


def _never_granted(survey: Survey) -> Found:
    """A required tag that nothing grants, or a blocking one given in `tags` instead of `grants`."""
    kinds: tuple[Any, ...] = (d.Actor, d.GameplayEffect, d.GameplayAbility, d.Window)
    names = {tag for kind in kinds for _, each in survey.all(kind) for tag in each.grants}
    names.update(each.tag for _, each in survey.all(d.Cooldown) if each.tag)
    granted = survey.lineages(names | survey.tried)
    describing = {
        tag: name
        for name, effect in survey.pack.effects.items()
        for tag in survey.lineages(set(effect.tags))
    }
    needed = ("requires", "target_requires", "active_while")
    tested: list[Any] = [*survey.all(d.GameplayEffect), *survey.all(d.GameplayAbility)]
    for path, written in tested:
        for key in (*needed, "blocked_by", "target_blocked_by", "interrupted_by", "ends_when"):
            query = _as_query(getattr(written, key, None), survey)
            for tag in _missing(query, lambda t: survey.tags.find(t) in granted) if query else ():
                message = f"nothing grants {tag!r}"
                if effect := describing.get(survey.tags.find(tag) or ""):
                    yield (*path, key), f"{message}; {effect} has it in `tags`, not `grants`"
                elif key in needed:
                    yield (*path, key), f"{message}, so only the game can meet this"


def _never_emitted(survey: Survey) -> Found:
    """An event that is declared or listened to, and that nothing emits."""
    names = _named(survey, {task.emit for _, task in survey.all(tasks.Emit)}, survey.tags)
    names.update(each.meta for _, each in survey.all(d.Attribute) if each.meta)
    emitted = survey.lineages(names | survey.tried)
    heard: list[tuple[Path, Any]] = [
        (("events", name), name)
        for name in survey.pack.events
        if ("events", name) not in survey.parents
    ]
    heard += [((*path, "event"), each.event) for path, each in survey.all(tasks.WaitFor)]
    for path, trigger in survey.all(d.Trigger):
        heard += [((*path, "before"), trigger.before), ((*path, "after"), trigger.after)]
    for path, events in heard:
        for name in [events] if isinstance(events, str) else events or ():
            if (tag := survey.tags.find(name)) and tag not in emitted:
                emitted.add(tag)  # Once is enough.
                yield path, f"nothing emits {name!r}"


def _unusable(survey: Survey) -> Found:
    """An ability that an actor has but can never pay for."""
    pack = survey.pack
    sets = {name: dict(attributes_of(each)) for name, each in pack.attribute_sets.items()}
    for name, actor in pack.actors.items():
        if ("actors", name) in survey.parents:
            continue
        for index, ability in enumerate(_granted_abilities(actor)):
            at = ("actors", name, "abilities", index)
            for paid, cost in pack.abilities[ability].cost.items():
                own = [sets[each][paid] for each in actor.attribute_sets if paid in sets[each]]
                most = own[0].max if own else None
                if not own:
                    yield at, f"{ability} costs {paid}, which this actor lacks"
                elif isinstance(cost, float) and isinstance(most, float) and cost > most:
                    yield at, f"{ability} costs {cost:g} {paid}, whose max is {most:g}"


_CHECKS = {
    "unused": _unused,
    "unread": _unread,
    "never-granted": _never_granted,
    "never-emitted": _never_emitted,
    "unusable": _unusable,
    "dead-end": dead_ends,
}
CODES = {code: find.__doc__ for code, find in _CHECKS.items()}


def likely_mistakes(content: Content, codes: Iterable[str]) -> Iterator[tuple[str, Path, str]]:
    """The code, place and message of each."""
    survey = Survey(content)
    for code in codes:
        for path, message in _CHECKS[code](survey):
            yield code, path, message
