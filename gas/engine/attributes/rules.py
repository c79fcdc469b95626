"""Attributes, as the compiler leaves them."""

from __future__ import annotations

from typing import Any

from attrs import Factory, define, field

from gas.engine.core.rules import Code, Names
from gas.engine.events.rules import EventRule


@define(eq=False, repr=False)
class AttributeRule:
    """An attribute within one layout. Its base, and each channel, is a slot of `actor._cells`."""

    name: str
    slot: int
    writable: bool
    combine: str
    slots: dict[str, int] = Factory(dict)  # by channel, for those that some effect uses
    dependents: tuple[AttributeRule, ...] = ()  # those that read it directly
    cascade: tuple[AttributeRule, ...] = ()  # all that depend on it, each after what it reads
    meta: str | None = None  # the event that it emits, if it holds nothing
    changed: EventRule | None = None
    refresh: Code = field(init=False)  # (actor, source, cascade=True): work out current again
    change: Code = field(init=False)  # (actor, scale, offset, source, tags): write base
    base: Code = field(init=False)  # (actor)
    bounds: Code = field(init=False)  # (actor) -> (low, high), each perhaps None
    compute: Code = field(init=False)  # (actor, cells, base) -> current, before bounds


@define(eq=False, repr=False)
class Layout:
    """The attributes of every actor that has the same attribute sets."""

    attributes: Names[AttributeRule]
    channels: dict[str, tuple[int, AttributeRule]] = Factory(dict)  # by "Armor.add"
    change: dict[str, Code] = Factory(dict)
    cells: list[Any] = Factory(list)
    values: dict[str, float] = Factory(dict)
    watched: tuple[str, ...] = ()  # tags and the like that its formulas read
    watching: tuple[AttributeRule, ...] = ()
    fill: Code = field(init=False)  # (actor, own values): set base and current on spawning
