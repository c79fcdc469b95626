"""The formula functions that ask about actors."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from gas import limits
from gas.errors import GasError
from gas.formula.changes import ROSTER_CHANGE
from gas.runtime.actor import Actor
from gas.runtime.application import select
from gas.runtime.cooldowns import select_cooldowns
from gas.runtime.instance import ACTIVE, Instance
from gas.runtime.kernel import Kernel
from gas.runtime.rules import Picker
from gas.tags import GameplayTagContainer


def holds(holder: Actor | GameplayTagContainer | str, tag: str, exact: bool = False) -> bool:
    """`has` for a value whose kind is not known at load. A tag holds itself and its parents."""
    if isinstance(holder, str):
        return holder == tag or (not exact and holder.startswith(tag + "."))
    return (holder.tags if isinstance(holder, Actor) else holder).has(tag, exact)


def tags_under(held: Iterable[str], parent: str) -> tuple[str, ...]:
    return tuple(str(tag) for tag in held if holds(str(tag), parent))


def sources_of(actor: Actor, picker: Picker) -> tuple[Actor, ...]:
    active = (effect for effect in select(actor, picker) if effect.state == ACTIVE)
    return tuple(dict.fromkeys(effect.source for effect in active))


def effects_of(actor: Actor, picker: Picker, source: Actor | None = None) -> tuple[str, ...]:
    active = (effect for effect in select(actor, picker, source) if effect.state == ACTIVE)
    return tuple(dict.fromkeys(effect.rule.name for effect in active))


def stacks_of(actor: Actor, picker: Picker, source: Actor | None = None) -> float:
    return float(sum(effect.stacks for effect in select(actor, picker, source)))


def count_of(actor: Actor, picker: Picker, source: Actor | None = None) -> float:
    return float(sum(effect.state == ACTIVE for effect in select(actor, picker, source)))


def remaining_of(actor: Actor, picker: Picker, source: Actor | None = None) -> float:
    longest = max((effect.remaining() for effect in select(actor, picker, source)), default=0.0)
    return min(longest, limits.SECONDS)


def var_of(actor: Actor, picker: Picker, name: str, source: Actor | None = None) -> float:
    effects = select(actor, picker, source)
    return float(sum(effect.vars.get(name, 0.0) for effect in effects if effect.state == ACTIVE))


def is_running(actor: Actor, picker: Picker) -> bool:
    return any(picker.picks(run.rule) for run in actor._runs)


def cooldown_of(actor: Actor, picker: Picker) -> float:
    empty = [each for each in select_cooldowns(actor, picker) if each.spent >= each.charges]
    return min(max((each.remaining() for each in empty), default=0.0), limits.SECONDS)


def charged(sim: Kernel, items: tuple[Any, ...]) -> tuple[Any, ...]:
    """A list that a formula or task is about to go through, paid for in steps."""
    if type(items) is not tuple:
        raise TypeError
    sim.spend(len(items))
    return items


def roster(sim: Kernel, watcher: Instance | None) -> tuple[Actor, ...]:
    """The actors in the order that they spawned, which undoing does not keep in `sim.actors`."""
    if watcher and watcher.state and watcher not in sim._hooks.get(ROSTER_CHANGE, ()):
        watcher.link(sim, ROSTER_CHANGE)
    return charged(sim, tuple(map(sim.actors.__getitem__, sorted(sim.actors))))


def joined(sim: Kernel, first: tuple[Any, ...], second: tuple[Any, ...]) -> tuple[Any, ...]:
    if len(first) + len(second) > limits.LIST_LENGTH:
        raise GasError(f"a list may have at most {limits.LIST_LENGTH:,} items")
    return charged(sim, first + second)


def ranked(scored: Iterable[tuple[float, Any]]) -> tuple[Any, ...]:
    return tuple(item for _, item in sorted(scored, key=lambda pair: pair[0]))


def is_alive(actor: Actor | None) -> bool:
    return actor is not None and bool(actor._alive)


def base_of(actor: Actor, name: str) -> float:
    base: float = actor._kind.layout.attributes[name].base(actor)
    return base
