"""The ability system component: one actor, as a game sees it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, cast

from gas.api.abilities import AbilityMethods
from gas.api.attributes import AttributeMethods
from gas.api.buffer import PressHandle
from gas.api.effects import EffectMethods
from gas.api.emitting import Emitting, Params
from gas.api.listening import Listening
from gas.api.priorities import PriorityMethods
from gas.api.tooltips import TooltipMethods
from gas.engine.actors.actor import Actor
from gas.engine.core.results import Refusal
from gas.engine.core.values import (
    living,
    number,
    time_step,
)
from gas.engine.listeners.records import Record
from gas.engine.time import clock_rates
from gas.engine.time.clocks import WORLD, reading
from gas.engine.time.flicks import SECOND
from gas.errors import GasError

if TYPE_CHECKING:
    from gas.api.world import World
    from gas.explain import Explanation


class AbilitySystemComponent(
    AttributeMethods,
    EffectMethods,
    AbilityMethods,
    PriorityMethods,
    TooltipMethods,
    Emitting,
    Listening,
):
    """An actor's tags, attributes, effects and abilities. `world.spawn` makes one.

    Once despawned it can still be read, as it was at that moment.
    """

    __slots__ = ()

    @property
    def kind(self) -> str:
        """The name of its definition in `[actors]`."""
        return self._kind.name

    @property
    def alive(self) -> bool:
        """Whether it is still in the world."""
        return bool(self._alive)

    @property
    def world(self) -> World:
        """The world that it is in, or was in until it despawned."""
        return cast("World", self._kernel.world())

    def __reduce__(self) -> tuple[object, ...]:
        """A copy is the same actor in a copy of the world."""
        return self.world._reduce_actor(self)

    def explain(
        self,
        subject: str | Refusal | Record | PressHandle,
        target: Actor | None = None,
        params: Params = None,
        tags: Iterable[str] = (),
    ) -> Explanation:
        """Why an attribute, tag, effect, ability, command, event or refusal is as it is."""
        from gas.explain import explain  # A game that never asks does not load it.

        return explain(self, subject, target=target, params=params, tags=tags)

    # Time

    @property
    def clock_rate(self) -> float:
        """How fast its time passes: the game's own setting times that of each effect."""
        return 1.0 if self._clock is None else self._clock.ticks / self._clock.per

    def set_clock_rate(self, rate: float) -> None:
        """Slow, pause or hurry its time. Effects with a `clock_rate` multiply this."""
        self._kernel.operate(clock_rates.retune, living(self), number(rate, "the rate"))

    def time(self, clock: str | None = None) -> float:
        """What its own clock reads, or a named one."""
        if clock not in (None, WORLD):
            self._kernel.rules.clocks.named(clock)
        return reading(self, clock) / SECOND

    def advance_clock(self, clock: str, amount: float = 1.0) -> None:
        """Move on one of this actor's hand clocks, such as its turns."""
        if self._kernel.rules.clocks.named(clock) == WORLD:
            raise GasError(f"{clock!r} is shared by all actors; call world.advance_clock")
        clock_rates.advance_by_hand(self._kernel, living(self), clock, time_step(amount))
