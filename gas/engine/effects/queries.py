"""The formula functions that ask about an actor's effects."""

from __future__ import annotations

from gas import limits
from gas.engine.actors.actor import Actor
from gas.engine.core.helpers import helper
from gas.engine.core.instance import ACTIVE
from gas.engine.core.rules import Picker
from gas.engine.effects.application import select


@helper
def sources_of(actor: Actor, picker: Picker) -> tuple[Actor, ...]:
    active = (effect for effect in select(actor, picker) if effect.state == ACTIVE)
    return tuple(dict.fromkeys(effect.source for effect in active))


@helper
def effects_of(actor: Actor, picker: Picker, source: Actor | None = None) -> tuple[str, ...]:
    active = (effect for effect in select(actor, picker, source) if effect.state == ACTIVE)
    return tuple(dict.fromkeys(effect.rule.name for effect in active))


@helper
def stacks_of(actor: Actor, picker: Picker, source: Actor | None = None) -> float:
    return float(sum(effect.stacks for effect in select(actor, picker, source)))


@helper
def count_of(actor: Actor, picker: Picker, source: Actor | None = None) -> float:
    return float(sum(effect.state == ACTIVE for effect in select(actor, picker, source)))


@helper
def remaining_of(actor: Actor, picker: Picker, source: Actor | None = None) -> float:
    longest = max((effect.remaining() for effect in select(actor, picker, source)), default=0.0)
    return min(longest, limits.SECONDS)


@helper
def var_of(actor: Actor, picker: Picker, name: str, source: Actor | None = None) -> float:
    effects = select(actor, picker, source)
    return float(sum(effect.vars.get(name, 0.0) for effect in effects if effect.state == ACTIVE))
