"""Checks of the arguments that the tools around a world share."""

from __future__ import annotations

from gas.api.world import World
from gas.errors import GasError, shown


def checked_world(world: object) -> World:
    if not isinstance(world, World):
        raise GasError(f"expected a World, got {shown(world)}")
    return world


def check_function(name: str, function: object) -> None:
    if not callable(function):
        raise GasError(f"`{name}` must be a function, not {shown(function)}")


def check_hooks(**hooks: object) -> None:
    """Each is a function, or None."""
    for name, hook in hooks.items():
        if hook is not None:
            check_function(name, hook)
