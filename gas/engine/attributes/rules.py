"""Attributes, as the compiler leaves them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NoReturn, Protocol

from attrs import Factory, define

from gas.engine.core.rules import Names
from gas.engine.events.rules import EventRule
from gas.tags import GameplayTagContainer

if TYPE_CHECKING:
    from gas.engine.actors.actor import Actor
    from gas.engine.attributes.stat_table import Stat


Initial = tuple[float, bool, int | None]
"""An attribute's first base before bounds, whether that was given in place of its `initial`, and
the actor's random stream just before."""

Initials = dict[str, Initial]  # for the attributes whose first base can follow other values


class Refresh(Protocol):
    """Works out an attribute's current value again, and with `cascade` those that read it."""

    def __call__(self, actor: Actor, source: Actor, cascade: bool = True, /) -> None:
        ...


class Change(Protocol):
    """Writes `base * scale + offset` to an attribute's base."""

    def __call__(
        self,
        actor: Actor,
        scale: float,
        offset: float,
        source: Actor,
        tags: GameplayTagContainer,
        /,
    ) -> None:
        ...


class Add(Protocol):
    """As `Change` with a scale of 1, for a caller that lets reactions run straight afterwards."""

    def __call__(
        self, actor: Actor, offset: float, source: Actor, tags: GameplayTagContainer, /
    ) -> None:
        ...


class Compute(Protocol):
    """An attribute's value from this base and the channels in these cells, before bounds."""

    def __call__(self, actor: Actor, cells: Sequence[object], base: float, /) -> float:
        ...


class Fill(Protocol):
    """Sets each base and current value of a new actor. `given` replaces initial values."""

    def __call__(self, actor: Actor, given: dict[str, float], /) -> Initials:
        ...


def _not_compiled(*arguments: object) -> NoReturn:
    """Stands for each function until it is written, so that a rule is always whole."""
    raise NotImplementedError


@define(eq=False, repr=False)
class AttributeRule:
    """An attribute within one layout. Its base, and each channel, is a slot of `actor._cells`."""

    name: str
    slot: int
    writable: bool
    combine: str
    slots: dict[str, int] = Factory(dict)  # by channel, for those that some effect uses
    maximum_slot: int | None = None  # holds the last `max`, if it keeps its share
    dependents: tuple[AttributeRule, ...] = ()  # those that read it directly
    cascade: tuple[AttributeRule, ...] = ()  # all that depend on it, each after what it reads
    stats_read: tuple[Stat, ...] = ()  # by its live formulas, of those that modifiers can change
    meta: str | None = None  # the event that it emits, if it holds nothing
    changed: EventRule | None = None
    initial: Callable[[Actor], float] | None = None  # if that formula reads the actor
    initial_reads: tuple[str, ...] = ()  # the keys of what it reads
    refresh: Refresh = _not_compiled
    change: Change = _not_compiled
    base: Callable[[Actor], float] = _not_compiled
    bounds: Callable[[Actor], tuple[float | None, float | None]] = _not_compiled
    compute: Compute = _not_compiled


@define(eq=False, repr=False)
class Layout:
    """The attributes of every actor that has the same attribute sets."""

    attributes: Names[AttributeRule]
    channels: dict[str, tuple[int, AttributeRule]] = Factory(dict)  # by "Armor.add"
    reductions: dict[str, str] = Factory(dict)  # likewise, for those that reduce to one amount
    change: dict[str, Change] = Factory(dict)
    add: dict[str, Add] = Factory(dict)
    cells: list[Any] = Factory(list)
    values: dict[str, float] = Factory(dict)
    watched: tuple[str, ...] = ()  # tags and the like that its formulas read
    watching: tuple[AttributeRule, ...] = ()
    fill: Fill = _not_compiled
    self_contained: bool = False  # whether its formulas read nothing but its own attributes
