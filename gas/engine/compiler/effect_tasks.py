"""The tasks that apply, remove and retime effects."""

from __future__ import annotations

from typing import Any

from gas import limits
from gas.definitions import tasks
from gas.engine.compiler.acting_tasks import (
    level_code,
    store_outcome,
)
from gas.engine.compiler.choices import choose, choose_picker, effect_picker
from gas.engine.compiler.task_list import TaskWriter, writes
from gas.engine.compiler.writer import Writer, number
from gas.engine.formula.scope import TIME
from gas.errors import Path

_TIMER = {
    "remaining": number(f"min(timer.remaining(), {limits.SECONDS!r})", TIME),
    "elapsed": number("timer.elapsed()", TIME),
}


_UNSTACKED = " has no `stacking`, so it is applied one at a time"


_UNBINDABLE = " is instant, so it cannot be bound"


def selection(w: Writer, path: Path, actor: str, written: Any) -> str:
    """Code for a list of the picked effects on an actor."""
    picker, source = effect_picker(w, path, written)
    return f"select({actor}, {picker}, {source})"


def _effects(w: TaskWriter, path: Path, task: tasks.AbilityTask, at: Path, written: Any) -> str:
    if written != "this":
        return selection(w, at, w.subject(path, task), written)
    w.no_subject(path, task)
    if w.setting.this != "effect":
        w.build.conflict(at, "`this` names an effect only in the tasks of a lasting effect")
    return "[this]"


def _stacks(w: TaskWriter, path: Path, written: float | str) -> str:
    term = w.formula((*path, "stacks"), written)
    if isinstance(term.constant, float) and (term.constant < 1 or term.constant % 1):
        w.build.report((*path, "stacks"), f"expected a whole number above 0, got {term.constant:g}")
    return "1" if term.constant == 1 else f"stack_count({term.code})"


@writes(tasks.Apply)
def _apply(w: TaskWriter, path: Path, task: tasks.Apply) -> None:
    effect = choose(w, (*path, "apply"), "effect", task.apply)
    code, name = effect.code, effect.name
    rule = w.build.rules.effects[name] if name else None
    if (
        rule
        and not rule.instant
        and task.stacks != 1
        and not w.build.pack.effects[rule.name].stacking
    ):
        w.build.conflict((*path, "stacks"), f"{name!r}{_UNSTACKED}")
    arguments = [
        w.subject(path, task),
        w.keep(w.source(path, task.source)),
        level_code(w, path, task.level),
        effect.arguments(w, path, rule.signature if rule else None, task.params),
        w.keep(_stacks(w, path, task.stacks)),
    ]
    if effect.computed:
        w.at(path)
        several = f"{arguments[-1]} > 1 and not ({code}.instant or {code}.stacking)"
        w.line(f"if {several}: fail({code}.name + {_UNSTACKED!r})")
        if task.bound:
            w.line(f"if {code}.instant: fail({code}.name + {_UNBINDABLE!r})")
    call = f"{code}.apply({', '.join(arguments)})"
    if task.bound:
        if w.setting.parent is None:
            w.build.conflict((*path, "bound"), "nothing lasts here for the effect to be bound to")
        elif rule and rule.instant:
            w.build.conflict((*path, "bound"), f"{name!r}{_UNBINDABLE}")
        call = f"apply_bound({w.setting.parent}, {code}, {', '.join(arguments)})"
    w.nested(path, f"outcome = {'' if arguments[-1] == '1' else arguments[-1] + ' and '}{call}")
    store_outcome(w, path, task.into)


@writes(tasks.Remove)
def _remove(w: TaskWriter, path: Path, task: tasks.Remove) -> None:
    effects = _effects(w, path, task, (*path, "remove"), task.remove)
    stacks = None if task.stacks is None else _stacks(w, path, task.stacks)
    if task.order != 0:
        if stacks is None:
            w.build.conflict((*path, "order"), "`order` needs `stacks`, since without it all go")
        with w.scope.rebound(_TIMER):
            order = w.number((*path, "order"), task.order)
        effects = f"ranked([({order}, timer) for timer in {effects}])"
    w.nested(path, f"remove({effects}, {stacks})")
    w.settle()


def _timers(w: TaskWriter, path: Path, task: tasks.Retime) -> str:
    at, build = (*path, "retime"), w.build
    if isinstance(task.retime, str):
        if task.retime in build.pack.abilities and not (
            task.retime in build.pack.effects or task.retime in build.rules.tags
        ):
            build.report(at, f'this is an ability; write retime = {{ cooldown = "{task.retime}" }}')
            return "()"
        return _effects(w, path, task, at, task.retime)
    timed = task.retime
    if [timed.effect, timed.cooldown, timed.wait].count(None) != 2:
        build.conflict(at, "give one of `effect`, `cooldown` and `wait`")
    if timed.cooldown is not None:
        picker = choose_picker(w, (*at, "cooldown"), "ability", timed.cooldown)
        return f"select_cooldowns({w.subject(path, task)}, {picker})"
    if (name := timed.wait) is None:
        return _effects(w, path, task, (*at, "effect"), timed.effect or ())

    def check_name() -> None:
        if name not in build.wait_names:
            advice = "give a wait that `name`"
            message = build.catalog.unknown("wait", str(name), sorted(build.wait_names), advice)
            build.conflict((*at, "wait"), message)

    build.last.append(check_name)
    default = "owner" if w.setting.this == "ability" else "target"
    return f"select_waits({w.subject(path, task, default)}, {name!r})"


@writes(tasks.Retime)
def _retime(w: TaskWriter, path: Path, task: tasks.Retime) -> None:
    if (task.by is None) == (task.to is None):
        w.build.conflict(path, "give one of `by` and `to`")
    with w.block(f"for timer in {_timers(w, path, task)}"):
        w.line("if timer.remaining() == INFINITY: continue")
        with w.scope.rebound(_TIMER):
            if task.to is None:
                change = w.number((*path, "by"), task.by or 0)
                w.line(f"timer.retime(timer.remaining() + {change})")
            else:
                w.line(f"timer.retime({w.number((*path, 'to'), task.to)})")
    w.settle()
