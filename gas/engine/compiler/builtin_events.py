"""The events that content can listen to: its own, and the built-in ones."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from attrs import evolve

from gas.engine.compiler.build import Build, Hearer
from gas.engine.core.rules import ON_SOURCE, ON_TARGET, ON_WORLD, Signature
from gas.engine.events.rules import EventRule
from gas.engine.formula.scope import ACTOR, ANY, BOOLEAN, NUMBER, TAG, FormulaError, Term
from gas.errors import Path
from gas.tags import GameplayTagContainer

ROOT = "Gas"
EFFECT_APPLIED, EFFECT_REFUSED = "Gas.Effect.Applied", "Gas.Effect.Refused"
EFFECT_STACKED, EFFECT_ENDED = "Gas.Effect.Stacked", "Gas.Effect.Ended"
ABILITY_STARTED, ABILITY_ENDED = "Gas.Ability.Started", "Gas.Ability.Ended"
ABILITY_COMMITTED = "Gas.Ability.Committed"
ATTRIBUTE_CHANGED = "Gas.Attribute.Changed"
TAG_GAINED, TAG_LOST, TAG_COUNTED = "Gas.Tag.Gained", "Gas.Tag.Lost", "Gas.Tag.Counted"
COMMAND_PRESSED, COMMAND_RELEASED = "Gas.Command.Pressed", "Gas.Command.Released"

_RUN = {"ability": TAG, "aimed_at": ACTOR, "level": NUMBER, "free": BOOLEAN, "paid": "paid"}
_COUNT = {"name": TAG, "count": NUMBER}
BUILT_IN_EVENTS = {
    EFFECT_APPLIED: {"effect": TAG, "level": NUMBER, "duration": NUMBER, "stacks": NUMBER},
    EFFECT_REFUSED: {"effect": TAG, "reason": TAG},
    EFFECT_STACKED: {"effect": TAG, "old": NUMBER, "new": NUMBER},
    EFFECT_ENDED: {"effect": TAG, "reason": TAG, "stacks": NUMBER, "by": ACTOR},
    ABILITY_STARTED: _RUN,
    ABILITY_COMMITTED: _RUN | {"part": TAG},
    ABILITY_ENDED: _RUN | {"reason": TAG},
    ATTRIBUTE_CHANGED: {"attribute": TAG, "old": NUMBER, "new": NUMBER, "delta": NUMBER},
    TAG_GAINED: _COUNT,
    TAG_LOST: _COUNT,
    TAG_COUNTED: _COUNT,
    COMMAND_PRESSED: {"command": TAG, "aimed_at": ACTOR},
    COMMAND_RELEASED: {"command": TAG},
}
"""Each is narrowed by adding the name of what it is about: `Gas.Tag.Lost.State.Wet`."""

_EDITABLE = {
    EFFECT_APPLIED: ("duration", "stacks"),
    ATTRIBUTE_CHANGED: ("new", "delta"),
    ABILITY_STARTED: (),
    COMMAND_PRESSED: (),
}
_PARTIES = {"target": ON_TARGET, "source": ON_SOURCE, "world": ON_WORLD}


def _field(name: str, kind: str, editable: bool) -> Term:
    assign = f"event.fields[{name!r}] = {{}}".format if editable else None
    return Term("", kind, stored=True, assign=assign)


def listen(
    build: Build,
    path: Path,
    written: str | Sequence[str],
    timing: str,
    party: str,
    hearer: Hearer | None = None,
) -> tuple[tuple[str, ...], dict[str, Term]]:
    """Note that content listens to these events. Returns the hook keys and the events' fields."""
    keys: list[str] = []
    fields: dict[str, Term] = {}
    single = isinstance(written, str)
    if not written:
        build.report(path, "name at least one event")
    for index, name in enumerate([written] if isinstance(written, str) else written):
        with build.checking(path if single else (*path, index)):
            event, own_fields = _resolve(build, name, timing)
            keys.append(f"{timing} {party} {event}")
            for each, term in own_fields.items():
                if fields.get(each, term).kind == ANY:  # The pack's own field hides a built-in one.
                    term = evolve(term, kind=ANY)
                fields[each] = term
            build.spend(path, len(own_fields))
    for key in dict.fromkeys(keys):
        build.heard.setdefault(key, []).append(hearer or Hearer())
    return tuple(dict.fromkeys(keys)), fields


def _resolve(build: Build, name: str, timing: str) -> tuple[str, dict[str, Term]]:
    catalog = build.catalog
    if name.partition(".")[0].casefold() != ROOT.casefold() or name in catalog.tags:
        tag = catalog.tag(name)
        if build.is_broken_event(tag):
            raise FormulaError()
        names = sorted(build.event_fields.get(tag, ()))
        return tag, {each: _field(each, ANY, True) for each in names}
    *parts, subject = (name.split(".", 3) + [""])[:4] if name.count(".") >= 2 else [name, ""]
    kind = next((each for each in BUILT_IN_EVENTS if each.lower() == ".".join(parts).lower()), None)
    if kind is None:
        raise FormulaError(catalog.unknown("built-in event", name, BUILT_IN_EVENTS))
    if timing == "before" and kind not in _EDITABLE:
        raise FormulaError(f"{kind} has already happened when it is heard; use `after`")
    build.hears_built_in = True
    if subject:
        about = kind.split(".")[1].lower()
        checks = {"tag": catalog.tag, "attribute": catalog.attribute}
        checks["command"] = partial(_command, build)
        subject = checks[about](subject) if about in checks else catalog.named(about, subject)
    editable = _EDITABLE[kind] if timing == "before" else ()
    fields = {
        each: _field(each, of, each in editable) for each, of in BUILT_IN_EVENTS[kind].items()
    }
    return f"{kind}.{subject}" if subject else kind, fields


def _command(build: Build, name: str) -> str:
    tag = build.catalog.tag(name)
    if tag not in build.commands_by_tag.get(tag, ()):
        raise FormulaError(f"{tag!r} is a tag, but no command; declare it in [commands]")
    return tag


def connect(build: Build, rule: EventRule) -> None:
    """Give an event the hook keys at which anything could be listening."""
    rule.before, rule.after = (
        tuple(
            (key, party)
            for name in rule.heard_as
            for word, party in _PARTIES.items()
            if (key := f"{timing} {word} {name}") in build.heard
        )
        for timing in ("before", "after")
    )


def built_in(build: Build, kind: str, subject: str, tags: GameplayTagContainer) -> EventRule | None:
    """A built-in event about one subject, or None if no content listens to it."""
    if not build.hears_built_in:
        return None
    rule = EventRule(f"{kind}.{subject}", Signature(kind), tags, (f"{kind}.{subject}", kind))
    connect(build, rule)
    return rule if rule.before or rule.after else None
