"""A kind of actor, as the compiler leaves it."""

from __future__ import annotations

from typing import Any

from attrs import define

from gas.engine.abilities.rules import AbilityRule
from gas.engine.attributes.rules import AttributeRule, Layout
from gas.engine.core.rules import Code


@define(eq=False, repr=False)
class ActorRule:
    name: str
    layout: Layout
    channels: dict[str, tuple[int, AttributeRule]]  # the layout's, one step nearer
    change: dict[str, Code]  # each attribute's `change`, likewise
    own: Code  # (actor) -> its own initial base values
    grants: tuple[str, ...]
    abilities: dict[str, tuple[float, ...]]
    standing: tuple[AbilityRule, ...]  # those that start by themselves
    start: Code | None  # (actor): apply the starting effects
    moveset: Any = None
