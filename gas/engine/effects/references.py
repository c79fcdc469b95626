"""A running effect as a value that formulas can hold."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from attrs import frozen

from gas.engine.actors.actor import Actor
from gas.engine.core.fields import Value, Values
from gas.engine.core.helpers import helper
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


@helper
def for_game(value: Value) -> Value:
    """A game knows a running effect by its handle, and one that has ended as None."""
    if type(value) is tuple and EffectRef in map(type, value):
        return tuple(map(for_game, value))
    if type(value) is EffectRef:
        from gas.engine.effects.handles import effect_handle  # It imports this module.

        effect = value.find()
        return effect and effect_handle(effect)
    return value


def values_for_game(values: Mapping[str, Value]) -> Values:
    return {name: for_game(value) for name, value in values.items()}
