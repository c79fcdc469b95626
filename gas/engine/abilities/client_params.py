"""The limits on a param that a client of a networked game sends."""

from __future__ import annotations

from typing import Literal

from attrs import frozen

from gas.engine.actors.actor import Actor
from gas.tags import TagRegistry


@frozen
class ClientParam:
    """One compiled entry of `from_client`."""

    kind: Literal["number", "boolean", "actor", "tag"]
    low: float = 0.0
    high: float = 0.0
    tag: str = ""

    def allows(self, value: object, tags: TagRegistry) -> bool:
        """Whether a value is within the limits. An actor is given as itself, not by its id."""
        if self.kind == "number":
            within = isinstance(value, int | float) and self.low <= value <= self.high
            return within and not isinstance(value, bool)
        if self.kind == "tag":
            tag = tags.find(value) if isinstance(value, str) else None
            return tag is not None and self.tag in tags.lineage[tag]
        return isinstance(value, Actor if self.kind == "actor" else bool)
