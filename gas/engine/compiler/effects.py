"""Compiling what a lasting effect does while it lasts."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from operator import attrgetter

from attrs import fields

from gas import limits
from gas.definitions import AbilityGrant, GameplayEffect
from gas.definitions.keys import Number, file_key
from gas.definitions.tasks import Effects
from gas.engine.attributes.channels import FOR_TAGS
from gas.engine.compiler import builtin_events
from gas.engine.compiler.auras import compile_aura
from gas.engine.compiler.build import Build
from gas.engine.compiler.choices import effect_picker
from gas.engine.compiler.cues import NO_CHANGE, OneShotCues
from gas.engine.compiler.durations import INFINITE, is_timed
from gas.engine.compiler.effect_rates import compile_effect_rates, has_timer, live_rate
from gas.engine.compiler.lasting import Frame, cue_tags, fill_lasting_rule, lasting_magnitudes
from gas.engine.compiler.life_code import write_life
from gas.engine.compiler.modifiers import compile_lasting, write_base_changes
from gas.engine.compiler.stacking import compile_stacking
from gas.engine.compiler.stats import modified
from gas.engine.compiler.task_list import Setting
from gas.engine.compiler.thresholds import compile_thresholds
from gas.engine.compiler.writer import NOW, Writer, actor, held, names_of, number
from gas.engine.core.rules import Picker
from gas.engine.effects.handles import instant_handle
from gas.engine.effects.periodic import MeteredEffect, PeriodicEffect
from gas.engine.effects.rates import under_factors
from gas.engine.effects.rules import EffectRule, Loan, Picks
from gas.engine.formula.code import giving
from gas.engine.formula.effect_functions import THIS
from gas.engine.formula.scope import NUMBER, TIME, FormulaError, Scope, shadowable
from gas.engine.time.clocks import WORLD
from gas.engine.time.flicks import to_flicks
from gas.errors import Path

_BINDINGS = {"owner": "this.owner", "source": "this.source", "kernel": "owner._kernel"}
_NAMES = {
    "owner": actor("owner"),
    "target": actor("owner"),
    "source": actor("source"),
    "level": number("this.level"),
    "stacks": number("(this.stacks * 1.0)"),
    "elapsed": number("this.elapsed()", TIME),
    "remaining": number(f"min(this.remaining(), {limits.SECONDS!r})", TIME),
    "this": shadowable(THIS),
    "now": NOW,
}
_LASTING_ONLY = (
    *("clock", "period", "tick_on_apply", "partial_tick", "tick_modifiers", "clock_rate", "grants"),
    *("active_while", "ends_when", "immune_to", "abilities", "blocks", "stacking", "strongest"),
    *("triggers", "on_tick", "on_end", "period_on_resume", "rate", "suppresses", "aura"),
    "effect_rates",
)
_PERIODIC_ONLY = ("tick_on_apply", "partial_tick", "tick_modifiers", "on_tick", "period_on_resume")
_NOT_PLAIN = tuple({*_LASTING_ONLY, "cancels", "cues", "on_apply"} - {"stacking"})
_FIELDS = {field.name: field for field in fields(GameplayEffect)}
_BLANK = GameplayEffect()


@cache
def _reader(keys: tuple[str, ...]) -> tuple[Callable[[GameplayEffect], object], object]:
    """What reads these keys all at once, and their defaults."""
    return attrgetter(*keys), attrgetter(*keys)(_BLANK)


def _gives_any(written: GameplayEffect, keys: tuple[str, ...]) -> bool:
    read, defaults = _reader(keys)
    return read(written) != defaults


def _given(written: GameplayEffect, keys: tuple[str, ...]) -> list[str]:
    if not _gives_any(written, keys):
        return []
    return [file_key(_FIELDS[key]) for key in keys if _gives_any(written, (key,))]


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
    rule.level_stat = build.rules.stats.find(path, "level")
    build.rules.effects[name] = build.rules.quick_effects[name] = rule


def effect_frame(build: Build, rule: EffectRule, written: GameplayEffect) -> Frame:
    path = ("effects", rule.name)
    names = _NAMES.copy()
    for name in names_of(rule.signature):
        names[name] = held(name, rule.signature)
    setting = Setting(build.unit(path).ref(rule.tags, "tags"), "effect", "this")
    return Frame(build, path, _BINDINGS, Scope(names, "source"), setting)


def compile_effect(build: Build, rule: EffectRule, written: GameplayEffect) -> None:
    path = ("effects", rule.name)
    if rule.instant:
        for key in _given(written, _LASTING_ONLY):
            build.conflict((*path, key), f'`{key}` needs a `duration`: seconds, or "{INFINITE}"')
        return
    frame = effect_frame(build, rule, written)
    _clock(frame, rule, written)
    if written.stacking:
        rule.stacking = compile_stacking(frame, rule, written, written.stacking)
    placing = compile_lasting(frame, rule, written.modifiers) if written.modifiers else None
    write_life(build.unit(path), rule, is_timed(written), placing)
    _period(frame, rule, written)
    _conditions(frame, rule, written)
    fill_lasting_rule(frame, rule, written)
    if written.cues:
        _cues(frame, rule, written)
    if written.immune_to is not None:
        rule.immune_to = _picks(frame, "immune_to", written.immune_to, frame.scope.plus())
    if written.suppresses is not None:
        scope = frame.scope.watching("watcher")
        rule.suppresses = _picks(frame, "suppresses", written.suppresses, scope)
    if written.effect_rates:
        compile_effect_rates(frame, rule, written)
    rule.affects_others = bool(rule.suppresses or rule.effect_rate)
    if written.aura:
        rule.aura = compile_aura(frame, written.aura)
    rule.abilities = granted(build, (*path, "abilities"), written.abilities)
    rule.on_apply = frame.hook((*path, "on_apply"), written.on_apply)
    rule.reads_vars = not {*names_of(rule.signature)}.isdisjoint(build.read_live.get(path, ()))
    rule.live |= bool(rule.live_cues or rule.live_blocks or rule.aura or rule.source_clock)


def _clock(frame: Frame, rule: EffectRule, written: GameplayEffect) -> None:
    build, path = frame.build, (*frame.path, "clock")
    whose, dot, name = (written.clock or "").partition(".")
    if whose != "source" or written.clock in build.pack.clocks:
        # An effect that slows its holder must not slow its own end.
        default = None if written.clock_rate is None else WORLD
        rule.clock = build.clock(path, written.clock) or default
    elif not dot or name == WORLD:
        build.report(path, 'name one of the source\'s [clocks], such as "source.turn"')
    elif build.clock(path, name):
        if build.rules.clocks[name] == WORLD:
            build.report(path, f'all actors share this clock; write "{name}"')
        rule.clock, rule.source_clock = written.clock, name
    if written.rate is not None and not has_timer(written):
        build.conflict((*frame.path, "rate"), "`rate` needs a timed `duration` or a `period`")


def _cues(frame: Frame, rule: EffectRule, written: GameplayEffect) -> None:
    """A lasting cue carries the size of the first modifier, unless it has a magnitude."""
    first = [each for modifier in written.modifiers[:1] for each in modifier.amounts.items()][:1]

    def size(w: Writer) -> str:
        for channel, amount in first:
            rule.live_cues |= isinstance(amount, str)
            return f"abs({w.formula((*frame.path, 'modifiers', 0, channel), amount).code})"
        return "0.0"

    names = {} if written.period is None else {"change": NO_CHANGE}
    rule.magnitudes = lasting_magnitudes(frame, written.cues, size, **names)


def _picks(frame: Frame, key: str, written: Effects, scope: Scope) -> Picks:
    w = frame.writer((*frame.path, key), "incoming, sender, watcher", scope)
    picker, source = effect_picker(w, (*frame.path, key), written)
    if key == "suppresses":
        fixed = w.unit.namespace.get(picker)
        for other in frame.build.rules.effects.values():
            other.suppressible |= not isinstance(fixed, Picker) or fixed.picks(other)
    return w.finish(f"{picker}.picks(incoming) and sender is {source or 'sender'}")


def connect_effect(build: Build, rule: EffectRule, written: GameplayEffect) -> None:
    """Give the effect the built-in events that some content listens to."""
    if build.hears_built_in:
        rule.applied, rule.refused, rule.stacked, rule.ended = (
            builtin_events.built_in(build, kind, rule.name, rule.described)
            for kind in (
                *(builtin_events.EFFECT_APPLIED, builtin_events.EFFECT_REFUSED),
                *(builtin_events.EFFECT_STACKED, builtin_events.EFFECT_ENDED),
            )
        )
    for_tags = any(key.endswith(f".{FOR_TAGS}") for key, _ in rule.channels)
    affected = rule.suppressible or rule.rate_affected
    if rule.rate_affected:
        rule.rate = under_factors(rule.rate)
    rule.plain = not (_gives_any(written, _NOT_PLAIN) or rule.ended or for_tags or affected)
    rule.plain &= not (rule.ranks_overrides or (rule.stacking and rule.stacking.expire == "each"))
    rule.live |= affected
    if rule.active_while or rule.ends_when:
        if not rule.live:
            compile_thresholds(effect_frame(build, rule, written), rule, written)
        rule.live = True
    rule.hooks_up |= any(
        (
            *(rule.immune_to, rule.clock_rate, rule.strength, rule.abilities),
            *(rule.affects_others, affected, rule.source_clock, rule.aura, rule.from_aura),
        )
    )


def granted(build: Build, path: Path, grants: Sequence[str | AbilityGrant]) -> tuple[Loan, ...]:
    """The abilities that an effect or an actor is given. Only an effect's may have formulas."""
    loans = []
    for index, each in enumerate(grants):
        grant = AbilityGrant(ability=each) if isinstance(each, str) else each
        level = _grant_level(build, (*path, index, "level"), grant.level)
        if build.named("ability", (*path, index), grant.ability):
            loans.append(Loan(build.rules.abilities[grant.ability], level, grant.on_revoke))
    return tuple(loans)


def _grant_level(
    build: Build, path: Path, written: Number | None
) -> float | Callable[[float], float] | None:
    if not isinstance(written, str):
        return written
    if path[0] != "effects":
        build.report(path, "expected a number; only an effect's grant may have a formula")
        return None
    # It reads nothing else, so the level to take back is always the one that was granted.
    w = Writer(build, path, "level", "level", {}, Scope({"level": number("level")}, "", live=True))
    with w.translating(path, written) as translator:
        code = translator.storable(translator.want(translator.value(written), NUMBER))
        if "kernel" in code:
            raise FormulaError("a grant's level may use only `level`, numbers, curves and tables")
        return w.finish(code)
    return None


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
    if isinstance(period.constant, float) and not 0 < period.constant <= limits.SECONDS:
        build.report((*path, "period"), f"a period must be above zero, got {period.constant:g}")
        period = number("1.0")
    period = modified(w, path, "period", period)
    if isinstance(period.constant, float):
        rule.fixed_period = to_flicks(period.constant)
    if rule.fixed_period:
        rule.period = giving(rule.fixed_period)
    else:
        rule.period = w.finish(f"period_flicks({period.code})", rule)

    scope = frame.scope.plus(tick_fraction=number("fraction"))
    w = frame.writer((*path, "tick_modifiers"), "fraction", scope)
    w.setting = frame.setting

    cues = OneShotCues(w, path, written.cues)

    def signal(size: str) -> None:
        if written.cues:
            with cues.queuing(size) as sizes:
                w.line(f"if owner._subscribed_topics: this.signal('tick', ({', '.join(sizes)},))")

    stacks = "this.stacks" if written.stacking else None
    fraction = "fraction" if written.partial_tick else None
    reacts = not (written.tick_on_apply or written.partial_tick == "always")
    reacts &= not (rule.stacking and rule.stacking.tick)
    at = (*path, "tick_modifiers")
    write_base_changes(w, at, written.tick_modifiers, stacks, fraction, signal, reacts)
    if cues.late and written.on_tick:
        # Its own function, so that `finish` leaves only the task list.
        share = number("fraction")
        hook = frame.hook((*path, "on_tick"), written.on_tick, "fraction", tick_fraction=share)
        w.line(f"{w.ref(hook, 'hook')}(this, fraction)")
    else:
        w.hook((*path, "on_tick"), written.on_tick, frame.setting)
    cues.complete()
    rule.tick = w.finish(None, rule)


def _conditions(frame: Frame, rule: EffectRule, written: GameplayEffect) -> None:
    path = frame.path
    rule.active_while = frame.standing("active_while", written.active_while, "all")
    rule.ends_when = frame.standing("ends_when", written.ends_when, "any")
    rule.clock_rate = live_rate(frame, "clock_rate", written.clock_rate)
    rule.rate = live_rate(frame, "rate", written.rate)
    if strongest := written.strongest:
        rule.strength = frame.number((*path, "strongest", "by"), strongest.by, live=True)
        rule.rank_key = f"*group {strongest.group}" if strongest.group else f"*rank {rule.name}"
        rule.rank_count = strongest.count
        if strongest.count < 1:
            frame.build.report((*path, "strongest", "count"), "the count must be 1 or more")
    rule.live |= any((rule.clock_rate, rule.rate, rule.strength))
