"""The calls by which a game changes effects, declared so that replays can make them again."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from gas.engine.actors.actor import Actor
from gas.engine.core.fields import Value, Values
from gas.engine.core.kernel import Kernel
from gas.engine.core.operations import Arg, operation, optional, row, several
from gas.engine.core.results import Allowed, Refusal
from gas.engine.effects import auras, queries, selecting, slots
from gas.engine.effects.active_effect import ActiveEffect
from gas.engine.effects.rules import EffectRule

if TYPE_CHECKING:
    from gas.engine.effects.handles import EffectHandle

_APPLICATION = {"source": Arg.ACTOR, "level": Arg.NUMBER, "params": Arg.PARAMS}
_BY = optional(Arg.ACTOR)


@operation("apply_effect", effect=Arg.EFFECT, actor=Arg.ACTOR, **_APPLICATION, stacks=Arg.STACKS)
def apply_effect(
    effect: EffectRule, actor: Actor, source: Actor, level: float, params: Values, stacks: int
) -> ActiveEffect | EffectHandle | Refusal:
    return effect.apply(actor, source, level, params, stacks)


@operation("make_spec", effect=Arg.EFFECT, **_APPLICATION)
def make_spec(effect: EffectRule, source: Actor, level: float, params: Values) -> Values:
    return effect.fix(source, level, params) if effect.fix else params


@operation(
    "remove_effects", effects=several(Arg.ACTIVE_EFFECT), stacks=optional(Arg.STACKS), by=_BY
)
def remove_effects(effects: Sequence[ActiveEffect], stacks: int | None, by: Actor | None) -> int:
    return selecting.remove(effects, stacks, by)


@operation("end_effect", effect=Arg.ACTIVE_EFFECT, reason=Arg.TEXT, by=_BY)
def end_effect(effect: ActiveEffect, reason: str, by: Actor | None) -> None:
    effect.end(reason, by)


@operation("set_effect_level", effect=Arg.ACTIVE_EFFECT, level=Arg.NUMBER)
def set_level(effect: ActiveEffect, level: float) -> None:
    effect.set_level(level)


@operation("set_effect_var", effect=Arg.ACTIVE_EFFECT, var=Arg.TEXT, value=Arg.VALUE)
def set_var(effect: ActiveEffect, var: str, value: Value) -> None:
    queries.set_var(var, effect, value)


@operation("retime_effect", effect=Arg.ACTIVE_EFFECT, remaining=Arg.NUMBER)
def retime(effect: ActiveEffect, remaining: float) -> None:
    effect.retime(remaining)


@operation(
    "equip",
    actor=Arg.ACTOR,
    slot=Arg.TEXT,
    entries=several(row(slots.Entry, Arg.EFFECT, Arg.NUMBER, Arg.PARAMS)),
)
def equip(actor: Actor, slot: str, entries: Sequence[slots.Entry]) -> Allowed | Refusal:
    return slots.equip(actor, slot, entries)


@operation("enter_aura", effect=Arg.ACTIVE_EFFECT, actors=several(Arg.ACTOR))
def enter_aura(effect: ActiveEffect, actors: Sequence[Actor]) -> None:
    if effect.aura:
        auras.enter(effect, actors)


@operation("leave_aura", effect=Arg.ACTIVE_EFFECT, actors=several(Arg.ACTOR))
def leave_aura(effect: ActiveEffect, actors: Sequence[Actor]) -> None:
    if effect.aura:
        auras.leave(effect, actors)


@operation("host_changed", kernel=Arg.KERNEL, host=Arg.TEXT, bearer=optional(Arg.ACTOR))
def host_changed(kernel: Kernel, host: str, bearer: Actor | None) -> None:
    kernel.rules.host.named(host)
    auras.ask_again(kernel, host, bearer)
    if kernel.rules.movesets:  # A buffered press may be waiting on an `if` that asks.
        for actor in [bearer] if bearer else map(kernel.actors.__getitem__, sorted(kernel.actors)):
            if actor._buffer is not None:
                actor._buffer.wake()
