"""Likely mistakes: things that load, but can hardly be what their author meant."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from gas import definitions as d
from gas.authoring.survey import Found, Survey
from gas.authoring.unreachable_rules import unreachable_rules
from gas.definitions import tasks
from gas.definitions.priorities import Priority
from gas.engine.compiler.catalog import attributes_of
from gas.errors import Path
from gas.loading import Content
from gas.tags import TagQuery


def _granted_abilities(holder: d.Actor) -> list[str]:
    return [each if isinstance(each, str) else each.ability for each in holder.abilities]


def _unused(survey: Survey) -> Found:
    """A definition that nothing applies, grants, calls or names."""
    pack = survey.pack
    applied = survey.named_under("effect", "apply", "equip", "equipped", "effects")
    granted = survey.named_under("ability", "grant", "learn", "abilities")
    granted |= {task.activate for _, task in survey.all(tasks.Activate) if task.free}
    called = survey.named("formula", "host", "curve", "table", "clock") | survey.texts
    uses: dict[str, tuple[Collection[str | None], str]] = {
        "effects": (applied, "nothing applies this effect"),
        "abilities": (granted, "no actor or effect grants this ability"),
        "attribute_sets": (
            survey.named_under("attribute set", "attribute_sets", "add_attribute_set"),
            "no actor has this attribute set",
        ),
        "movesets": ({each.moveset for each in pack.actors.values()}, "no actor has this moveset"),
        "montages": (survey.named_under("montage", "play"), "nothing plays this montage"),
        "formulas": (called, "nothing calls this formula"),
        "host": (called, "nothing calls this host function"),
        "curves": (called, "nothing reads this curve"),
        "tables": (called, "nothing reads this table"),
        "clocks": (called, "nothing runs on this clock"),
    }
    for section, (used, message) in uses.items():
        for name in getattr(pack, section):
            if not (name in used or name in survey.tried or (section, name) in survey.parents):
                yield (section, name), message
    named = survey.lineages(survey.texts | survey.named("tag"))
    own = survey.lineages({*pack.events, *pack.commands})
    for name in pack.tags:
        if survey.tags.find(name) not in named and survey.tags.find(name) not in own:
            yield ("tags", name), "nothing names this tag"
    yield from _unrouted(survey)


def _unrouted(survey: Survey) -> Found:
    """A route to a parent tag serves the commands below it."""
    commands = survey.pack.commands
    names: list[str | None] = [route.command for _, route in survey.all(d.Route)]
    names += [line.press for _, line in survey.all(Priority)]
    for each in commands.values():
        for step in (each.tap, each.hold, each.charge, each.mirror, *each.chord, *each.sequence):
            names += [step] if isinstance(step, str) else step or ()
    wanted = set(map(survey.tags.find, filter(None, names)))
    for name, command in commands.items():
        leads_on = command.mirror or wanted & survey.lineages({name})
        if not leads_on and ("commands", name) not in survey.parents:
            yield ("commands", name), "no route or other command names this command"


def _unread(survey: Survey) -> Found:
    """A param, var or local that no formula reads."""
    pack = survey.pack
    # A montage's formulas, and a route's, read the vars of an ability.
    shared = {
        name
        for path, names in survey.variables.items()
        if path[0] in ("montages", "movesets")
        for name in names
    }
    by_others = survey.named("effect var", "field", "stat")
    for section in ("effects", "abilities", "formulas"):
        for name, written in getattr(pack, section).items():
            if (section, name) in survey.parents:
                continue
            places = {each: ("params", index) for index, each in enumerate(written.params)}
            places |= {each: ("vars", each) for each in getattr(written, "vars", ())}
            elsewhere = {"effects": by_others, "abilities": shared | by_others}.get(section, ())
            for each, place in places.items():
                if each not in survey.variables[section, name] and each not in elsewhere:
                    yield (section, name, *place), f"nothing reads {each!r}"
    for path, kind, local in survey.assigned:
        written = getattr(pack, str(path[0]))[path[1]]
        declared = (*getattr(written, "params", ()), *getattr(written, "vars", ()))
        if kind == "variable" and local not in declared and path[:2] not in survey.parents:
            # What a montage assigns is its ability's, which may be any.
            own = survey.named("variable") if path[0] == "montages" else survey.variables[path[:2]]
            if not any(local in names for names in (own, shared, by_others)):
                yield path, f"nothing reads {local!r}"


def _as_query(written: object, survey: Survey) -> TagQuery | None:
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
    names = survey.named_under("tag", "grants")
    names.update(each.tag for _, each in survey.all(d.Cooldown) if each.tag)
    granted = survey.lineages(names | survey.tried)
    describing = {
        tag: name
        for name, effect in survey.pack.effects.items()
        for tag in survey.lineages(set(effect.tags))
    }
    needed = ("requires", "target_requires", "active_while")
    tested: list[tuple[Path, d.GameplayEffect | d.GameplayAbility]] = [
        *survey.all(d.GameplayEffect),
        *survey.all(d.GameplayAbility),
    ]
    for path, written in tested:
        for key in (*needed, "blocked_by", "target_blocked_by", "interrupted_by", "ends_when"):
            query = _as_query(getattr(written, key, None), survey)
            for tag in _missing(query, lambda t: survey.tags.find(t) in granted) if query else ():
                message = f"nothing grants {tag!r}"
                if effect := describing.get(survey.tags.find(tag) or ""):
                    yield (*path, key), f"{message}; {effect} has it in `tags`, not `grants`"
                elif key in needed:
                    yield (*path, key), f"{message}, so only the game can meet this"
    described = survey.lineages({tag for _, each in tested for tag in each.tags})
    for path, trigger in survey.all(d.Trigger):
        query = _as_query(trigger.if_, survey)
        for tag in _missing(query, lambda t: survey.tags.find(t) in granted) if query else ():
            if survey.tags.find(tag) in described:
                advice = f"to test the event, write \"'{tag}' in event.tags\""
                yield (*path, "if"), f"this tests the holder, and nothing grants {tag!r}; {advice}"


def _never_emitted(survey: Survey) -> Found:
    """An event that is declared or listened to, and that nothing emits."""
    names = survey.named_under("tag", "emit")
    names.update(each.meta for _, each in survey.all(d.Attribute) if each.meta)
    emitted = survey.lineages(names | survey.tried)
    heard: list[tuple[Path, str | Sequence[str] | None]] = [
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
    "dead-end": unreachable_rules,
}
CODES = {code: find.__doc__ for code, find in _CHECKS.items()}


def likely_mistakes(content: Content, codes: Iterable[str]) -> Iterator[tuple[str, Path, str]]:
    """The code, place and message of each."""
    survey = Survey(content)
    for code in codes:
        for path, message in _CHECKS[code](survey):
            yield code, path, message
