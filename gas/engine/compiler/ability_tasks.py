"""The tasks that start, stop, grant and pay for abilities."""

from __future__ import annotations

from gas.definitions import tasks
from gas.engine.compiler.acting_tasks import (
    level_code,
    store_outcome,
)
from gas.engine.compiler.choices import choose, choose_picker
from gas.engine.compiler.task_list import TaskWriter, writes
from gas.errors import Path


@writes(tasks.Activate)
def _activate(w: TaskWriter, path: Path, task: tasks.Activate) -> None:
    ability = choose(w, (*path, "activate"), "ability", task.activate)
    rule = w.build.rules.abilities[ability.name] if ability.name else None
    subject = w.subject(path, task)
    target = subject if task.target is None else w.actor((*path, "target"), task.target, "")
    target = w.keep(target)
    given = ability.arguments(w, path, rule.signature if rule else None, task.params)
    w.nested(path, f"outcome = activate({subject}, {ability.code}, {target}, {given})")
    store_outcome(w, path, task.into)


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
        w.nested(path, "this.end('cancelled')")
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
