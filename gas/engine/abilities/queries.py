"""What formulas and tasks ask about an actor's abilities."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from gas import limits
from gas._classes import frozen
from gas.engine.abilities.cooldowns import (
    Cooldown,
    ReadyCooldown,
    has_picked_tag,
    running_cooldowns,
)
from gas.engine.abilities.levels import granted_in_order
from gas.engine.abilities.rules import AbilityRule, CooldownRule
from gas.engine.abilities.status import cooldown_draft
from gas.engine.actors.actor import Actor
from gas.engine.core.helpers import helper
from gas.engine.core.rules import Picker
from gas.engine.time.flicks import SECOND


@helper
def is_running(actor: Actor, picker: Picker) -> bool:
    return any(picker.picks(run.rule) for run in actor._runs)


@helper
def cooldown_of(actor: Actor, picker: Picker) -> float:
    empty = [each for each in running_cooldowns(actor, picker) if each.spent >= each.charges]
    return min(max((each.remaining() for each in empty), default=0.0), limits.SECONDS)


@frozen
class StoppedCooldown:
    """What `retime` finds in place of a cooldown whose `recovery` is 0: its time at a rate of 1."""

    cooldown: Cooldown

    def remaining(self) -> float:
        return self.cooldown.work / SECOND

    def elapsed(self) -> float:
        return self.cooldown.elapsed()

    def retime(self, remaining: float) -> None:
        self.cooldown.retime(remaining)


@helper
def select_cooldowns(
    actor: Actor, picker: Picker
) -> list[Cooldown | StoppedCooldown | ReadyCooldown]:
    """The cooldowns that `retime` changes: those that are running, then those that are ready."""
    ready: dict[str, ReadyCooldown] = {}
    for ability, rule in _startable(actor, picker):
        if rule.key not in actor._cooldowns and rule.key not in ready:
            ready[rule.key] = ReadyCooldown(rule, partial(cooldown_draft, actor, ability))
    running: list[Cooldown | StoppedCooldown] = [
        each if each.rate else StoppedCooldown(each) for each in running_cooldowns(actor, picker)
    ]
    return [*running, *ready.values()]


def _startable(actor: Actor, picker: Picker) -> Iterator[tuple[AbilityRule, CooldownRule]]:
    """An ability stands for its own cooldown, and for a shared one only if it has no other."""
    abilities = actor._kernel.rules.abilities
    names = [*sorted(picker.names), *(granted_in_order(actor) if picker.query else ())]
    for ability in (abilities[name] for name in names):
        own = [each for each in ability.cooldowns if not each.tag] or ability.cooldowns
        for rule in ability.cooldowns:
            if has_picked_tag(actor, picker, rule) or (rule in own and picker.picks(ability)):
                yield ability, rule
