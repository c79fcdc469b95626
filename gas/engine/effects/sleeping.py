"""What wakes a periodic effect that is asleep.

A tick that changed nothing, and that nobody heard of, would do the same again until something that
it reads changes. So the effect leaves the schedule, and an `Alarm` watches those things.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from gas.engine.core.fields import derived, stateful
from gas.engine.core.instance import ACTIVE, Instance
from gas.engine.time.schedule import SLEEPERS

if TYPE_CHECKING:
    from gas.engine.effects.periodic import PeriodicEffect


class TickReads(NamedTuple):
    """The hook keys of all that an effect's ticks depend on, apart from the effect itself."""

    owner: tuple[str, ...] = (SLEEPERS,)
    source: tuple[str, ...] = ()


@stateful()
class Alarm(Instance):
    """It takes no id and is not saved, so that sleeping leaves no mark on the state."""

    effect: PeriodicEffect = derived()

    def watch(self, effect: PeriodicEffect, reads: TickReads) -> None:
        self.owner = owner = effect.owner
        self.effect, self.age, self.due, self.links = effect, effect.age, None, ()
        owner._kernel.log.append((self, "state", None))
        self.state = ACTIVE
        for key in reads.owner:
            self.link(owner, key)
        for key in reads.source:
            self.link(effect.source, key)

    def wake(self) -> None:
        if self.effect.alarm is self:
            self.effect.stir()

    def wake_if_due(self) -> None:
        """Its actor's clock is about to change, which must not move a tick that is due now."""
        effect = self.effect
        if effect.is_yet_to_tick() and effect.beat()[0] <= effect.reading():
            self.wake()

    def needs_no_timer(self) -> bool:
        effect = self.effect
        return effect.ends is None and effect not in self.owner._kernel.schedule.roused

    def reschedule(self) -> None:
        """Have the effect run its next tick. This writes no state, so it is safe at any time."""
        if self.effect.alarm is self:
            self.effect.reschedule()

    def __repr__(self) -> str:
        return repr(self.effect)
