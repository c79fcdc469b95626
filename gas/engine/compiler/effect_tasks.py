"""The tasks that apply, remove and retime effects."""

from __future__ import annotations

from gas import limits
from gas.definitions import tasks
from gas.engine.compiler.acting_tasks import level_code, store_outcome
from gas.engine.compiler.choices import choose, choose_picker, effect_picker, is_formula
from gas.engine.compiler.task_list import TaskWriter, writes
from gas.engine.compiler.wait_names import named_waits
from gas.engine.compiler.writer import Writer, number
from gas.engine.formula.code import field_call
from gas.engine.formula.effect_functions import EFFECT
from gas.engine.formula.functions import picker_code, quoted_answers
from gas.engine.formula.scope import ANY, LIST, TIME
from gas.engine.formula.syntax import parse_expression
from gas.errors import Path

_TIMER = {
    "remaining": number(f"min(timer.remaining(), {limits.SECONDS!r})", TIME),
    "elapsed": number("timer.elapsed()", TIME),
}
_UNSTACKED = " has no `stacking`, so it is applied one at a time"
_UNBINDABLE = " is instant, so it cannot be bound"


def selection(w: Writer, path: Path, actor: str, written: tasks.Effects) -> str:
    """Code for a list of effects: those picked on `actor`, or those that a formula gives."""
    defined = w.build.pack.effects, w.build.catalog.tags
    if not (isinstance(written, str) and is_formula(w, written, *defined)):
        picker, source = effect_picker(w, path, written)
        return f"select({actor}, {picker}, {source})"
    with w.translating(path, written) as translator:
        node = parse_expression(written)
        for name in quoted_answers(node):
            w.build.catalog.picker("effect", name)
        term = translator.term(node)
        if term.kind in (EFFECT, LIST, ANY):
            return f"select_value({actor}, {term.code})"
        return f"select({actor}, {picker_code(translator, 'effect', node)}, None)"
    return "()"


def _effects(
    w: TaskWriter, path: Path, task: tasks.AbilityTask, at: Path, written: tasks.Effects
) -> str:
    if written != "this":
        return selection(w, at, w.subject(path, task), written)
    w.no_subject(path, task)
    if w.setting.this != "effect":
        w.build.conflict(at, "`this` names an effect only in the tasks of a lasting effect")
    return "[this]"


def _stacks(w: TaskWriter, path: Path, written: float | str) -> str:
    if written == 1:
        return "1"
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
    subject, source = w.subject(path, task), w.keep(w.source(path, task.source))
    level = level_code(w, path, task.level)
    # A level that is inherited has been modified already.
    if "level" not in w.used and (effect.computed or (rule and rule.level_stat)):
        level = w.keep(f"own_level({code}, {source}, {level})")
    arguments = [
        subject,
        source,
        level,
        effect.arguments(w, path, rule.signature if rule else None, task.params),
        w.keep(_stacks(w, path, task.stacks)),
    ]
    if effect.computed:
        w.at(path)
        several = f"{arguments[-1]} > 1 and not ({code}.instant or {code}.stacking)"
        w.line(f"if {several}: fail({code}.name + {_UNSTACKED!r})")
        if task.bound:
            w.line(f"if {code}.instant: fail({code}.name + {_UNBINDABLE!r})")
    call = field_call(f"{code}.apply", *arguments)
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
    # An event need not have a source, and then nobody is credited.
    by = w.scope.names["source"].code if task.source is None else w.source(path, task.source)
    if task.remove != "this":
        w.nested(path, f"dispel({effects}, {stacks}, {by})")
    elif stacks is None:  # It can end only once, so no loop of rules rests on this alone.
        w.at(path)
        w.line(field_call("this.rule.end", "this", "'removed'", by))
    else:
        w.nested(path, f"remove({effects}, {stacks}, {by})")
    w.settle()


@writes(tasks.Copy)
@writes(tasks.Move)
def _copy(w: TaskWriter, path: Path, task: tasks.Copy | tasks.Move) -> None:
    written = task.copy if isinstance(task, tasks.Copy) else task.move
    effects = w.keep(_effects(w, path, task, (*path, task.task_key()), written))
    to = w.keep(w.actor((*path, "to"), task.to, ""))
    source = None if task.source is None else w.keep(w.source(path, task.source))
    taker = None if isinstance(task, tasks.Copy) else f"{w.scope.names['source'].code} or {to}"
    w.nested(path, f"outcome = copy_effects({effects}, {to}, {source}, {taker})")
    store_outcome(w, path, task.into)


def _timers(w: TaskWriter, path: Path, task: tasks.Retime) -> str:
    at, build = (*path, "retime"), w.build
    timed = task.retime
    if not isinstance(timed, tasks.Timed):
        named = isinstance(timed, str) and timed in build.pack.abilities
        if named and not (timed in build.pack.effects or timed in build.rules.tags):
            build.report(at, f'this is an ability; write retime = {{ cooldown = "{timed}" }}')
            return "()"
        return _effects(w, path, task, at, timed)
    narrowed = (timed.tags, timed.modifies, timed.source) != (None, None, None)
    of_effects = narrowed or timed.effect is not None
    if of_effects + (timed.cooldown is not None) + (timed.wait is not None) != 1:
        build.conflict(at, "give one of `effect`, `cooldown` and `wait`")
    if narrowed:
        effect = timed.effect
        if effect is not None and not isinstance(effect, str):
            build.conflict(
                (*at, "effect"), "beside `tags`, `modifies` or `source`, name one effect"
            )
            return "()"
        query = tasks.EffectQuery(
            effect=effect, tags=timed.tags, modifies=timed.modifies, source=timed.source
        )
        return _effects(w, path, task, at, query)
    if timed.cooldown is not None:
        picker = choose_picker(w, (*at, "cooldown"), "ability", timed.cooldown)
        return f"select_cooldowns({w.subject(path, task)}, {picker})"
    if timed.wait is not None:
        return named_waits(w, path, task, timed.wait)
    return _effects(w, path, task, (*at, "effect"), timed.effect or ())


@writes(tasks.Retime)
def _retime(w: TaskWriter, path: Path, task: tasks.Retime) -> None:
    if (task.by is None) == (task.to is None):
        w.build.conflict(path, "give one of `by` and `to`")
    with w.block(f"for timer in {_timers(w, path, task)}"):
        key, written = ("by", task.by or 0) if task.to is None else ("to", task.to)
        with w.scope.rebound(_TIMER):
            seconds = w.number((*path, key), written)
        if task.to is None or "remaining" in w.used:
            w.line("if timer.remaining() == INFINITY: continue")
        w.line(f"timer.retime({'timer.remaining() + ' if task.to is None else ''}{seconds})")
    w.settle()
