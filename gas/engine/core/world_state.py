"""The state that belongs to a whole world, rather than to one of its actors."""

from __future__ import annotations

from gas.engine.actors.actor import Actor
from gas.engine.core.fields import ClockName, Count, Length, derived, saved, stateful
from gas.engine.core.instance import Hooks
from gas.engine.core.journal import EMPTY
from gas.engine.time.flicks import SECOND


@stateful()
class WorldState:
    seed: int | str = saved(0)
    now: Length = saved(visible_to="everyone")
    age: Count = saved(visible_to="everyone")  # of the newest instance
    spawned: Count = saved(visible_to="everyone")  # the id of the newest actor
    _turns: dict[ClockName, Length] = saved(visible_to="everyone")  # shared hand clocks
    # The part of a flick that ticks have left over. It is saved beside the state, so that
    # checksums do not depend on the frame rate.
    carry: float = derived()
    actors: dict[int, Actor] = derived()
    _hooks: Hooks = derived()

    def __init__(self, seed: int | str) -> None:
        self.seed = seed
        self.now = self.age = self.spawned = 0
        self.carry = 0.0
        self.actors = {}
        self._turns = self._hooks = EMPTY

    @property
    def seconds(self) -> float:
        return self.now / SECOND
