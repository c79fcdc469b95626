"""The time of an input on both clocks that commands are recognised by."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Final

from gas.engine.actors.actor import Actor
from gas.engine.core.fields import OwnReading, WorldReading
from gas.engine.time.clocks import reading
from gas.engine.time.flicks import to_flicks

Moment = tuple[OwnReading, WorldReading]

OWN_TIME: Final = 0
WORLD_TIME: Final = 1


def present(actor: Actor) -> Moment:
    return reading(actor, None), actor._kernel.now


def moment(actor: Actor, own: int, world: int | None) -> Moment:
    """A world time that a save lacks is taken to be as long ago as the actor's own."""
    return own, actor._kernel.now - reading(actor, None) + own if world is None else world


def span(seconds: Callable[[Actor], float] | None, actor: Actor) -> float:
    """A command's `time` in flicks. Infinite if it has none."""
    return math.inf if seconds is None else to_flicks(seconds(actor))
