"""Compiling declared events."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from gas.definitions import Event
from gas.engine.compiler import builtin_events
from gas.engine.compiler.build import Build, Hearer
from gas.engine.compiler.event_code import (
    EventBody,
    field_table,
    load_fields,
    store_fields,
    write_event,
)
from gas.engine.compiler.task_list import Setting, TaskWriter, may_start_effects, walk
from gas.engine.compiler.writer import NOW, Writer, names_of
from gas.engine.core.rules import Signature
from gas.engine.events.rules import EventRule
from gas.engine.formula.deferred import held_by
from gas.engine.formula.fields import EVENT_PARTS
from gas.engine.formula.scope import ACTOR, ANY, EVENT, STANDARD_NAMES, Scope, Term

_DO_PARAMS = "kernel, rule, target, source, fields, tags"
_PARTS = {"source": "source", "tags": "tags", "actor": "target", "tag": "rule.tag"}
_PARTS |= {"cause": "kernel.causes.current"}


def _declared(build: Build) -> Iterator[tuple[str, str, Event]]:
    for name, written in build.pack.events.items():
        if tag := build.rules.tags.find(name):
            yield tag, name, written


def declare_events(build: Build) -> None:
    """Make a rule for every tag. One with no definition follows its nearest parent that has one."""
    own: dict[str, tuple[Signature, tuple[str, ...]]] = {}
    for tag, name, written in _declared(build):
        path = ("events", name)
        if tag in own:
            build.report(path, f"the event {tag!r} is defined twice, in different spellings")
        signature = build.signature(path, "event", written, (*STANDARD_NAMES, *EVENT_PARTS))
        build.events_start_effects |= any(map(may_start_effects, walk(written.do)))
        build.event_vars[signature] = written.vars
        own[tag] = signature, build.tags((*path, "tags"), written.tags)
    for tag, lineage in build.rules.tags.lineage.items():
        bare = Signature(f"event {tag!r}"), ()
        signature, tags = next((own[each] for each in lineage if each in own), bare)
        build.rules.events[tag] = EventRule(tag, signature, build.container((tag, *tags)), lineage)
        for each in lineage if names_of(signature) else ():
            build.event_fields.setdefault(each, set()).update(names_of(signature))


def compile_events(build: Build) -> None:
    rules = build.rules.events
    bodies = {tag: _compile(build, rules[tag], name, each) for tag, name, each in _declared(build)}
    empty = EventBody(build.unit(("events",)))
    for rule in rules.values():
        parent = next((each for each in rule.heard_as if each in bodies), None)
        if parent:
            rule.fill, rule.do = rules[parent].fill, held_by(rule, rules[parent].do)
        build.last.append(partial(write_event, build, rule, bodies[parent] if parent else empty))


def connect_events(build: Build) -> None:
    rules = build.rules
    if build.hears_any_event:
        for tag in rules.events:
            build.heard.setdefault(f"after target {tag}", []).append(Hearer())
    for tag, rule in rules.events.items():
        builtin_events.connect(build, rule)
        kinds = (builtin_events.TAG_GAINED, builtin_events.TAG_LOST, builtin_events.TAG_COUNTED)
        about = tuple(
            builtin_events.built_in(build, kind, tag, build.container([tag])) for kind in kinds
        )
        if any(about):
            rules.tag_events[tag] = about


def _compile(build: Build, rule: EventRule, name: str, written: Event) -> EventBody:
    path, signature = ("events", name), rule.signature
    # An event sent to the whole world has no target, and perhaps no source.
    target, source = Term("target", ACTOR), Term("source", ACTOR)
    parties = {"owner": target, "target": target, "source": source, "now": NOW}
    if written.vars:
        w = Writer(
            build, path, "fill", "kernel, target, source, given", {}, Scope(dict(parties), "source")
        )
        rule.fill = w.finish(w.receive(path, signature, written.vars))
    body = EventBody(build.unit(path))
    if written.do:
        names = names_of(signature)
        # A host function may be given the whole event.
        record = f"event_record(kernel, rule, target, source, {field_table(names)}, tags)"
        fields = {each: _field(each, signature, body) for each in names}
        scope = Scope(parties | {"event": Term(record, EVENT, parts=_PARTS)}, "source", fields)
        tasks = TaskWriter(build, path, "do", _DO_PARAMS, {}, scope)
        tasks.setting = Setting("tags")
        tasks.tasks((*path, "do"), written.do)
        body.tasks = tasks.function.copy()
        if body.assigned:
            tasks.function.always_end_with(store_fields(body.assigned))
        if names:
            tasks.function.begin_with(load_fields(names))
        rule.do = tasks.finish(None, rule)
    return body


def _field(name: str, signature: Signature, body: EventBody) -> Term:
    def assign(code: str) -> str:
        body.assigned[name] = None
        return f"f_{name} = {code}"

    return Term(f"f_{name}", ANY, None, True, (signature.types, name), assign)
