"""What a game keeps of an effect. A handle stays safe to use after the effect has ended."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from attrs import frozen

from gas.engine.core.handles import Handle
from gas.engine.core.instance import ENDED, INHIBITED
from gas.engine.core.journal import EMPTY
from gas.engine.core.values import number
from gas.engine.effects import application
from gas.engine.effects.active_effect import ActiveEffect
from gas.engine.effects.rules import EffectRule
from gas.engine.time.flicks import SECOND
from gas.errors import GasError


class EffectHandle(Handle):
    """An applied effect. Once it has ended its stacks and times are 0.

    An instant effect leaves nothing behind, so its handle holds only its name.
    """

    __slots__ = ()
    _instance: ActiveEffect

    @property
    def source(self) -> Any:
        """The actor that last applied it. None for an instant effect."""
        return self._instance.source

    @property
    def inhibited(self) -> bool:
        """Whether `active_while` or `strongest` has switched it off."""
        return self._instance.state == INHIBITED

    @property
    def stacks(self) -> int:
        return self._instance.stacks if self.active else 0

    @property
    def remaining(self) -> float:
        """Seconds left on its own clock; `math.inf` if it is infinite."""
        return self._instance.remaining() if self.active else 0.0

    @property
    def elapsed(self) -> float:
        """Seconds since it began, on its own clock."""
        return self._instance.elapsed() if self.active else 0.0

    @property
    def duration(self) -> float:
        """The whole of the countdown that `remaining` is part of."""
        if not self.active:
            return 0.0
        return math.inf if self._instance.duration is None else self._instance.duration / SECOND

    def set_level(self, level: float) -> None:
        """Change the level that its live formulas and later ticks read."""
        effect, level = self._instance, number(level, "the level")
        if self.active:
            effect.owner._kernel.operate(application.set_level, effect, level)

    def retime(self, remaining: float) -> None:
        """Set the seconds that a timed effect has left."""
        effect, remaining = self._instance, number(remaining, "the time left")
        if self.active:
            if effect.ends is None:
                raise GasError(f"{self.name} is infinite, so it has no time left to change")
            effect.owner._kernel.operate(ActiveEffect.retime, effect, remaining)


def effect_handle(effect: ActiveEffect) -> EffectHandle:
    handle = EffectHandle()
    handle._instance = effect
    return handle


def instant_handle(rule: EffectRule) -> EffectHandle:
    """The one handle that every application of an instant effect returns."""
    ended: Any = ActiveEffect()
    ended.rule, ended.state, ended.id, ended.owner = rule, ENDED, 0, None
    ended.source, ended.level, ended.vars = None, 0.0, EMPTY
    return effect_handle(ended)


@frozen
class EffectSpec:
    """An effect made now to be applied later. The vars that need no target are already fixed."""

    effect: str
    source: Any
    level: float
    params: Mapping[str, Any]
