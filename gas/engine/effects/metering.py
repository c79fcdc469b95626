"""Effects whose ticks pay for exactly the time that they are active."""

from __future__ import annotations

from gas.engine.core.fields import stateful
from gas.engine.core.instance import ACTIVE, TICK
from gas.engine.effects.active_effect import PeriodicEffect
from gas.engine.time.clocks import reading


@stateful()
class MeteredEffect(PeriodicEffect):
    """`partial_tick = "always"`. What has built up is also paid on inhibition and an early end."""

    def _pay(self) -> None:
        """The period restarts first, so a tick that stops its own effect is not paid twice."""
        now = reading(self.owner, self.rule.clock)
        until = min(now, self.next_tick, now if self.ends is None else self.ends)
        if share := self.built_up(until):
            self.start_period(until)
            self.report("ticked")
            self.rule.tick(self, share)

    def fire(self) -> None:
        if self.state == ACTIVE and self.next_due()[2] == TICK:
            self._pay()
        else:
            super().fire()

    def switch(self, on: bool) -> None:
        kernel = self.owner._kernel
        if not on and self.state == ACTIVE and not kernel.muted:
            if kernel.defer(self.wake):
                return
            self._pay()
            kernel.woken.append(self.wake)  # The tick may have undone the reason to stop.
        super().switch(on)

    def end(self, reason: str) -> None:
        owner = self.owner
        if self.state == ACTIVE and owner._alive and reason != "error" and not owner._kernel.muted:
            self._pay()
        super().end(reason)
