"""The life of a lasting effect: starting, stacking, inhibition, ticks and ending."""

from __future__ import annotations

import math
from typing import Annotated, Any

from gas import limits
from gas.engine.abilities import grants
from gas.engine.actors.actor import Actor
from gas.engine.attributes.channels import FOR_TAGS, place
from gas.engine.core.active_rule import ActiveRule, cancel_runs, trim_bindings
from gas.engine.core.fields import Between, Count, Length, Period, Reading, Stacks, saved, stateful
from gas.engine.core.helpers import helper
from gas.engine.core.instance import (
    ACTIVE,
    CLOCK_FACTORS,
    EXPIRY,
    IMMUNITIES,
    INHIBITED,
    TICK,
    hooked,
    notify,
)
from gas.engine.core.journal import put, without
from gas.engine.effects.rules import EffectRule
from gas.engine.events.emitting import announce
from gas.engine.formula.changes import EFFECTS_CHANGE
from gas.engine.listeners.records import EFFECTS, EffectChange
from gas.engine.time.clock_rates import retune
from gas.engine.time.clocks import reading
from gas.engine.time.flicks import SECOND, to_flicks
from gas.errors import GasError


@stateful()
class ActiveEffect(ActiveRule):
    """One instance of a lasting effect. Its times are readings of its clock."""

    rule: EffectRule = saved(key="name", visible_to="everyone")
    source: Actor = saved(visible_to="everyone")
    state: Annotated[int, Between(INHIBITED, ACTIVE)] = saved(ACTIVE, visible_to="everyone")
    stacks: Stacks = saved(1, visible_to="everyone")
    started: Reading = saved(visible_to="everyone")
    ends: Reading | None = saved(None, visible_to="everyone")  # None if infinite
    duration: Length | None = saved(None, visible_to="everyone")  # of the current countdown
    override_rank: Count = saved(0, visible_to="everyone")

    def read_conditions(self) -> None:
        rule = self.rule
        able = not rule.active_while or rule.active_while(self)
        active = self.state == ACTIVE
        for formula in (rule.ends_when, able and rule.strength, active and rule.clock_rate):
            if formula:
                formula(self)

    def remaining(self) -> float:
        if self.ends is None:
            return math.inf
        left = self.ends - reading(self.owner, self.rule.clock)
        return left / SECOND if left > 0 else 0.0

    def elapsed(self) -> float:
        return (reading(self.owner, self.rule.clock) - self.started) / SECOND

    def next_due(self) -> tuple[str | None, int | None, int]:
        return self.rule.clock, self.ends, EXPIRY

    def fire(self) -> None:
        rule = self.rule
        if rule.stacking and rule.stacking.expire_one and self.stacks > 1:
            assert rule.duration and self.ends is not None
            self.count_down(max(to_flicks(rule.duration(self)), 0), self.ends)
            self.drop_stacks(1, "expired")
        else:
            self.end("expired")

    def count_down(self, duration: int, start: int | None = None) -> None:
        log = self.owner._kernel.log
        start = reading(self.owner, self.rule.clock) if start is None else start
        log += (self, "ends", self.ends), (self, "duration", self.duration)
        self.ends, self.duration = start + duration, duration
        self.reschedule()

    def retime(self, remaining: float) -> None:
        if self.state and self.ends is not None and self.duration is not None:
            left, length = max(to_flicks(remaining), 0), self.duration
            self.count_down(left)
            self.duration = max(length, left)
            self.report("retimed")

    def hook_up(self) -> None:
        rule, owner = self.rule, self.owner
        super().hook_up()
        if rule.immune_to:
            self.link(owner, IMMUNITIES)
        if rule.clock_rate:
            self.link(owner, CLOCK_FACTORS)
        if rule.strength:
            self.link(owner, rule.rank_key)

    def forget_watches(self) -> None:
        """Its formulas are about to read other actors. They watch again when next worked out."""
        self.unlink()
        self.hook_up()

    def wake(self) -> None:
        """Work out again everything about it that is live."""
        rule = self.rule
        if not self.state or not rule.live:
            return
        if rule.ends_when and rule.ends_when(self):
            if not self.owner._kernel.defer(self.wake):
                self.end("ends_when")
            return
        if rule.strength:
            _rank(self.owner, rule)
        else:
            on = not rule.active_while or rule.active_while(self)
            if self.state == (INHIBITED if on else ACTIVE):
                self.switch(on)
        if self.state == ACTIVE and (rule.place or rule.clock_rate):
            self._exert()

    def switch(self, on: bool) -> None:
        if self.state == (INHIBITED if on else ACTIVE):
            if (self.rule.cancels or self.rule.abilities) and self.owner._kernel.defer(self.wake):
                return
            put(self.owner._kernel.log, self, "state", ACTIVE if on else INHIBITED)
            self.report("resumed" if on else "inhibited")
            self.hold(on)

    def hold(self, holding: bool) -> None:
        rule, owner = self.rule, self.owner
        if rule.grants or rule.blocks or rule.cues:
            ActiveRule.hold(self, holding)
        if not holding:
            if rule.channels:
                self._withdraw()
        elif rule.place is not None:
            rule.place(self)
        if rule.clock_rate is not None:
            retune(owner)
        if owner._hooks:
            notify(owner, EFFECTS_CHANGE)
        if rule.abilities:
            grants.follow_effect(self, holding)
        if holding and rule.cancels:
            cancel_runs(owner, rule.cancels, None)

    def _exert(self) -> None:
        rule = self.rule
        if rule.place:
            rule.place(self)
        if rule.clock_rate:
            retune(self.owner)

    def _withdraw(self) -> None:
        for key, last in self.rule.channels:
            place(self, key, (), last, self.source)
            if key.endswith(FOR_TAGS):
                notify(self.owner, key.partition(".")[0])

    def set_level(self, level: float) -> None:
        old = self.level
        put(self.owner._kernel.log, self, "level", level)
        if level != old and self.state == ACTIVE:
            grants.follow_level(self, old)

    def set_stacks(self, stacks: int) -> None:
        """Follow a change of stacks, level or source."""
        rule, owner, old = self.rule, self.owner, self.stacks
        owner._kernel.log.append((self, "stacks", old))
        self.stacks = stacks
        if stacks < old:
            trim_bindings(self)
        if owner._subscribed_topics:
            self.report("stacked")
        if rule.live:
            self.wake()
        elif self.state == ACTIVE and stacks != old:
            self._exert()
        if stacks != old and self.state:
            notify(owner, EFFECTS_CHANGE)
            if rule.cues and self.state == ACTIVE:
                self.signal("stack")
            if rule.stacked:
                fields = {"effect": rule.name, "old": float(old), "new": float(stacks)}
                announce(rule.stacked, owner, self.source, fields)

    def drop_stacks(self, count: int, reason: str) -> None:
        if count >= self.stacks:
            self.end(reason)
        elif count and self.state:
            self.set_stacks(self.stacks - count)

    def end(self, reason: str) -> None:
        state = self.state
        if not state:
            return
        rule, owner = self.rule, self.owner
        kernel = owner._kernel
        self.retire()
        effects = owner._effects
        kernel.log.append((owner, "_effects", effects))
        owner._effects = effects[:-1] if effects[-1] is self else without(effects, self)
        if owner._subscribed_topics:
            self.report("ended", reason)
        if owner._hooks:
            notify(owner, EFFECTS_CHANGE)
        if rule.plain:
            for key, last in rule.channels:
                place(self, key, (), last, self.source)
            return
        if state == ACTIVE:
            self.hold(False)
        if rule.strength:
            _rank(owner, rule)
        if self.bound:
            self.release_bound()
        if rule.on_end and not kernel.muted:
            rule.on_end(self, reason)
        if rule.ended:
            fields = {"effect": rule.name, "reason": reason, "stacks": float(self.stacks)}
            announce(rule.ended, owner, self.source, fields)

    def report(self, kind: str, reason: str | None = None) -> None:
        owner = self.owner
        if owner._subscribed_topics & EFFECTS:
            left = self.remaining() if self.state else 0.0
            length = math.inf if self.duration is None else self.duration / SECOND
            about = (self.rule.name, self.source, self.id, self.stacks, left, length, reason)
            owner._kernel.notices.append(EffectChange(owner._kernel.seconds, owner, kind, *about))


@stateful("periodic")
class PeriodicEffect(ActiveEffect):
    next_tick: Reading = saved(visible_to="everyone")
    period: Period = saved(visible_to="everyone")  # the length of the one in progress

    def next_due(self) -> tuple[str | None, int | None, int]:
        if self.ends is None or self.next_tick <= self.ends:
            return self.rule.clock, self.next_tick, TICK
        return self.rule.clock, self.ends, TICK if self._owed() else EXPIRY

    def switch(self, on: bool) -> None:
        resuming, rule = on and self.state == INHIBITED, self.rule
        super().switch(on)
        if resuming and self.state == ACTIVE and rule.period_on_resume != "keep":
            self.start_period(reading(self.owner, rule.clock))
            if rule.period_on_resume == "tick":
                self.owner._kernel.woken.append(self.tick_now)

    def tick_now(self) -> None:
        if self.state == ACTIVE and not self.owner._kernel.defer(self.tick_now):
            self.report("ticked")
            self.rule.tick(self, 1.0)

    def _owed(self) -> float:
        """The share of a tick that has built up by the time it expires."""
        if not self.rule.partial_tick or self.ends is None:
            return 0.0
        return self.built_up(self.ends)

    def built_up(self, until: int) -> float:
        """The share of the period in progress that has passed at this reading."""
        early = self.next_tick - until
        noise = self._rounding() + 1 if early else 0
        return 1 - early / self.period if self.period - early > noise else 0.0

    def _rounding(self) -> int:
        """How far the ticks so far may have strayed, as each period is a whole number of flicks."""
        return min((self.next_tick - self.started) // self.period, self.period // 1000)

    def start_period(self, start: int) -> None:
        rule = self.rule
        log = self.owner._kernel.log
        period = rule.fixed_period or rule.period(self)  # type: ignore[misc]
        if period != self.period:
            put(log, self, "period", period)
        log.append((self, "next_tick", self.next_tick))
        self.next_tick = due = start + period
        if self.ends is None or due <= self.ends:
            self.arm(rule.clock, due, TICK)
        else:
            if start < self.ends and due - self.ends <= self._rounding():
                self.next_tick = self.ends
            self.reschedule()

    def fire(self) -> None:
        due, fraction = self.next_tick, 1.0
        if self.ends is not None and due > self.ends:
            due, fraction = self.ends, self._owed()
            if not fraction:
                super().fire()
                return
        if self.state == ACTIVE:
            if self.owner._subscribed_topics:
                self.report("ticked")
            tick = self.rule.tick
            tick(self, fraction)
        if self.state:
            self.start_period(due)


@helper
def start(
    rule: EffectRule,
    owner: Actor,
    source: Actor,
    level: float,
    values: dict[str, Any],
    duration: int | None,
    stacks: int,
) -> ActiveEffect:
    """Put a new instance on `owner`. It has passed every check."""
    kernel, others = owner._kernel, owner._effects
    if len(others) >= limits.ACTOR_EFFECTS:
        raise GasError(f"{owner} already has {limits.ACTOR_EFFECTS:,} effects, which is the limit")
    effect: ActiveEffect = ActiveEffect() if rule.period is None else rule.periodic()
    effect.rule = rule
    effect.source = source
    effect.level = level
    effect.vars = values
    effect.stacks = stacks
    effect.bound = ()
    effect.override_rank = 0
    effect.duration = duration
    now = kernel.now if rule.clock is None and owner._clock is None else reading(owner, rule.clock)
    effect.started = now
    effect.ends = ends = None if duration is None else now + duration
    effect.begin(owner)
    kernel.log.append((owner, "_effects", others))
    owner._effects = others + (effect,)
    if owner._subscribed_topics:
        effect.report("applied")
    if owner._hooks:
        notify(owner, EFFECTS_CHANGE)
    if rule.plain:
        if ends is not None:
            effect.arm(rule.clock, ends, EXPIRY)
        if (place_modifiers := rule.place) is not None:
            place_modifiers(effect)
    else:
        _start_features(effect)
    return effect


def _start_features(effect: ActiveEffect) -> None:
    rule, owner = effect.rule, effect.owner
    if isinstance(effect, PeriodicEffect):
        effect.next_tick, effect.period = effect.started, 1
        effect.start_period(effect.started)
    elif effect.ends is not None:
        effect.arm(rule.clock, effect.ends, EXPIRY)
    if rule.hooks_up:
        effect.hook_up()
    # Reading it starts the watch. It holds already only if a `before` trigger made it.
    if rule.ends_when and rule.ends_when(effect):
        owner._kernel.woken.append(effect.wake)
    if (rule.active_while and not rule.active_while(effect)) or (
        rule.strength and effect not in _winners(owner, rule)
    ):
        effect.state = INHIBITED
        effect.report("inhibited")
    else:
        effect.hold(True)
        if rule.strength:
            _rank(owner, rule)


def _winners(owner: Actor, rule: EffectRule) -> list[ActiveEffect]:
    rivals = hooked(owner, rule.rank_key)
    owner._kernel.spend_on_crowd(len(rivals))
    able = [each for each in rivals if not each.rule.active_while or each.rule.active_while(each)]
    return sorted(able, key=lambda each: -float(each.rule.strength(each)))[: rule.rank_count]


def _rank(owner: Actor, rule: EffectRule) -> None:
    winners = _winners(owner, rule)
    for effect in winners:
        effect.switch(True)
    for effect in hooked(owner, rule.rank_key):
        if effect not in winners:
            effect.switch(False)
