"""The formula functions that ask about an actor's effects, and the fields of a running effect."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

from gas import limits
from gas.engine.actors.actor import Actor
from gas.engine.actors.remains import FrozenEffect, frozen_effects
from gas.engine.attributes.channels import watch
from gas.engine.core.helpers import helper
from gas.engine.core.instance import ACTIVE, Instance
from gas.engine.core.rules import Picker
from gas.engine.effects.active_effect import ActiveEffect
from gas.engine.effects.periodic import PeriodicEffect
from gas.engine.effects.references import EffectRef
from gas.engine.effects.selecting import select
from gas.engine.formula.changes import EFFECTS_CHANGE
from gas.engine.formula.maths import total
from gas.engine.time.flicks import SECOND

T = TypeVar("T")


def _readable(
    actor: Actor, picker: Picker, source: Actor | None = None
) -> Sequence[ActiveEffect | FrozenEffect]:
    """A despawned actor reads as it did just before."""
    if actor._alive:
        return select(actor, picker, source)
    return frozen_effects(actor, picker, source)


@helper
def sources_of(actor: Actor, picker: Picker) -> tuple[Actor, ...]:
    active = (effect for effect in _readable(actor, picker) if effect.state == ACTIVE)
    return tuple(dict.fromkeys(effect.source for effect in active if effect.source))


@helper
def effects_of(actor: Actor, picker: Picker, source: Actor | None = None) -> tuple[str, ...]:
    active = (effect for effect in _readable(actor, picker, source) if effect.state == ACTIVE)
    return tuple(dict.fromkeys(effect.rule.name for effect in active))


@helper
def stacks_of(actor: Actor, picker: Picker, source: Actor | None = None) -> float:
    return float(sum(effect.stacks for effect in _readable(actor, picker, source)))


@helper
def count_of(actor: Actor, picker: Picker, source: Actor | None = None) -> float:
    return float(sum(effect.state == ACTIVE for effect in _readable(actor, picker, source)))


@helper
def remaining_of(actor: Actor, picker: Picker, source: Actor | None = None) -> float:
    longest = max((effect.remaining() for effect in _readable(actor, picker, source)), default=0.0)
    return min(longest, limits.SECONDS)


@helper
def var_of(actor: Actor, picker: Picker, name: str, source: Actor | None = None) -> float:
    effects = _readable(actor, picker, source)
    return total([effect.vars.get(name, 0.0) for effect in effects if effect.state == ACTIVE])


@helper
def equipped_of(actor: Actor, picker: Picker) -> float:
    return float(len({effect.slot.name for effect in select(actor, picker) if effect.slot}))


# Running effects as values


@helper
def instances_of(
    actor: Actor, picker: Picker, source: Actor | None = None
) -> tuple[EffectRef, ...]:
    return tuple(EffectRef(actor, effect.id) for effect in select(actor, picker, source))


@helper
def instance_of(actor: Actor, picker: Picker, source: Actor | None = None) -> EffectRef | None:
    return next(iter(instances_of(actor, picker, source)), None)


@helper
def reference(effect: ActiveEffect) -> EffectRef:
    return EffectRef(effect.owner, effect.id)


@helper
def read_effect(
    ref: EffectRef | None, read: Callable[[ActiveEffect], T], default: T, watcher: Instance | None
) -> T:
    """A field of an effect, or `default` if there is none or it has ended."""
    effect = None if ref is None else ref.find()
    if effect is None:
        return default
    if watcher:
        watch(watcher, effect.owner, EFFECTS_CHANGE)
    return read(effect)


@helper
def write_effect(ref: EffectRef | None, write: Callable[[ActiveEffect, T], None], value: T) -> None:
    effect = None if ref is None else ref.find()
    if effect is not None:
        kernel = effect.owner._kernel
        with kernel.nested:
            write(effect, value)


def period(effect: ActiveEffect) -> float:
    return effect.period / SECOND if isinstance(effect, PeriodicEffect) else 0.0


def next_tick(effect: ActiveEffect) -> float:
    return effect.seconds_until(effect.beat()[0]) if isinstance(effect, PeriodicEffect) else 0.0


def ticks(effect: ActiveEffect) -> float:
    return float(effect.beat()[1]) if isinstance(effect, PeriodicEffect) else 0.0


def set_next_tick(effect: ActiveEffect, seconds: float) -> None:
    if isinstance(effect, PeriodicEffect):
        effect.set_next_tick(seconds)


def set_var(name: str, effect: ActiveEffect, value: object) -> None:
    if name in effect.vars:
        effect.assign(name, value)
