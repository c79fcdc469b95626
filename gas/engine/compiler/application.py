"""Compiling the application of an effect, from its requirements to its `after` triggers."""

from __future__ import annotations

from attrs import evolve

from gas import limits
from gas.definitions import GameplayEffect
from gas.engine.compiler.build import Build
from gas.engine.compiler.effect_tasks import selection
from gas.engine.compiler.effects import is_timed
from gas.engine.compiler.lasting import magnitudes
from gas.engine.compiler.modifiers import write_base_changes
from gas.engine.compiler.task_list import Setting, TaskWriter
from gas.engine.compiler.writer import NOW, Writer, actor, local, names_of, number
from gas.engine.core.results import Reason
from gas.engine.core.rules import ON_SOURCE, ON_TARGET, ON_WORLD, Code
from gas.engine.effects.rules import EffectRule
from gas.engine.formula.scope import Scope
from gas.engine.time.flicks import to_flicks
from gas.errors import Path

_PARAMS = "owner, source, level, given, stacks"
_HOSTS = {ON_TARGET: "owner", ON_SOURCE: "source", ON_WORLD: "kernel"}


def unmet(
    w: Writer, path: Path, key: str, written: object, about: str = "owner"
) -> tuple[str, str]:
    """Code for a requirement being unmet, and for the reason to give then."""
    needed = key in ("requires", "target_requires", "if")
    listed_as = "all" if needed else "any"
    test = w.condition((*path, key), written, listed_as, about)
    wording = ", ".join(map(str, written)) if isinstance(written, tuple) else str(written)
    reason = w.ref(Reason(key, wording), "reason")
    return f"not {test}" if needed else test, reason


def _scope() -> Scope:
    names = {"owner": actor("owner"), "target": actor("owner"), "source": actor("source")}
    names |= {"level": number("level"), "stacks": number("(stacks * 1.0)"), "now": NOW}
    return Scope(names, "source")


def compile_application(
    build: Build, rule: EffectRule, written: GameplayEffect, guarded: bool
) -> None:
    """`guarded` is whether any effect in the pack grants an immunity."""
    path = ("effects", rule.name)
    w = TaskWriter(build, path, "apply", _PARAMS, {"kernel": "owner._kernel"}, _scope())
    this = w.ref(rule, "effect")
    w.setting = Setting(w.ref(rule.tags, "tags"))
    refuse = f"return refuse({this}, owner, source, {{}})".format

    def require(**conditions: object) -> None:
        tests = [unmet(w, path, key, each) for key, each in conditions.items() if each is not None]
        if len(tests) == 1:
            w.line(f"if {tests[0][0]}: {refuse(tests[0][1])}")
        elif tests:
            w.line("reasons = " + " + ".join(f"([{why}] if {test} else [])" for test, why in tests))
            w.line(f"if reasons: {refuse('*reasons')}")

    w.line(f"if not owner._alive: {refuse('DESPAWNED')}")
    require(requires=written.requires, blocked_by=written.blocked_by)
    values = w.receive(path, rule.signature, written.vars)
    require(**{"if": written.if_, "ends_when": None if rule.instant else written.ends_when})
    if guarded:
        with w.block(
            f"if IMMUNITIES in owner._hooks and (immune := immunity({this}, owner, source))"
        ):
            w.line(refuse("immune"))
    duration = _duration(w, path, rule, written, refuse)
    if rule.instant:
        _instant(w, path, rule, written)
        result = f"{this}.handle"
    else:
        stacks = "stacks" if rule.stacking else "1"
        start = "start_or_stack" if rule.stacking else "start"
        w.at(path)
        w.line(f"effect = {start}({this}, owner, source, level, {values}, {duration}, {stacks})")
        if rule.stacking:
            w.line("if not effect: return effect")
        elif written.tick_on_apply:
            w.line("tick_at_once(effect)")
        result = "effect"
    if written.removes is not None:
        picked = selection(w, (*path, "removes"), "owner", written.removes)
        w.nested(
            (*path, "removes"), f"remove({picked}, None, {None if rule.instant else 'effect'})"
        )
    if rule.on_apply:
        w.line(f"if effect.state: {this}.on_apply(effect)")
    elif rule.instant and written.on_apply:
        # Its own function, so that `finish` leaves only the task list.
        locals_ = "".join(f", v_{name}" for name in names_of(rule.signature))
        params = f"owner, source, level, stacks{locals_}"
        hook = TaskWriter(build, path, "on_apply", params, w.bindings, w.scope.plus())
        hook.hook((*path, "on_apply"), written.on_apply, w.setting)
        hook.finish()
        w.line(f"{hook.function.name}({params})")
    if rule.applied and rule.applied.after:
        w.line(f"announce({this}.applied, owner, source, fields)")
    rule.apply = w.finish(result)
    rule.fix = _fix(build, path, rule, written)
    if written.vars and not rule.instant:
        fresh = Writer(build, path, "prepare", _PARAMS, {"kernel": "owner._kernel"}, _scope())
        rule.prepare = fresh.finish(fresh.receive(path, rule.signature, written.vars))


def _duration(
    w: TaskWriter, path: Path, rule: EffectRule, written: GameplayEffect, refuse: Code
) -> str:
    """Write the duration and the `before` triggers that may edit it. Returns code for flicks."""
    timed, event = is_timed(written), rule.applied
    term = w.formula((*path, "duration"), written.duration or 0) if timed else number("0.0")
    fixed = term.constant if isinstance(term.constant, float) else None
    if fixed is not None and fixed > limits.SECONDS:
        w.build.report((*path, "duration"), f'at most {limits.SECONDS:g} seconds, or "infinite"')
    elif isinstance(written.duration, float) and written.duration <= 0:
        w.build.report((*path, "duration"), "a duration is above zero; an instant effect has none")
    elif fixed is not None and fixed > 0 and not event:
        return repr(to_flicks(fixed))
    if timed or event:
        w.line(f"duration = {term.code if term.stored else f'finite({term.code})'}")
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
    return "to_flicks(duration)"


def _instant(w: TaskWriter, path: Path, rule: EffectRule, written: GameplayEffect) -> None:
    this = w.ref(rule, "effect")

    def announce(size: str) -> None:
        sizes = [w.keep(code) for code in magnitudes(w, path, written.cues, lambda: size)]
        with w.block("if owner._subscribed_topics"):
            with w.block("if owner._subscribed_topics & EFFECTS"):
                w.line(f"report_instant({this}, owner, source, stacks)")
            for tag, magnitude in zip(rule.cues, sizes, strict=True):
                w.line(f"play_cue(owner, {tag!r}, source, {magnitude}, {w.setting.tags}, EMPTY)")

    write_base_changes(w, (*path, "modifiers"), written.modifiers, "stacks", None, announce)
    if rule.cancels:
        w.nested((*path, "cancels"), f"cancel_runs(owner, {this}.cancels, None)")


def _fix(build: Build, path: Path, rule: EffectRule, written: GameplayEffect) -> Code | None:
    """The function that works out, when a spec is made, the vars that need no target."""
    if not written.vars:
        return None
    signature = rule.signature
    w = Writer(build, path, "fix", "source, level, given", {"kernel": "source._kernel"}, _scope())
    w.receive(path, evolve(signature, optional=()), {})
    w.line("fixed = {**given}")
    later = {"owner", "target", "stacks"}
    for name in signature.optional:
        code = w.value((*path, "vars", name), written.vars[name])
        w.scope.names[name] = local(name)
        if later & w.used:
            later.add(name)
        else:
            w.line(f"v_{name} = fixed[{name!r}] = given[{name!r}] if {name!r} in given else {code}")
    return w.finish("fixed")
