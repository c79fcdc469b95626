"""A running effect as a value that formulas can hold."""

from __future__ import annotations

from typing import TYPE_CHECKING

from attrs import frozen

from gas.engine.actors.actor import Actor
from gas.engine.effects.effect_list import with_id

if TYPE_CHECKING:
    from gas.engine.effects.active_effect import ActiveEffect


@frozen
class EffectRef:
    """Names an effect by its holder and id, so it means the same after a save. False once ended."""

    actor: Actor
    id: int

    def find(self) -> ActiveEffect | None:
        return with_id(self.actor, self.id)

    def __bool__(self) -> bool:
        return self.find() is not None
