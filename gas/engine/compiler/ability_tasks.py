"""The tasks that start, stop, grant and pay for abilities."""

from __future__ import annotations

from gas.definitions import tasks
from gas.engine.abilities.choosing import shared_signature, tagged
from gas.engine.compiler.acting_tasks import level_code, store_outcome
from gas.engine.compiler.choices import choose, choose_picker, is_formula
from gas.engine.compiler.task_list import TaskWriter, writes
from gas.engine.core.rules import Signature
from gas.engine.formula.functions import quoted_answers
from gas.engine.formula.scope import TAG
from gas.engine.formula.syntax import parse_expression
from gas.engine.formula.usage import COMPUTED
from gas.errors import Path


@writes(tasks.Activate)
def _activate(w: TaskWriter, path: Path, task: tasks.Activate) -> None:
    at, written = (*path, "activate"), task.activate
    if task.free:
        _activate_free(w, path, task)
        return
    if task.level is not None:
        w.build.conflict((*path, "level"), "`level` needs `free = true`; a grant has its own level")
    signature, computed = None, is_formula(w, written, w.build.pack.abilities, w.build.rules.tags)
    if computed:
        start, what = "activate_named", _computed_name(w, at, written)
    elif written in w.build.rules.tags and written not in w.build.pack.abilities:
        start, what = "activate_by_tag", repr(tag := w.build.tag(at, written))
        signature = _signature_of_tag(w, at, str(tag))
    else:
        ability = choose(w, at, "ability", written)
        start, what = "activate", ability.code
        signature = w.build.rules.abilities[ability.name].signature if ability.name else None
    subject, target = _parties(w, path, task)
    given = w.keep(w.arguments((*path, "params"), signature, task.params))
    w.nested(path, f"outcome = {start}({subject}, {what}, {target}, {given})")
    store_outcome(w, path, task.into)


def _activate_free(w: TaskWriter, path: Path, task: tasks.Activate) -> None:
    at, written = (*path, "activate"), task.activate
    ability = choose(w, at, "ability", written)
    if ability.name and w.build.pack.abilities[ability.name].passive:
        w.build.conflict(at, f"{written} is passive, so only its grant can start it")
    signature = w.build.rules.abilities[ability.name].signature if ability.name else None
    subject, target = _parties(w, path, task)
    level = None if task.level is None else w.keep(w.number((*path, "level"), task.level))
    given = ability.arguments(w, path, signature, task.params)
    call = f"activate_free({subject}, {ability.code}, {target}, {given}, {level})"
    w.nested(path, f"outcome = {call}")
    store_outcome(w, path, task.into)


def _parties(w: TaskWriter, path: Path, task: tasks.Activate) -> tuple[str, str]:
    """Code for the actor that activates, and for its target."""
    subject = w.subject(path, task)
    target = subject if task.target is None else w.actor((*path, "target"), task.target, "")
    return subject, w.keep(target)


def _computed_name(w: TaskWriter, path: Path, written: str) -> str:
    with w.translating(path, written) as translator:
        node = parse_expression(written)
        for name in quoted_answers(node):
            w.build.catalog.picker("ability", name)
        translator.note("ability", COMPUTED)
        return w.keep(translator.code(node, TAG), "ability")
    return "placeholder"


def _signature_of_tag(w: TaskWriter, path: Path, tag: str) -> Signature | None:
    if rules := tagged(w.build.rules, tag):
        for rule in rules:
            w.build.named("ability", path, rule.name)
        return shared_signature(tag, rules)
    if not w.build.catalog.broken.get("abilities"):
        w.build.conflict(path, f"no ability has the tag {tag!r}; add it to an ability's `tags`")
    return None


@writes(tasks.Grant)
def _grant(w: TaskWriter, path: Path, task: tasks.Grant) -> None:
    ability = choose(w, (*path, "grant"), "ability", task.grant)
    w.build.granted_by_tasks.update([ability.name] if ability.name else w.build.pack.abilities)
    subject, level = w.subject(path, task), level_code(w, path, task.level)
    w.nested(path, f"if {subject}._alive: grant({subject}, {ability.code}, {level})")
    w.settle()


@writes(tasks.Revoke)
def _revoke(w: TaskWriter, path: Path, task: tasks.Revoke) -> None:
    ability, subject = choose(w, (*path, "revoke"), "ability", task.revoke), w.subject(path, task)
    w.nested(path, f"if {subject}._alive: revoke({subject}, {ability.code})")
    w.settle()


@writes(tasks.Learn)
def _learn(w: TaskWriter, path: Path, task: tasks.Learn) -> None:
    ability, subject = choose(w, (*path, "learn"), "ability", task.learn), w.subject(path, task)
    w.build.granted_by_tasks.update([ability.name] if ability.name else w.build.pack.abilities)
    if task.to is None:
        change = w.number((*path, "by"), 1 if task.by is None else task.by)
        level = f"finite(base_level({subject}, {ability.code}) + {change})"
    else:
        level = w.number((*path, "to"), task.to)
        if task.by is not None:
            w.build.conflict(path, "give only one of `by` and `to`")
    w.nested(path, f"if {subject}._alive: learn({subject}, {ability.code}, {w.keep(level)})")
    w.settle()


@writes(tasks.Cancel)
def _cancel(w: TaskWriter, path: Path, task: tasks.Cancel) -> None:
    at = (*path, "cancel")
    if task.cancel == "event":
        w.no_subject(path, task)
        if not w.setting.cancels_event:
            w.build.conflict(at, "only a `before` trigger can cancel its event")
        w.line("event.cancelled = True")
        return
    if task.cancel == "this":
        w.no_subject(path, task)
        if w.setting.this != "ability":
            w.build.conflict(at, "`this` names an ability only in that ability's tasks")
        w.nested(path, "this.end_at_once('cancelled')")
    else:
        picker = choose_picker(w, at, "ability", task.cancel)
        spared = "this" if w.setting.this == "ability" else None
        w.nested(path, f"cancel_runs({w.subject(path, task)}, {picker}, {spared})")
    w.settle()


@writes(tasks.Commit)
def _commit(w: TaskWriter, path: Path, task: tasks.Commit) -> None:
    w.no_subject(path, task)
    ability = w.setting.ability
    if ability is None or task.commit is False:
        w.build.report(path, "`commit` is for abilities, and is `cost`, `cooldown` or `true`")
        return
    cost, cooldown = task.commit != "cooldown", task.commit != "cost"
    ability.pays_at_start &= not cost
    ability.cools_at_start &= not cooldown
    w.line(f"commit(this, {cost}, {cooldown})")
    if not w.setting.main and not w.setting.ending:
        w.line("if not this.state: return")
    w.settle()


@writes(tasks.Finish)
def _finish(w: TaskWriter, path: Path, task: tasks.Finish) -> None:
    w.no_subject(path, task)
    if not task.finish:
        w.build.report((*path, "finish"), "write `finish = true`, with an `if` to make it depend")
    if w.setting.this == "ability":
        w.nested(path, "this.end('finished')")
    w.line("return")


@writes(tasks.Flush)
def _flush(w: TaskWriter, path: Path, task: tasks.Flush) -> None:
    if task.flush is False:
        w.build.report((*path, "flush"), "write `flush = true`, with an `if` to make it depend")
    tags = None if isinstance(task.flush, bool) else w.build.tags((*path, "flush"), task.flush)
    subject = w.subject(path, task)
    w.line(f"if {subject}._buffer is not None: {subject}._buffer.flush({tags!r})")
