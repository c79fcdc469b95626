"""Compiling an effect's `stacking`."""

from __future__ import annotations

from attrs import evolve

from gas import limits
from gas.definitions import GameplayEffect, Stacking
from gas.engine.compiler.durations import INFINITE, is_timed
from gas.engine.compiler.lasting import Frame
from gas.engine.compiler.stats import modified
from gas.engine.compiler.writer import Writer, names_of, number
from gas.engine.core.values import stack_count
from gas.engine.effects.rules import Accepts, EffectRule, Merge, StackRule
from gas.engine.formula.code import giving
from gas.engine.formula.scope import ANY, Scope, Term
from gas.errors import Path

# For formulas about a further application, whose `source` is not that of the standing instance.
_BINDINGS = {"owner": "this.owner", "kernel": "owner._kernel"}


def compile_stacking(
    frame: Frame, rule: EffectRule, written: GameplayEffect, stacking: Stacking
) -> StackRule:
    build, path = frame.build, (*frame.path, "stacking")
    _check(frame, path, written, stacking)
    about = "owner, source, level, values"
    w = Writer(build, path, "limit", about, {"kernel": "owner._kernel"}, _incoming(frame, rule))
    most = w.formula(
        (*path, "limit"), limits.STACKS if stacking.limit == INFINITE else stacking.limit
    )
    if isinstance(most.constant, float) and (most.constant < 1 or most.constant % 1):
        message = f'expected a whole number above 0 or "{INFINITE}", got {most.constant:g}'
        build.report((*path, "limit"), message)
    most = modified(w, path, "stack_limit", most)
    limit = giving(most.constant) if isinstance(most.constant, float) else w.finish(most.code)
    refresh = None
    if stacking.refresh != "duration":
        scope = frame.scope.plus(duration=number("duration"), remaining=number("remaining"))
        w = frame.writer((*path, "refresh"), "duration, remaining", scope)
        refresh = w.finish(w.number((*path, "refresh"), stacking.refresh))
    sender = evolve(frame, bindings=_BINDINGS)
    restarts = stacking.reset_period and written.tick_on_apply
    return StackRule(
        by=_shared(frame, (*path, "by"), rule, stacking),
        limit=limit,
        fixed_limit=stack_count(most.constant) if isinstance(most.constant, float) else 0,
        accepts=_accepts(sender, (*path, "if"), rule, stacking),
        merge=_merge(sender, (*path, "merge"), rule, stacking),
        refresh=refresh,
        reset_period=stacking.reset_period,
        tick=restarts if stacking.tick is None else stacking.tick,
        expire=stacking.expire,
        overflow=stacking.overflow,
        on_overflow=sender.hook((*path, "on_overflow"), stacking.on_overflow, "source"),
    )


def _check(frame: Frame, path: Path, written: GameplayEffect, stacking: Stacking) -> None:
    conflict = frame.build.conflict
    if not is_timed(written) and (stacking.refresh != "duration" or stacking.expire != "all"):
        conflict(path, "an infinite effect has no time to `refresh` or `expire`")
    elif stacking.expire == "each" and stacking.refresh != "duration":
        conflict((*path, "refresh"), 'with expire = "each", an application refreshes no stack')
    for key in ("reset_period", "tick"):
        if getattr(stacking, key) and written.period is None:
            conflict((*path, key), f"`{key}` needs a `period`")


def _incoming(frame: Frame, rule: EffectRule, *more: str) -> Scope:
    """`source`, `level` and the vars are those of the application."""
    outer = frame.scope.names
    names = {name: outer[name] for name in ("owner", "target", "source", "now", *more)}
    names |= {each: Term(f"values[{each!r}]", ANY) for each in names_of(rule.signature)}
    return Scope(names | {"level": number("level")}, "source")


def _shared(frame: Frame, path: Path, rule: EffectRule, stacking: Stacking) -> tuple[str, ...]:
    parts = [stacking.by] if isinstance(stacking.by, str) else stacking.by
    known = ("target", "source", "level", *names_of(rule.signature))
    for part in parts:
        if part not in known:
            advice = "expected `target`, `source`, `level`, a param or a var"
            frame.build.report(path, frame.build.catalog.unknown("name", part, known, advice))
    return tuple(part for part in parts if part != "target")


def _accepts(frame: Frame, path: Path, rule: EffectRule, stacking: Stacking) -> Accepts | None:
    if stacking.if_ is None:
        return None
    w = frame.writer(path, "source, level, values", _incoming(frame, rule, "this"))
    return w.finish(w.condition(path, stacking.if_))


def _merge(frame: Frame, path: Path, rule: EffectRule, stacking: Stacking) -> Merge | None:
    if not stacking.merge:
        return None
    w = frame.writer(path, "source, level, values", _incoming(frame, rule, "this"))
    source, level, values, known = "source", "level", "**values", names_of(rule.signature)
    for name, written in stacking.merge.items():
        at = (*path, name)
        if name == "source":
            source = w.actor(at, str(written), "")
        elif name == "level":
            level = w.number(at, written)
        elif name in known:
            values += f", {name!r}: {w.value(at, written)}"
        else:
            advice = "expected `level`, `source`, a param or a var"
            message = w.build.catalog.unknown("name", name, ("level", "source", *known), advice)
            w.build.report(at, message)
    return w.finish(f"{source}, {level}, {{{values}}}")
