"""Priority lists, as the compiler leaves them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from attrs import frozen

from gas.engine.actors.actor import Actor

if TYPE_CHECKING:
    from gas.engine.priorities.agent import Agent


@frozen(eq=False)
class PriorityRule:
    """One line of a list. `name` is an ability's or a command's."""

    name: str
    target: Callable[[Agent], object]
    test: Callable[[Agent, Actor], object] | None
    params: Callable[[Agent, Actor], Mapping[str, object]] | None
    hold: Callable[[Agent], float] | None
    timed: bool  # whether time or the game's geometry can change its answer
    random: bool  # whether any of its formulas rolls dice
    chancy: bool  # whether its `if` does


@frozen(eq=False)
class PriorityListRule:
    name: str
    lines: tuple[PriorityRule, ...]
    target: Callable[[Agent], object]
    reaction: Callable[[Agent], float] | None
