"""The formula functions that ask about actors."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeVar

from gas import limits
from gas.engine.actors.actor import Actor
from gas.engine.core.helpers import helper
from gas.engine.core.instance import Instance
from gas.engine.core.kernel import Kernel
from gas.engine.formula.changes import ROSTER_CHANGE
from gas.errors import GasError
from gas.tags import GameplayTagContainer

T = TypeVar("T")


@helper
def holds(
    holder: Actor | GameplayTagContainer | str | tuple[str, ...], tag: str, exact: bool = False
) -> bool:
    """`has` for a value whose kind is not known at load. A tag holds itself and its parents."""
    if isinstance(holder, str):
        return holder == tag or (not exact and holder.startswith(tag + "."))
    if isinstance(holder, tuple):
        return any(holds(each, tag, exact) for each in holder)
    return (holder.tags if isinstance(holder, Actor) else holder).has(tag, exact)


@helper
def tags_under(held: Iterable[str], parent: str) -> tuple[str, ...]:
    return tuple(str(tag) for tag in held if holds(str(tag), parent))


@helper
def charged(kernel: Kernel, items: tuple[T, ...]) -> tuple[T, ...]:
    """A list that a formula or task is about to go through, paid for in steps."""
    if type(items) is not tuple:
        raise TypeError
    kernel.spend(len(items))
    return items


@helper
def roster(kernel: Kernel, watcher: Instance | None) -> tuple[Actor, ...]:
    """The actors in the order that they spawned, which undoing does not keep in `kernel.actors`."""
    if watcher and watcher.state and watcher not in kernel._hooks.get(ROSTER_CHANGE, ()):
        watcher.link(kernel, ROSTER_CHANGE)
    return charged(kernel, tuple(map(kernel.actors.__getitem__, sorted(kernel.actors))))


@helper
def joined(kernel: Kernel, first: tuple[T, ...], second: tuple[T, ...]) -> tuple[T, ...]:
    if len(first) + len(second) > limits.LIST_LENGTH:
        raise GasError(f"a list may have at most {limits.LIST_LENGTH:,} items")
    return charged(kernel, first + second)


@helper
def ranked(scored: Iterable[tuple[float, T]]) -> tuple[T, ...]:
    return tuple(item for _, item in sorted(scored, key=lambda pair: pair[0]))


@helper
def is_alive(actor: Actor | None) -> bool:
    return actor is not None and bool(actor._alive)


@helper
def base_of(actor: Actor, name: str) -> float:
    return actor._kind.layout.attributes[name].base(actor)


@helper
def learned_level(actor: Actor, ability: str) -> float:
    """An ability's level before modifiers, which is 1 if the actor does not have it."""
    return max(actor._abilities.get(ability, (1.0,)))
