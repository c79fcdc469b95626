"""Compiling what a lasting effect does while it lasts."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import fields

from gas import limits
from gas.definitions import AbilityGrant, GameplayEffect, Stacking
from gas.definitions.keys import file_key
from gas.engine.abilities.rules import AbilityRule
from gas.engine.attributes.channels import FOR_TAGS
from gas.engine.compiler import builtin_events
from gas.engine.compiler.build import Build
from gas.engine.compiler.choices import effect_picker
from gas.engine.compiler.lasting import (
    Frame,
    cue_tags,
    fill_lasting_rule,
    lasting_magnitudes,
    magnitudes,
)
from gas.engine.compiler.modifiers import compile_lasting, write_base_changes
from gas.engine.compiler.task_list import Setting
from gas.engine.compiler.writer import NOW, Writer, actor, held, names_of, number
from gas.engine.core.values import stack_count
from gas.engine.effects.active_effect import PeriodicEffect
from gas.engine.effects.handles import instant_handle
from gas.engine.effects.metering import MeteredEffect
from gas.engine.effects.rules import EffectRule, StackRule
from gas.engine.formula.scope import ANY, TIME, Scope, Term
from gas.engine.time.clocks import WORLD
from gas.engine.time.flicks import to_flicks
from gas.errors import Path

INFINITE = "infinite"
_BINDINGS = {"owner": "this.owner", "source": "this.source", "kernel": "owner._kernel"}
_LASTING_ONLY = (
    *("clock", "period", "tick_on_apply", "partial_tick", "tick_modifiers", "clock_rate", "grants"),
    *("active_while", "ends_when", "immune_to", "abilities", "blocks", "stacking", "strongest"),
    *("triggers", "on_tick", "on_end", "period_on_resume"),
)
_PERIODIC_ONLY = ("tick_on_apply", "partial_tick", "tick_modifiers", "on_tick", "period_on_resume")
_NOT_PLAIN = (*_LASTING_ONLY, "cancels", "cues", "on_apply")
_DEFAULTS = {field.name: field for field in fields(GameplayEffect)}


def _given(written: GameplayEffect, keys: Sequence[str]) -> list[str]:
    present = (key for key in keys if getattr(written, key) != _DEFAULTS[key].default)
    return [file_key(_DEFAULTS[key]) for key in present]


def is_timed(written: GameplayEffect) -> bool:
    return written.duration not in (None, INFINITE)


def declare_effect(build: Build, name: str, written: GameplayEffect) -> None:
    """Make the rule, so that others can refer to it before it is compiled."""
    path = ("effects", name)
    tags = build.tags((*path, "tags"), written.tags)
    grants = build.tags((*path, "grants"), written.grants)
    signature = build.signature(path, "effect", written)
    rule = EffectRule(name, signature, build.container(tags), build.container(tags + grants))
    rule.grants = build.with_parents(grants)
    rule.instant = written.duration is None
    rule.handle = instant_handle(rule) if rule.instant else None
    rule.cues = cue_tags(build, path, written.cues)
    build.rules.effects[name] = rule


def effect_frame(build: Build, rule: EffectRule, written: GameplayEffect) -> Frame:
    path = ("effects", rule.name)
    names = {
        "owner": actor("owner"),
        "target": actor("owner"),
        "source": actor("source"),
        "level": number("this.level"),
        "stacks": number("(this.stacks * 1.0)"),
        "elapsed": number("this.elapsed()", TIME),
        "remaining": number(
            "this.remaining()" if is_timed(written) else repr(limits.SECONDS), TIME
        ),
        "now": NOW,
    }
    names |= {name: held(name, rule.signature) for name in names_of(rule.signature)}
    setting = Setting(build.unit(path).ref(rule.tags, "tags"), "effect", "this")
    return Frame(build, path, _BINDINGS, Scope(names, "source"), setting)


def compile_effect(build: Build, rule: EffectRule, written: GameplayEffect) -> None:
    path = ("effects", rule.name)
    if rule.instant:
        for key in _given(written, _LASTING_ONLY):
            build.conflict((*path, key), f'`{key}` needs a `duration`: seconds, or "{INFINITE}"')
        if written.cancels is not None:
            rule.cancels = build.picker("ability", (*path, "cancels"), written.cancels)
        return
    frame = effect_frame(build, rule, written)
    # An effect that slows its holder must not slow its own end.
    default_clock = None if written.clock_rate is None else WORLD
    rule.clock = build.clock((*path, "clock"), written.clock) or default_clock
    if written.stacking:
        rule.stacking = _stacking(frame, rule, written, written.stacking)
    if written.modifiers:
        compile_lasting(frame, rule, written.modifiers)
    _period(frame, rule, written)
    _conditions(frame, rule, written)
    fill_lasting_rule(frame, rule, written)
    if written.cues:
        rule.magnitudes = lasting_magnitudes(frame, written.cues, lambda w: _size(w, path, written))
    if written.immune_to is not None:
        w = frame.writer((*path, "immune_to"), "incoming, sender")
        picker, source = effect_picker(w, (*path, "immune_to"), written.immune_to)
        rule.immune_to = w.finish(f"{picker}.picks(incoming) and sender is {source or 'sender'}")
    rule.abilities = granted(build, (*path, "abilities"), written.abilities)
    rule.on_apply = frame.hook((*path, "on_apply"), written.on_apply)
    rule.reads_vars = not build.read_live[path].isdisjoint(names_of(rule.signature))
    rule.hooks_up = any(
        (rule.triggers, rule.blocks, rule.immune_to, rule.clock_rate, rule.strength)
    )


def connect_effect(build: Build, rule: EffectRule, written: GameplayEffect) -> None:
    """Give the effect the built-in events that some content listens to."""
    rule.applied, rule.refused, rule.stacked, rule.ended = (
        builtin_events.built_in(build, kind, rule.name, rule.described)
        for kind in (
            *(builtin_events.EFFECT_APPLIED, builtin_events.EFFECT_REFUSED),
            *(builtin_events.EFFECT_STACKED, builtin_events.EFFECT_ENDED),
        )
    )
    for_tags = any(key.endswith(f".{FOR_TAGS}") for key, _ in rule.channels)
    rule.plain = not (_given(written, _NOT_PLAIN) or rule.ended or for_tags)


def granted(
    build: Build, path: Path, grants: Sequence[str | AbilityGrant]
) -> tuple[tuple[AbilityRule, float | None, str], ...]:
    tables = [AbilityGrant(ability=each) if isinstance(each, str) else each for each in grants]
    return tuple(
        (build.rules.abilities[grant.ability], grant.level, grant.on_revoke)
        for index, grant in enumerate(tables)
        if build.named("ability", (*path, index), grant.ability)
    )


def _size(w: Writer, path: Path, written: GameplayEffect) -> str:
    """The size of the first lasting modifier, which is what a cue carries by default."""
    for modifier in written.modifiers[:1]:
        for channel, amount in modifier.amounts.items():
            return f"abs({w.formula((*path, 'modifiers', 0, channel), amount).code})"
    return "0.0"


def _period(frame: Frame, rule: EffectRule, written: GameplayEffect) -> None:
    build, path = frame.build, frame.path
    if written.period is None:
        for key in _given(written, _PERIODIC_ONLY):
            build.conflict((*path, key), f"`{key}` needs a `period`")
        return
    if not (written.tick_modifiers or written.on_tick or written.cues):
        hint = "; `modifiers` last, and do not tick" if written.modifiers else ""
        build.conflict((*path, "period"), f"a period needs `tick_modifiers` or `on_tick`{hint}")
    if written.partial_tick is True and not is_timed(written):
        message = 'an infinite effect has no last tick; to pay when it stops, write "always"'
        build.conflict((*path, "partial_tick"), message)
    rule.tick_on_apply, rule.partial_tick = written.tick_on_apply, bool(written.partial_tick)
    rule.periodic, rule.period_on_resume = PeriodicEffect, written.period_on_resume
    if written.partial_tick == "always":
        rule.periodic, rule.period_on_resume = MeteredEffect, "restart"
        if written.period_on_resume == "tick" or (rule.stacking and rule.stacking.reset_period):
            message = "`always` pays by time alone; leave out `period_on_resume` and `reset_period`"
            build.conflict((*path, "partial_tick"), message)
    w = frame.writer((*path, "period"))
    period = w.formula((*path, "period"), written.period)
    code = f"period_flicks({period.code})"
    if isinstance(period.constant, float):
        if 0 < period.constant <= limits.SECONDS:
            rule.fixed_period = to_flicks(period.constant)
            code = repr(rule.fixed_period)
        else:
            build.report((*path, "period"), f"a period must be above zero, got {period.constant:g}")
    rule.period = w.finish(code)

    scope = frame.scope.plus(tick_fraction=number("fraction"))
    w = frame.writer((*path, "tick_modifiers"), "fraction", scope)
    w.setting = frame.setting

    def signal(size: str) -> None:
        if written.cues:
            sizes = magnitudes(w, path, written.cues, lambda: size)
            w.line(f"if owner._subscribed_topics: this.signal('tick', ({', '.join(sizes)},))")

    stacks = "this.stacks" if written.stacking else None
    fraction = "fraction" if written.partial_tick else None
    write_base_changes(
        w, (*path, "tick_modifiers"), written.tick_modifiers, stacks, fraction, signal
    )
    w.hook((*path, "on_tick"), written.on_tick, frame.setting)
    rule.tick = w.finish()


def _conditions(frame: Frame, rule: EffectRule, written: GameplayEffect) -> None:
    path = frame.path
    rule.active_while = frame.standing("active_while", written.active_while, "all")
    rule.ends_when = frame.standing("ends_when", written.ends_when, "any")
    if written.clock_rate is not None:
        rule.clock_rate = frame.number((*path, "clock_rate"), written.clock_rate, live=True)
        if (
            isinstance(written.clock_rate, float)
            and not 0 <= written.clock_rate <= limits.CLOCK_RATE
        ):
            message = f"a rate must be from 0 to {limits.CLOCK_RATE}, got {written.clock_rate:g}"
            frame.build.report((*path, "clock_rate"), message)
    if strongest := written.strongest:
        rule.strength = frame.number((*path, "strongest", "by"), strongest.by, live=True)
        rule.rank_key = f"*group {strongest.group}" if strongest.group else f"*rank {rule.name}"
        rule.rank_count = strongest.count
        if strongest.count < 1:
            frame.build.report((*path, "strongest", "count"), "the count must be 1 or more")
    rule.live |= bool(rule.active_while or rule.ends_when or rule.clock_rate or rule.strength)


def _stacking(
    frame: Frame, rule: EffectRule, written: GameplayEffect, stacking: Stacking
) -> StackRule:
    build, path = frame.build, (*frame.path, "stacking")
    if not is_timed(written) and (stacking.refresh != "duration" or stacking.expire != "all"):
        build.conflict(path, "an infinite effect has no time to `refresh` or `expire`")
    if stacking.reset_period and written.period is None:
        build.conflict((*path, "reset_period"), "`reset_period` needs a `period`")
    if stacking.expire == "one" and is_timed(written):
        rule.duration = frame.number((*frame.path, "duration"), written.duration or 0)

    names = {name: frame.scope.names[name] for name in ("owner", "target", "source", "now")}
    names |= {each: Term(f"values[{each!r}]", ANY) for each in names_of(rule.signature)}
    scope = Scope(names | {"level": number("level")}, "source")
    w = Writer(
        build, path, "limit", "owner, source, level, values", {"kernel": "owner._kernel"}, scope
    )
    most = w.formula(
        (*path, "limit"), limits.STACKS if stacking.limit == INFINITE else stacking.limit
    )
    if isinstance(most.constant, float) and (most.constant < 1 or most.constant % 1):
        message = f'expected a whole number above 0 or "{INFINITE}", got {most.constant:g}'
        build.report((*path, "limit"), message)
    limit = w.finish(most.code)

    scope = frame.scope.plus(duration=number("duration"), remaining=number("remaining"))
    w = frame.writer((*path, "refresh"), "duration, remaining", scope)
    refresh = w.finish(w.number((*path, "refresh"), stacking.refresh))
    # The overflowing application, not the standing one, is the source of what follows.
    sender = Frame(
        build,
        frame.path,
        {"owner": "this.owner", "kernel": "owner._kernel"},
        frame.scope,
        frame.setting,
    )
    return StackRule(
        by_source=stacking.by == "source",
        limit=limit,
        fixed_limit=stack_count(most.constant) if isinstance(most.constant, float) else 0,
        refresh=None if stacking.refresh == "duration" else refresh,
        reset_period=stacking.reset_period,
        expire_one=stacking.expire == "one",
        overflow=stacking.overflow,
        on_overflow=sender.hook((*path, "on_overflow"), stacking.on_overflow, "source"),
    )
