"""The objects that a game calls. They check their arguments, then run one operation."""

from gas.api.component import AbilitySystemComponent
from gas.api.world import World

__all__ = ["AbilitySystemComponent", "World"]
