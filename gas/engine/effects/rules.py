"""Effects, as the compiler leaves them."""

from __future__ import annotations

from typing import Any

from attrs import define, field

from gas.engine.abilities.rules import AbilityRule
from gas.engine.core.rules import Code, LastingRule
from gas.engine.events.rules import EventRule


@define(eq=False, repr=False)
class StackRule:
    by_source: bool
    limit: Code  # (owner, source, level, vars)
    fixed_limit: int  # what `limit` gives, if that never changes
    refresh: Code | None  # (this, duration, remaining); None gives the duration
    reset_period: bool
    expire_one: bool
    overflow: str
    on_overflow: Code | None  # (this, source)


@define(eq=False, repr=False)
class EffectRule(LastingRule):
    instant: bool = True
    plain: bool = False  # nothing but fixed modifiers and perhaps a duration
    hooks_up: bool = True  # whether `hook_up` has anything to do
    apply: Code = field(init=False)  # (owner, source, level, given, stacks) -> effect or refusal
    fix: Code | None = None  # (source, level, given) -> the vars that a spec fixes
    prepare: Code | None = None  # as `apply` -> vars, for those that a patch has added
    handle: Any = None  # the result that every success of an instant effect shares
    duration: Code | None = None  # (this)
    period: Code | None = None  # (this) -> flicks
    fixed_period: int = 0  # what `period` gives, if that never changes
    tick: Code = field(init=False)  # (this, fraction)
    tick_on_apply: bool = False
    partial_tick: bool = False
    period_on_resume: str = "keep"
    periodic: Any = None  # the class of its instances, if it has a period
    place: Code | None = None  # (this): put its modifiers in their channels
    channels: tuple[tuple[str, bool], ...] = ()  # (key, whether last for its attribute)
    ranks_overrides: bool = False
    live: bool = False  # whether anything must be worked out again when the world changes
    clock_rate: Code | None = None  # (this)
    active_while: Code | None = None  # (this)
    ends_when: Code | None = None  # (this)
    strength: Code | None = None  # (this)
    rank_key: str = ""
    rank_count: int = 1
    removes: Code | None = None  # (this)
    immune_to: Code | None = None  # (this, incoming rule, incoming source)
    abilities: tuple[tuple[AbilityRule, float | None, str], ...] = ()  # with level and on_revoke
    stacking: StackRule | None = None
    on_apply: Code | None = None  # (this)
    applied: EventRule | None = None
    refused: EventRule | None = None
    stacked: EventRule | None = None
