"""The tasks that change something at once."""

from __future__ import annotations

from typing import Any

from gas import limits
from gas.compiler.choices import choose, choose_picker, choose_tag, effect_picker
from gas.compiler.task_list import TaskWriter, writes
from gas.compiler.writer import Writer, number
from gas.definitions import tasks
from gas.errors import GasError, Path
from gas.formula.scope import ANY, LIST, TAG, TAGS, TIME, FormulaError
from gas.runtime.clocks import WORLD
from gas.runtime.lifecycle import check_settable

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


def _level(w: TaskWriter, path: Path, written: float | str | None) -> str:
    default: float | str = "level" if "level" in w.scope.names else 1
    return w.keep(w.number((*path, "level"), default if written is None else written))


def _is_bare_tag(w: TaskWriter, text: str) -> bool:
    parts = text.split(".")
    return all(map(str.isidentifier, parts)) and parts[0] not in w.scope.names


def _tags(w: TaskWriter, path: Path, written: Any) -> str:
    at = (*path, "tags")
    if isinstance(written, str) and not _is_bare_tag(w, written):
        with w.translating(at, written) as translator:
            term = translator.value(written)
            if term.kind not in (TAGS, TAG, LIST, ANY):
                raise FormulaError("expected a tag, a list of tags, or `event.tags`")
            code = term.code if term.kind == TAGS else f"as_tags(sim, {term.code})"
            return f"({w.setting.tags} | {code})"
        return "placeholder"
    own = w.build.tags(at, [written] if isinstance(written, str) else written)
    return f"({w.setting.tags} | {own!r})" if own else w.setting.tags


def _outcome(w: TaskWriter, path: Path, into: str | None) -> None:
    if into is not None:
        w.store((*path, "into"), into, "bool(outcome)")
    w.settle()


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
        _level(w, path, task.level),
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
    _outcome(w, path, task.into)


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


@writes(tasks.Emit)
def _emit(w: TaskWriter, path: Path, task: tasks.Emit) -> None:
    event = choose(w, (*path, "emit"), "event", task.emit)
    rule = w.build.rules.events[event.name] if event.name else None
    known = rule.signature if rule and not w.build.is_broken_event(rule.tag) else None
    parties = f"{w.subject(path, task)}, {w.keep(w.source(path, task.source))}"
    given = event.arguments(w, path, known, task.params)
    w.at(path)
    w.line(f"emit(sim, {event.code}, {parties}, {given}, {_tags(w, path, task.tags)})")
    w.settle()


@writes(tasks.PlayCue)
def _cue(w: TaskWriter, path: Path, task: tasks.PlayCue) -> None:
    tag = choose_tag(w, (*path, "cue"), task.cue)
    subject, source = w.subject(path, task), w.source(path, task.source)
    params = w.arguments((*path, "params"), None, task.params)
    size = w.number((*path, "magnitude"), task.magnitude)
    w.line(f"play_cue({subject}, {tag}, {source}, {size}, {_tags(w, path, task.tags)}, {params})")


@writes(tasks.Activate)
def _activate(w: TaskWriter, path: Path, task: tasks.Activate) -> None:
    ability = choose(w, (*path, "activate"), "ability", task.activate)
    rule = w.build.rules.abilities[ability.name] if ability.name else None
    subject = w.subject(path, task)
    target = subject if task.target is None else w.actor((*path, "target"), task.target, "")
    target = w.keep(target)
    given = ability.arguments(w, path, rule.signature if rule else None, task.params)
    w.nested(path, f"outcome = activate({subject}, {ability.code}, {target}, {given})")
    _outcome(w, path, task.into)


@writes(tasks.Grant)
def _grant(w: TaskWriter, path: Path, task: tasks.Grant) -> None:
    ability = choose(w, (*path, "grant"), "ability", task.grant)
    w.build.granted_by_tasks.update([ability.name] if ability.name else w.build.pack.abilities)
    subject, level = w.subject(path, task), _level(w, path, task.level)
    w.nested(path, f"if {subject}._alive: grant({subject}, {ability.code}, {level})")
    w.settle()


@writes(tasks.Revoke)
def _revoke(w: TaskWriter, path: Path, task: tasks.Revoke) -> None:
    ability, subject = choose(w, (*path, "revoke"), "ability", task.revoke), w.subject(path, task)
    w.nested(path, f"if {subject}._alive: revoke({subject}, {ability.code})")
    w.settle()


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
    w.nested(path, f"outcome = spawn_by_task(sim, {kind.code}, {given}, source)")
    if task.into is not None:
        w.store((*path, "into"), task.into, "outcome")
    w.settle()


@writes(tasks.Despawn)
def _despawn(w: TaskWriter, path: Path, task: tasks.Despawn) -> None:
    w.no_subject(path, task)
    subject = w.keep(w.actor((*path, "despawn"), task.despawn, ""), "subject")
    w.nested(path, f"if {subject}._alive: despawn({subject})")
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
    w.nested(path, f"advance_by_task(sim, {holder}, {clock!r}, {amount})")
    w.settle()


@writes(tasks.Flush)
def _flush(w: TaskWriter, path: Path, task: tasks.Flush) -> None:
    if task.flush is False:
        w.build.report((*path, "flush"), "write `flush = true`, with an `if` to make it depend")
    tags = None if isinstance(task.flush, bool) else w.build.tags((*path, "flush"), task.flush)
    subject = w.subject(path, task)
    w.line(f"if {subject}._buffer is not None: {subject}._buffer.flush({tags!r})")
