"""Compiling the application of an effect, from its requirements to its `after` triggers."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import nullcontext

from gas import limits
from gas.definitions import GameplayEffect
from gas.definitions.keys import Condition
from gas.engine.compiler.build import Build
from gas.engine.compiler.choices import choose_picker
from gas.engine.compiler.cues import OneShotCues, write_cue
from gas.engine.compiler.durations import duration_term, is_timed
from gas.engine.compiler.effect_tasks import selection
from gas.engine.compiler.effects import effect_frame
from gas.engine.compiler.modifiers import write_base_changes
from gas.engine.compiler.requirements import unmet
from gas.engine.compiler.task_list import Setting, TaskWriter
from gas.engine.compiler.writer import NOW, Writer, actor, names_of, number
from gas.engine.core.results import Reason
from gas.engine.core.rules import ON_SOURCE, ON_TARGET, ON_WORLD, Code, Signature
from gas.engine.effects.rules import EffectRule
from gas.engine.formula.code import giving
from gas.engine.formula.scope import RANDOM, Scope
from gas.engine.time.flicks import to_flicks
from gas.errors import Path

_PARAMS = "owner, source, level, given, stacks"
_COMPUTED = "to_flicks(duration)"  # a duration that is not known at load, and so may be refused
_HOSTS = {ON_TARGET: "owner", ON_SOURCE: "source", ON_WORLD: "kernel"}
_NAMES = {"owner": actor("owner"), "target": actor("owner"), "source": actor("source")}
_NAMES |= {"level": number("level"), "stacks": number("(stacks * 1.0)"), "now": NOW}
_BINDINGS = {"kernel": "owner._kernel"}


def _scope() -> Scope:
    return Scope(_NAMES.copy(), "source")


def compile_application(
    build: Build, rule: EffectRule, written: GameplayEffect, guarded: bool
) -> None:
    """`guarded` is whether any effect in the pack grants an immunity."""
    path = ("effects", rule.name)
    params = _PARAMS if rule.instant else f"{_PARAMS}, slot=None, lasts=None"
    w = TaskWriter(build, path, "apply", params, _BINDINGS, _scope())
    w.applies(rule.name)
    this = w.ref(rule, "effect")
    w.setting = Setting(w.ref(rule.tags, "tags"))
    refuse = f"return refuse({this}, owner, source, {{}})".format

    def require(**conditions: Condition | None) -> None:
        tests = [unmet(w, path, key, each) for key, each in conditions.items() if each is not None]
        if len(tests) == 1:
            w.line(f"if {tests[0][0]}: {refuse(tests[0][1])}")
        elif tests:
            w.line("reasons = " + " + ".join(f"([{why}] if {test} else [])" for test, why in tests))
            w.line(f"if reasons: {refuse('*reasons')}")

    w.line(f"if not owner._alive: {refuse('DESPAWNED')}")
    require(requires=written.requires, blocked_by=written.blocked_by)
    first_line = w.function.length
    values = w.receive(path, rule.signature, written.vars)
    if written.vars:
        rule.fix = _fix(w, path, rule)
    if written.vars and not rule.instant:
        fresh = Writer(build, path, "prepare", _PARAMS, _BINDINGS, w.scope)
        fresh.function.take_lines(w.function, first_line, w.function.length)
        rule.prepare = fresh.finish(values, rule)
    require(**{"if": written.if_, "ends_when": None if rule.instant else written.ends_when})
    if guarded:
        with w.block(
            f"if IMMUNITIES in owner._hooks and (immune := immunity({this}, owner, source))"
        ):
            w.line(refuse("immune"))
    duration = _duration(w, path, rule, written, refuse)
    cues = OneShotCues(w, path, written.cues if rule.instant else ())
    if rule.instant:
        _instant(w, path, rule, written, cues)
        result = f"{this}.handle"
    else:
        stacks = "stacks" if rule.stacking else "1"
        w.at(path)
        about = f"owner, source, level, {values}, {duration}, {stacks}, slot"
        if rule.stacking:
            w.line(f"effect = start_or_stack({this}, {about})")
            w.line("if not effect: return effect")
        else:
            w.line(f"effect = start({about})")
            if written.tick_on_apply:
                w.line("tick_at_once(effect)")
        result = "effect"
    if written.removes is not None:
        picked = selection(w, (*path, "removes"), "owner", written.removes)
        spared = None if rule.instant else "effect"
        w.nested((*path, "removes"), f"dispel({picked}, None, source, {spared})")
    if rule.on_apply:
        w.line(f"if effect.state: {this}.on_apply(effect)")
    elif rule.instant and written.on_apply:
        _instant_hook(w, path, rule, written, cues.late)
    cues.complete()
    if rule.applied and rule.applied.after:
        w.line(f"announce({this}.applied, owner, source, fields)")
    rule.apply = w.finish(result, rule)
    tests = (written.requires, written.blocked_by, written.if_, written.ends_when, rule.applied)
    rule.refusable = any(each is not None for each in tests)
    rule.refusable |= duration == _COMPUTED


def _instant_hook(
    w: TaskWriter, path: Path, rule: EffectRule, written: GameplayEffect, gives_vars: bool
) -> None:
    """`on_apply` is its own function, so that `finish` leaves only the task list."""
    variables = "".join(f"v_{name}, " for name in names_of(rule.signature))
    params = f"owner, source, level, stacks, {variables}"
    gives_vars &= bool(variables)
    params += "final" if gives_vars else ""
    hook = TaskWriter(w.build, path, "on_apply", params, w.bindings, w.scope.plus())
    with hook.block("try") if gives_vars else nullcontext():
        hook.hook((*path, "on_apply"), written.on_apply, w.setting)
    if gives_vars:
        hook.line(f"finally: final += {variables}")
        w.line("final = []")
    hook.finish(None, rule)
    w.line(f"{hook.function.name}({params})")
    if gives_vars:
        w.line(f"{variables} = final")


def _duration(
    w: TaskWriter,
    path: Path,
    rule: EffectRule,
    written: GameplayEffect,
    refuse: Callable[[str], str],
) -> str:
    """Write the duration and the `before` triggers that may edit it. Returns code for flicks."""
    timed, event = is_timed(written), rule.applied
    term = duration_term(w, path, written) if timed else number("0.0")
    fixed = term.constant if isinstance(term.constant, float) else None
    if timed and fixed is not None:
        rule.duration = giving(fixed)
    elif timed and "placeholder" not in term.code:  # A mistake in it is reported only once.
        again = effect_frame(w.build, rule, written).writer((*path, "duration"))
        rule.duration = again.finish(duration_term(again, path, written).code, rule)
    if fixed is not None and 0 < fixed <= limits.SECONDS and not event:
        return f"{to_flicks(fixed)} if lasts is None else to_flicks(lasts)"
    if timed or event:
        code = term.code if term.stored else f"finite({term.code})"
        w.line(f"duration = {code} if lasts is None else lasts" if timed else f"duration = {code}")
    about = f"'effect': {rule.name!r}, 'level': level, 'duration': duration"
    fields = f"fields = {{{about}, 'stacks': stacks * 1.0}}"
    if event and event.after:
        w.line(fields)
    if event and event.before:
        cancelled = w.ref(Reason("cancelled", "a trigger cancelled it"), "reason")
        name = w.ref(event, "event")
        hooks = (f"{key!r} in {_HOSTS[party]}._hooks" for key, party in event.before)
        with w.block(f"if kernel.woken or {' or '.join(hooks)}"):
            if not event.after:
                w.line(fields)
            with w.block(f"if not propose({name}, owner, source, fields, {name}.tags)"):
                w.line(refuse(cancelled))
            w.line("duration, stacks = fields['duration'], stack_count(fields['stacks'])")
            w.line(f"if not stacks: {refuse(cancelled)}")
            w.line(f"if not owner._alive: {refuse('DESPAWNED')}")
    if not timed:
        return "None"
    w.line(f"if duration <= 0: {refuse(w.ref(Reason('duration', 'zero or less'), 'reason'))}")
    return _COMPUTED


def _instant(
    w: TaskWriter, path: Path, rule: EffectRule, written: GameplayEffect, cues: OneShotCues
) -> None:
    this = w.ref(rule, "effect")

    def announce(size: str) -> None:
        with cues.queuing(size) as sizes:
            reported = f"report_instant({this}, owner, source, stacks)"
            w.line(f"if owner._subscribed_topics & EFFECTS: {reported}")
            for tag, magnitude in zip(rule.cues, sizes, strict=True):
                write_cue(w, "owner", repr(tag), "source", magnitude, w.setting.tags)

    reacts = written.cancels is None and written.removes is None
    write_base_changes(w, (*path, "modifiers"), written.modifiers, "stacks", None, announce, reacts)
    if written.cancels is not None:
        picker = choose_picker(w, (*path, "cancels"), "ability", written.cancels)
        w.nested((*path, "cancels"), f"cancel_runs(owner, {picker}, None)")


def _fix(applying: Writer, path: Path, rule: EffectRule) -> Code:
    """The function that works out, when a spec is made, the vars that need no target."""
    bindings = {"kernel": "source._kernel"}
    w = Writer(applying.build, path, "fix", "source, level, given", bindings, _scope())
    w.receive(path, Signature("", rule.signature.required), {})
    w.line("fixed = {**given}")
    later = {"owner", "target", "stacks"}
    varying = {*later, "source", "now"}
    for name, code, w.function.origin, used, impurities in applying.defaults:
        if impurities or varying & used:
            varying.add(name)
        else:
            rule.constant_vars += (name,)
        if RANDOM in impurities:
            rule.rolled += (name,)
        if later & used:
            later.add(name)
        else:
            w.line(f"v_{name} = fixed[{name!r}] = given[{name!r}] if {name!r} in given else {code}")
    return w.finish("fixed", rule)
