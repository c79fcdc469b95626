"""Cooldowns: charges that come back one at a time."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from gas.engine.abilities.rules import CooldownRule
from gas.engine.actors.actor import Actor
from gas.engine.actors.owned_tags import shift_tags
from gas.engine.core.fields import (
    Id,
    Length,
    Period,
    Rate,
    Reading,
    Stacks,
    saved,
    stateful,
)
from gas.engine.core.helpers import helper
from gas.engine.core.instance import EXPIRY, Instance, notify
from gas.engine.core.journal import ABSENT, put, put_entry
from gas.engine.core.results import Reason
from gas.engine.core.rules import Picker
from gas.engine.core.values import stack_count
from gas.engine.formula.changes import ABILITIES_CHANGE
from gas.engine.listeners.records import COOLDOWNS, CooldownChange
from gas.engine.time.clocks import WORLD, reading
from gas.engine.time.flicks import SECOND, to_flicks

if TYPE_CHECKING:
    from gas.engine.abilities.activation import Run


@stateful()
class Cooldown(Instance):
    """Exists while any charge is missing. `work` was left at `anchor`, and is done at `rate`."""

    rule: CooldownRule = saved(visible_to="owner")
    level: float = saved(1.0, visible_to="owner")
    charges: Stacks = saved(1, visible_to="owner")
    spent: Id = saved(1, visible_to="owner")
    length: Period = saved(visible_to="owner")  # the work for each further charge
    work: Length = saved(visible_to="owner")
    anchor: Reading = saved(visible_to="owner")
    rate: Rate = saved(1.0, visible_to="owner")

    def read_conditions(self) -> None:
        self.recovery()

    def _work_left(self) -> int:
        done = (reading(self.owner, self.rule.clock) - self.anchor) * self.rate
        return max(self.work - round(done), 0)

    def remaining(self) -> float:
        """Seconds until the next charge, at the present rate."""
        return self._work_left() / self.rate / SECOND if self.rate else math.inf

    def elapsed(self) -> float:
        return max(self.length - self._work_left(), 0) / (self.rate or 1) / SECOND

    def duration(self) -> float:
        return self.length / self.rate / SECOND if self.rate else math.inf

    def next_due(self) -> tuple[str | None, int | None, int]:
        if self.work and self.rate < 1e-9:
            return self.rule.clock, None, EXPIRY
        return self.rule.clock, self.anchor + round(self.work and self.work / self.rate), EXPIRY

    def _set_work(self, work: int, rate: float) -> None:
        log = self.owner._kernel.log
        put(log, self, "work", work)
        put(log, self, "anchor", reading(self.owner, self.rule.clock))
        put(log, self, "rate", rate)
        self.reschedule()

    def set_spent(self, spent: int, charges: int, kind: str) -> None:
        owner = self.owner
        log, was_empty = owner._kernel.log, self.spent >= self.charges
        log += (self, "spent", self.spent), (self, "charges", self.charges)
        self.spent, self.charges = spent, charges
        if not spent:
            self.retire()
            put_entry(log, owner, "_cooldowns", self.rule.key, ABSENT)
        self._report(kind if spent else "ready")
        if self.rule.grants and was_empty != (spent >= charges):
            shift_tags(owner, self.rule.grants, -1 if was_empty else 1)
        if owner._hooks:
            notify(owner, ABILITIES_CHANGE)

    def fire(self) -> None:
        if self.spent > 1:
            self._set_work(self.length, self.rate)
        self.set_spent(self.spent - 1, self.charges, "recharged")

    def fail(self) -> None:
        self.set_spent(0, self.charges, "ready")

    def wake(self) -> None:
        if self.state and (rate := self.recovery()) != self.rate:
            self._set_work(self._work_left(), rate)
            self._report("retimed")

    def recovery(self) -> float:
        return max(float(self.rule.recovery(self)), 0.0) if self.rule.recovery else 1.0

    def retime(self, remaining: float) -> None:
        """Set the time to the next charge. Time taken off beyond that goes to the one after."""
        work = to_flicks(remaining * (self.rate or 1))
        while self.state and work <= 0:
            self.owner._kernel.spend(1)
            self.fire()
            work += self.length
        if self.state:
            self._set_work(work, self.rate)
            self._report("retimed")

    def _report(self, kind: str) -> None:
        owner, rule = self.owner, self.rule
        if owner._subscribed_topics & COOLDOWNS:
            left, ready = self.remaining() if self.spent else 0.0, max(self.charges - self.spent, 0)
            about = (kind, rule.tag or rule.ability, left, self.duration(), ready)
            owner._kernel.notices.append(CooldownChange(owner._kernel.seconds, owner, *about))

    def __repr__(self) -> str:
        return f"the cooldown of {self.rule.ability} on {self.owner}"


def charges_of(rule: CooldownRule, run: Run) -> int:
    return max(stack_count(rule.charges(run)), 1)


def cooling(rule: CooldownRule, run: Run) -> Reason | None:
    """Why the cooldown is in the way. Its tag counts whoever grants it."""
    owner = run.owner
    cooldown = owner._cooldowns.get(rule.key)
    if cooldown and cooldown.spent >= charges_of(rule, run):
        left = f"{cooldown.remaining():g} {'s' if rule.clock in (None, WORLD) else rule.clock}"
        return Reason("cooldown", f"{rule.tag or rule.ability} has {left} left")
    if rule.tag and owner._counts[rule.tag] > bool(cooldown and cooldown.spent >= cooldown.charges):
        return Reason("cooldown", f"{owner} has {rule.tag}")
    return None


def spend_charge(rule: CooldownRule, run: Run) -> None:
    owner, length = run.owner, to_flicks(rule.time(run))
    if length <= 0 or not owner._alive:
        return
    log = owner._kernel.log
    cooldown = owner._cooldowns.get(rule.key)
    if cooldown is None:
        cooldown = Cooldown()
        cooldown.rule, cooldown.level = rule, run.level
        cooldown.charges, cooldown.spent = 1, 0
        cooldown.length = cooldown.work = length
        cooldown.anchor, cooldown.rate = reading(owner, rule.clock), 1.0
        cooldown.begin(owner)
        put_entry(log, owner, "_cooldowns", rule.key, cooldown)
        cooldown.rate = cooldown.recovery()
        cooldown.reschedule()
    else:
        put(log, cooldown, "length", length)
    cooldown.set_spent(cooldown.spent + 1, charges_of(rule, run), "started")


@helper
def select_cooldowns(actor: Actor, picker: Picker) -> list[Cooldown]:
    """The cooldowns with a picked tag, and those of the picked abilities."""
    rules = actor._kernel.rules
    named = {each.key for name in picker.names for each in rules.abilities[name].cooldowns}

    def picked(rule: CooldownRule) -> bool:
        lineage = rules.tags.lineage[rule.tag] if rule.tag else ()
        tagged = picker.query is not None and picker.query.test(lambda tag, _: tag in lineage)
        return rule.key in named or tagged or picker.picks(rules.abilities[rule.ability])

    return [cooldown for cooldown in actor._cooldowns.values() if picked(cooldown.rule)]
