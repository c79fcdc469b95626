"""The tasks that change something at once."""

from __future__ import annotations

from collections.abc import Sequence

from gas.definitions import tasks
from gas.engine.actors.lifecycle import check_settable
from gas.engine.compiler.choices import choose, choose_tag
from gas.engine.compiler.cues import write_cue
from gas.engine.compiler.event_code import constant_fields, send_code
from gas.engine.compiler.task_list import TaskWriter, writes
from gas.engine.formula.scope import ANY, LIST, TAG, TAGS, FormulaError
from gas.engine.time.clocks import WORLD
from gas.errors import GasError, Path
from gas.tags import GameplayTagContainer


class _Unions(dict[frozenset[str], GameplayTagContainer]):
    """A task's own tags, joined with each set of inherited ones that it has met."""

    def __init__(self, own: GameplayTagContainer) -> None:
        self.own = own

    def __missing__(self, inherited: frozenset[str]) -> GameplayTagContainer:
        union = self[inherited] = self.own | inherited
        return union


def level_code(w: TaskWriter, path: Path, written: float | str | None) -> str:
    if written is None and "level" in w.scope.names:
        return w.keep(w.inherited_level((*path, "level")))
    return w.keep(w.number((*path, "level"), 1 if written is None else written))


def _is_bare_tag(w: TaskWriter, text: str) -> bool:
    parts = text.split(".")
    named = w.scope.defines(parts[0]) or (
        parts[0] in w.scope.names and text not in w.build.rules.tags
    )
    return all(map(str.isidentifier, parts)) and not named


def _tags(w: TaskWriter, path: Path, written: str | Sequence[str]) -> str:
    at = (*path, "tags")
    if isinstance(written, str) and not _is_bare_tag(w, written):
        with w.translating(at, written) as translator:
            term = translator.value(written)
            if term.kind not in (TAGS, TAG, LIST, ANY):
                raise FormulaError("expected a tag, a list of tags, or `event.tags`")
            code = term.code if term.kind == TAGS else f"as_tags(kernel, {term.code})"
            return f"({w.setting.tags} | {code})"
        return "placeholder"
    own = w.build.tags(at, [written] if isinstance(written, str) else written)
    if not own:
        return w.setting.tags
    return f"{w.ref(_Unions(w.build.container(own)), 'unions')}[{w.setting.tags}.explicit]"


def store_outcome(w: TaskWriter, path: Path, into: str | None) -> None:
    if into is not None:
        w.store((*path, "into"), into, "bool(outcome)")
    w.settle()


@writes(tasks.Emit)
def _emit(w: TaskWriter, path: Path, task: tasks.Emit) -> None:
    event, at = choose(w, (*path, "emit"), "event", task.emit), (*path, "params")
    rule = w.build.rules.events[event.name] if event.name else None
    known = rule.signature if rule and not w.build.is_broken_event(rule.tag) else None
    parties = f"{w.subject(path, task)}, {w.keep(w.source(path, task.source))}"
    if known and (fields := constant_fields(w.build, known, task.params)) is not None:
        w.check_params(at, known, task.params)
        fields |= {name: w.kept_value((*at, name), each) for name, each in task.params.items()}
        call = send_code(event.code, parties, _tags(w, path, task.tags), fields)
    else:
        given, tags = event.arguments(w, path, known, task.params), _tags(w, path, task.tags)
        call = f"raise_event(kernel, {event.code}, {parties}, {given}, {tags})"
    w.at(path)
    w.raises_events()
    w.line(call)
    w.settle()


@writes(tasks.PlayCue)
def _cue(w: TaskWriter, path: Path, task: tasks.PlayCue) -> None:
    tag = choose_tag(w, (*path, "cue"), task.cue)
    subject, source = w.subject(path, task), w.keep(w.source(path, task.source))
    # These are worked out even if nobody listens, since they may draw dice or fail.
    tag = tag if tag.startswith("'") else w.keep(tag)
    size = w.formula((*path, "magnitude"), task.magnitude)
    magnitude = w.keep(size.code) if size.stored else w.keep_finite(size.code)
    tags = w.keep(_tags(w, path, task.tags))
    params = w.keep(w.arguments((*path, "params"), None, task.params)) if task.params else "EMPTY"
    write_cue(w, subject, tag, source, magnitude, tags, params)


@writes(tasks.Spawn)
def _spawn(w: TaskWriter, path: Path, task: tasks.Spawn) -> None:
    w.no_subject(path, task)
    build, at = w.build, (*path, "attributes")
    kind = choose(w, (*path, "spawn"), "actor", task.spawn)
    values = {name: each for name, each in task.attributes.items() if build.attribute(at, name)}
    items = ", ".join(f"{name!r}: {w.number((*at, name), each)}" for name, each in values.items())
    given = w.keep(f"{{{items}}}")

    def check_attributes() -> None:
        for name in values if kind.name else ():
            try:
                check_settable(build.rules.actors[str(kind.name)], name)
            except GasError as error:
                build.conflict((*at, name), f"{kind.name}: {error}")

    build.last.append(check_attributes)
    w.nested(path, f"outcome = spawn_by_task(kernel, {kind.code}, {given}, source)")
    if task.into is not None:
        w.store((*path, "into"), task.into, "outcome")
    w.settle()


@writes(tasks.Despawn)
def _despawn(w: TaskWriter, path: Path, task: tasks.Despawn) -> None:
    w.no_subject(path, task)
    subject = w.keep(w.actor((*path, "despawn"), task.despawn, ""), "subject")
    w.nested(path, f"if {subject}._alive: despawn({subject})")
    w.settle()


@writes(tasks.Advance)
def _advance(w: TaskWriter, path: Path, task: tasks.Advance) -> None:
    clock = w.build.named("clock", (*path, "advance"), task.advance)
    holder = "None"
    if clock and w.build.rules.clocks[clock] == WORLD:
        w.no_subject(path, task)
    else:
        holder = w.subject(path, task)
    if isinstance(task.by, float) and task.by < 0:
        w.build.report((*path, "by"), "a clock cannot go back")
    amount = w.keep(w.number((*path, "by"), task.by))
    w.nested(path, f"advance_by_task(kernel, {holder}, {clock!r}, {amount})")
    w.settle()
