"""The limits on a param that a client of a networked game sends."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from gas._classes import frozen
from gas.engine.actors.actor import Actor
from gas.engine.core.rules import Picker

if TYPE_CHECKING:
    from gas.engine.core.pack_rules import Rules


@frozen
class ClientParam:
    """One compiled entry of `from_client`."""

    kind: Literal["number", "whole number", "boolean", "actor", "tag", "effect", "ability"]
    low: float = 0.0
    high: float = 0.0
    tag: str = ""
    picker: Picker | None = None

    def allows(self, value: object, rules: Rules) -> bool:
        """Whether a value is within the limits. An actor is given as itself, not by its id."""
        match value:
            case bool():
                return self.kind == "boolean"
            case int() | float():
                fits = self.kind == "number" or self.kind == "whole number" and value % 1 == 0
                return fits and self.low <= value <= self.high
            case str() if self.picker:
                named = (
                    rules.effects.get(value)
                    if self.kind == "effect"
                    else rules.abilities.get(value)
                )
                return named is not None and self.picker.picks(named)
            case str():
                tag = rules.tags.find(value)
                return tag is not None and self.tag in rules.tags.lineage[tag]
        return self.kind == "actor" and isinstance(value, Actor)
