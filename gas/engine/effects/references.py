"""A running effect as a value that formulas can hold."""

from __future__ import annotations

from bisect import bisect_left
from operator import attrgetter
from typing import TYPE_CHECKING

from attrs import frozen

from gas.engine.actors.actor import Actor

if TYPE_CHECKING:
    from gas.engine.effects.active_effect import ActiveEffect

_by_id = attrgetter("id")


@frozen
class EffectRef:
    """Names an effect by its holder and id, so it means the same after a save. False once ended."""

    actor: Actor
    id: int

    def find(self) -> ActiveEffect | None:
        effects = self.actor._effects
        index = bisect_left(effects, self.id, key=_by_id)
        return effects[index] if index < len(effects) and effects[index].id == self.id else None

    def __bool__(self) -> bool:
        return self.find() is not None
