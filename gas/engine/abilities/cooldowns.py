"""Cooldowns: charges that are spent, and come back in time."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, cast

from attrs import frozen

from gas import limits
from gas.engine.abilities.rules import CooldownRule
from gas.engine.actors.actor import Actor
from gas.engine.actors.owned_tags import shift_tags
from gas.engine.core.fields import Id, Length, Period, Rate, Reading, Stacks, saved, stateful
from gas.engine.core.helpers import helper
from gas.engine.core.instance import ACTIVE, EXPIRY, Instance, notify
from gas.engine.core.journal import ABSENT, put, put_entry
from gas.engine.core.results import Fields, Reason
from gas.engine.core.rules import Picker
from gas.engine.core.values import stack_count
from gas.engine.formula.changes import ABILITIES_CHANGE
from gas.engine.listeners.records import COOLDOWNS, CooldownChange, CooldownKind
from gas.engine.time.clocks import WORLD, reading
from gas.engine.time.flicks import SECOND, floor_flicks, to_flicks

if TYPE_CHECKING:
    from gas.engine.abilities.activation import Run


@stateful()
class Cooldown(Instance):
    """Exists while any charge is missing.

    The next charge had `work` flicks to go when the clock read `anchor`, and gets through them at
    `rate`. `other_work` is the same for the charges that recharge beside it, soonest first.
    """

    rule: CooldownRule = saved(visible_to="owner")
    level: float = saved(1.0, visible_to="owner")
    charges: Stacks = saved(1, visible_to="owner")
    spent: Id = saved(1, visible_to="owner")
    length: Period = saved(visible_to="owner")  # the work for each further charge
    work: Length = saved(visible_to="owner")
    other_work: tuple[Length, ...] = saved((), visible_to="owner", most=limits.STACKS)
    anchor: Reading = saved(visible_to="owner")
    rate: Rate = saved(1.0, visible_to="owner")

    def read_conditions(self) -> None:
        self.recovery()
        self._charges_now()

    def _work_done(self) -> int:
        passed = reading(self.owner, self.rule.clock) - self.anchor
        return passed if self.rate == 1.0 else round(passed * self.rate)

    def _work_left(self, done: int) -> list[int]:
        return [max(work - done, 0) for work in (self.work, *self.other_work)]

    def remaining(self) -> float:
        """Seconds until the next charge, at the present rate."""
        if not self.rate:
            return math.inf
        left = self.work - self._work_done()
        return left / self.rate / SECOND if left > 0 else 0.0

    def elapsed(self) -> float:
        left = max(self.work - self._work_done(), 0)
        return max(self.length - left, 0) / (self.rate or 1) / SECOND

    def duration(self) -> float:
        return self.length / self.rate / SECOND if self.rate else math.inf

    def _flicks_to_go(self) -> int:
        unscaled = self.rate == 1.0 or not self.work
        return self.work if unscaled else floor_flicks(self.work / self.rate)

    def next_due(self) -> tuple[str | None, int | None, int]:
        if self.work and self.rate < 1e-9:
            return self.rule.clock, None, EXPIRY
        return self.rule.clock, self.anchor + self._flicks_to_go(), EXPIRY

    def _set_work(self, works: list[int], spent: int) -> None:
        """Go on from now with these charges recharging, and as many more as have room."""
        log, room = self.owner._kernel.log, min(spent, self.rule.parallel)
        first, *others = sorted([*works, *[self.length] * (room - len(works))][:room])
        put(log, self, "work", first)
        put(log, self, "other_work", tuple(others))
        put(log, self, "anchor", reading(self.owner, self.rule.clock))
        self.reschedule()

    def set_spent(self, spent: int, charges: int, kind: CooldownKind) -> None:
        owner = self.owner
        log, was_empty = owner._kernel.log, self.spent >= self.charges
        log += (self, "spent", self.spent), (self, "charges", self.charges)
        self.spent, self.charges = spent, charges
        if not spent:
            self.retire()
            put_entry(log, owner, "_cooldowns", self.rule.key, ABSENT)
        if owner._subscribed_topics:
            self._report(kind if spent else "ready")
        if self.rule.grants and was_empty != (spent >= charges):
            shift_tags(owner, self.rule.grants, -1 if was_empty else 1)
        if owner._hooks:
            notify(owner, ABILITIES_CHANGE)

    def spend(self, charges: int) -> None:
        spent = self.spent + 1
        if 1 < spent <= self.rule.parallel:
            self._set_work(self._work_left(self._work_done()), spent)
        self.set_spent(spent, charges, "started")

    def fire(self) -> None:
        self._recharge(self.work)

    def _recharge(self, done: int) -> None:
        """Give back the next charge. One that is spent but no longer exists is not waited for."""
        spent = min(self.spent, self.charges) - 1
        if spent:
            self._set_work(self._work_left(done)[1:], spent)
        self.set_spent(spent, self.charges, "recharged")

    def can_skip(self) -> bool:
        return True

    skip = fire

    def fail(self) -> None:
        self.set_spent(0, self.charges, "ready")

    def wake(self) -> None:
        if not self.state:
            return
        if (rate := self.recovery()) != self.rate:
            works = self._work_left(self._work_done())
            put(self.owner._kernel.log, self, "rate", rate)
            self._set_work(works, self.spent)
            self._report("retimed")
        if (charges := self._charges_now()) != self.charges:
            self.set_spent(self.spent, charges, "retimed")

    def recovery(self) -> float:
        return max(float(self.rule.recovery(self)), 0.0) if self.rule.recovery else 1.0

    def _charges_now(self) -> int:
        live = self.rule.live_charges
        return max(stack_count(live(self)), 1) if live else self.rule.fixed_charges or self.charges

    def retime(self, remaining: float) -> None:
        """Set the time to the next charge. Time taken off beyond that goes to the one after."""
        work = to_flicks(remaining * (self.rate or 1))
        while self.state and work <= 0:
            self.owner._kernel.spend(1)
            self._recharge(self._work_done())
            work += self.work
        if self.state:
            others = self._work_left(self._work_done())[1:]
            self._set_work([work, *(max(each, work) for each in others)], self.spent)
            self._report("retimed")

    def _report(self, kind: CooldownKind) -> None:
        if self.owner._subscribed_topics & COOLDOWNS:
            self.owner._kernel.notices.append(self.record(kind))

    def record(self, kind: CooldownKind) -> CooldownChange:
        owner, rule = self.owner, self.rule
        left, ready = self.remaining() if self.spent else 0.0, max(self.charges - self.spent, 0)
        about = (kind, rule.tag or rule.ability, left, self.duration(), ready)
        return CooldownChange(owner._kernel.seconds, owner, *about)

    def __repr__(self) -> str:
        return f"the cooldown of {self.rule.ability} on {self.owner}"


@frozen
class ReadyCooldown:
    """What `retime` finds in place of a cooldown that has all its charges."""

    rule: CooldownRule
    draft: Callable[[], Run]  # for the cooldown's formulas to read

    def remaining(self) -> float:
        return 0.0

    elapsed = remaining

    def retime(self, remaining: float) -> None:
        """Spend a charge, which comes back in this time."""
        if remaining <= 0:
            return
        rule, run = self.rule, self.draft()
        if run.owner._alive and rule.key not in run.owner._cooldowns:
            length = to_flicks(rule.time(run))
            cooldown = _start(rule, run, length if length > 0 else to_flicks(remaining), remaining)
            cooldown.spend(charges_of(rule, run))


def charges_of(rule: CooldownRule, run: Run) -> int:
    return max(stack_count(rule.charges(run)), 1) if rule.charges else rule.fixed_charges


def _time_left(fields: Fields) -> str:
    unit = "s" if fields["clock"] == WORLD else fields["clock"]
    left = cast(float, fields["remaining"])
    if left >= limits.SECONDS:
        return f"{fields['cooldown']} is not recharging"
    return f"{fields['cooldown']} has {left:g} {unit} left"


@helper
def cooling(rule: CooldownRule, run: Run) -> Reason | None:
    """Why the cooldown is in the way. Its tag counts whoever grants it."""
    owner, tag = run.owner, rule.tag
    cooldown = owner._cooldowns.get(rule.key)
    if cooldown and cooldown.spent >= (rule.fixed_charges or charges_of(rule, run)):
        left = cooldown.remaining()
        fields: Fields = {
            "cooldown": tag or rule.ability,
            "remaining": left if left < limits.SECONDS else limits.SECONDS,
            "clock": rule.clock or WORLD,
        }
        return Reason("cooldown", _time_left, fields)
    if tag and owner._counts[tag] > bool(cooldown and cooldown.spent >= cooldown.charges):
        return _held_by_tag(owner, rule, tag)
    return None


def _held_by_tag(owner: Actor, rule: CooldownRule, tag: str) -> Reason:
    """Its time left is that of the effects which grant the tag, if nothing else does."""
    holders = [each for each in owner._effects if each.state == ACTIVE and tag in each.rule.grants]
    timed = holders and len(holders) >= owner._counts[tag]
    left = min(max(each.remaining() for each in holders) if timed else math.inf, limits.SECONDS)
    clock = (holders[-1].rule.clock if timed else rule.clock) or WORLD
    fields: Fields = {"cooldown": tag, "remaining": left, "clock": clock, "tags": (tag,)}
    return Reason("cooldown", f"{owner} has {tag}", fields)


def _start(rule: CooldownRule, run: Run, length: int, first: float | None = None) -> Cooldown:
    """A cooldown with nothing spent yet. `first` replaces the seconds for its first charge."""
    owner, cooldown = run.owner, Cooldown()
    cooldown.rule, cooldown.level = rule, run.level
    cooldown.charges, cooldown.spent = 1, 0
    cooldown.length = cooldown.work = length
    cooldown.other_work = ()
    cooldown.anchor, cooldown.rate = reading(owner, rule.clock), 1.0
    cooldown.begin(owner)
    put_entry(owner._kernel.log, owner, "_cooldowns", rule.key, cooldown)
    if rule.recovery:
        cooldown.rate = cooldown.recovery()
    if rule.live_charges:
        rule.live_charges(cooldown)  # Reading it starts the watch.
    if first is not None:
        cooldown.work = to_flicks(first * (cooldown.rate or 1))
    cooldown.reschedule()
    return cooldown


def spend_charge(rule: CooldownRule, run: Run) -> None:
    owner, length = run.owner, to_flicks(rule.time(run))
    if length <= 0 or not owner._alive:
        return
    cooldown, charges = owner._cooldowns.get(rule.key), charges_of(rule, run)
    if cooldown is None:
        cooldown = _start(rule, run, length)
    else:
        log = owner._kernel.log
        put(log, cooldown, "length", length)
        # Of the abilities that share a cooldown, the last one used says how many charges it has.
        if charges != cooldown.charges and rule.clock == cooldown.rule.clock:
            put(log, cooldown, "rule", rule)
            owner._kernel.woken.append(cooldown.wake)
    cooldown.spend(charges)


def has_picked_tag(actor: Actor, picker: Picker, rule: CooldownRule) -> bool:
    """Whether the query asks for its shared tag. One with only `none` asks for no tag."""
    if rule.tag is None or (query := picker.query) is None:
        return False
    lineage = actor._kernel.rules.tags.lineage[rule.tag]
    return query.test(lambda tag, _: tag in lineage) and not query.test(lambda tag, _: False)


def running_cooldowns(actor: Actor, picker: Picker) -> list[Cooldown]:
    """The cooldowns with a picked tag, and those of the picked abilities."""
    abilities = actor._kernel.rules.abilities
    named = {each.key for name in picker.names for each in abilities[name].cooldowns}
    return [
        cooldown
        for key, cooldown in actor._cooldowns.items()
        if key in named
        or has_picked_tag(actor, picker, cooldown.rule)
        or picker.picks(abilities[cooldown.rule.ability])
    ]
