"""What a game keeps of an ability's run. A handle stays safe to use after the run has ended."""

from __future__ import annotations

import math
from collections.abc import Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, cast

from gas._classes import frozen
from gas.engine.abilities import activation
from gas.engine.abilities.activation import Run
from gas.engine.abilities.branches import Join, Pause
from gas.engine.actors.actor import Actor
from gas.engine.core.handles import Handle
from gas.engine.core.values import member

if TYPE_CHECKING:
    from gas.api.component import AbilitySystemComponent


class AbilityHandle(Handle):
    """One activation of an ability."""

    __slots__ = ()
    _instance: Run

    @property
    def target(self) -> AbilitySystemComponent:
        return cast("AbilitySystemComponent", self._instance.target)

    @property
    def paid(self) -> Mapping[str, float]:
        """What it has paid so far, by attribute."""
        return MappingProxyType(self._instance.paid)

    @property
    def elapsed(self) -> float:
        """Seconds that it has spent in its present wait or montage, for a cast bar."""
        pause = self._pause()
        return pause.elapsed() if pause else 0.0

    @property
    def remaining(self) -> float:
        """Seconds left of that wait: infinite if it has no time, and 0 once the run is over."""
        pause = self._pause()
        return pause.remaining() if pause else 0.0

    def _pause(self) -> Pause | None:
        """Of waits side by side, the oldest that has a time."""
        pauses = [each for each in self._instance.waits() if not isinstance(each, Join)]
        pauses.sort(key=lambda each: (each.remaining() == math.inf, each.age))
        return pauses[0] if pauses else None

    def cancel(self) -> None:
        """End it as `cancelled`. If it has already ended, nothing happens."""
        self._end("cancelled")

    def end(self) -> None:
        """End it as `finished`. If it has already ended, nothing happens."""
        self._end("finished")

    def _end(self, reason: str) -> None:
        self._instance.owner._kernel.operate(Run.end, self._instance, reason)

    def release(self) -> None:
        """The input that started it has been let go."""
        self._instance.owner._kernel.operate(activation.release, self._instance)

    def give_target(self, *targets: Actor) -> bool:
        """Answer its wait for a target with any number of actors. False if it is not asking."""
        kernel = self._instance.owner._kernel
        checked = tuple(member(kernel, target, "the target") for target in targets)
        return kernel.operate(activation.give_targets, self._instance, checked)


def ability_handle(run: Run) -> AbilityHandle:
    handle = AbilityHandle()
    handle._instance = run
    return handle


@frozen
class CooldownStatus:
    """An ability's cooldown. With several, the one that holds it up longest."""

    ready: bool
    remaining: float  # until the next charge
    duration: float
    charges: int
    max_charges: int
