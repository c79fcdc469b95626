"""The formula functions that ask about an actor's abilities."""

from __future__ import annotations

from gas import limits
from gas.engine.abilities.cooldowns import select_cooldowns
from gas.engine.actors.actor import Actor
from gas.engine.core.helpers import helper
from gas.engine.core.rules import Picker


@helper
def is_running(actor: Actor, picker: Picker) -> bool:
    return any(picker.picks(run.rule) for run in actor._runs)


@helper
def cooldown_of(actor: Actor, picker: Picker) -> float:
    empty = [each for each in select_cooldowns(actor, picker) if each.spent >= each.charges]
    return min(max((each.remaining() for each in empty), default=0.0), limits.SECONDS)
