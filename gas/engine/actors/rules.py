"""A kind of actor, as the compiler leaves it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from attrs import Factory, define

from gas.engine.abilities.rules import AbilityRule
from gas.engine.attributes.rules import Add, AttributeRule, Change, Initials, Layout

if TYPE_CHECKING:
    from gas.engine.actions.rules import MovesetRule
    from gas.engine.actors.actor import Actor
    from gas.engine.priorities.rules import PriorityListRule


@define(eq=False, repr=False)
class ActorRule:
    name: str
    layout: Layout
    channels: dict[str, tuple[int, AttributeRule]]  # the layout's, one step nearer
    change: dict[str, Change]  # each attribute's `change`, likewise
    own: Callable[[Actor], dict[str, float]]  # gives its own initial base values
    grants: tuple[str, ...]
    abilities: dict[str, tuple[float, ...]]
    standing: tuple[AbilityRule, ...]  # those that start by themselves
    start: Callable[[Actor], None] | None  # applies the starting effects
    sets: frozenset[str] = frozenset()
    with_sets: Callable[[frozenset[str]], ActorRule] | None = None  # the kind, with those instead
    moveset: MovesetRule | None = None
    priority_list: PriorityListRule | None = None
    spawns_alike: bool = False  # whether its first attributes are always the same
    filled: tuple[list[object], dict[str, float], Initials] | None = None  # if so, once known
    add: dict[str, Add] = Factory(lambda kind: kind.layout.add or kind.change, takes_self=True)
