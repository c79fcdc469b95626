"""What callers keep: views of an effect or a run that stay safe to use after it has ended."""

from __future__ import annotations

import math
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, ClassVar

from attrs import frozen

from gas.errors import GasError
from gas.runtime import abilities, application
from gas.runtime.abilities import Run
from gas.runtime.actor import Actor
from gas.runtime.effects import ActiveEffect
from gas.runtime.flicks import SECOND
from gas.runtime.holder import Holder
from gas.runtime.instance import ENDED, INHIBITED
from gas.runtime.journal import EMPTY
from gas.runtime.results import Reason
from gas.runtime.rules import EffectRule
from gas.runtime.values import member, number


class Handle:
    """Always truthy, since it stands for a success. `active` says whether the thing still runs."""

    __slots__ = ("_instance",)
    _instance: Holder
    reasons: ClassVar[tuple[Reason, ...]] = ()

    @property
    def name(self) -> str:
        """The name of its definition."""
        return self._instance.rule.name

    @property
    def id(self) -> int | None:
        """As in the records that listeners get. Unique within its actor."""
        return self._instance.id or None

    @property
    def active(self) -> bool:
        """Whether it has yet to end."""
        return bool(self._instance.state)

    @property
    def level(self) -> float:
        return self._instance.level

    @property
    def vars(self) -> Mapping[str, Any]:
        """Its params, vars and lasting locals, as they are now."""
        return MappingProxyType(self._instance.vars)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Handle) and other._instance is self._instance

    def __hash__(self) -> int:
        return id(self._instance)

    def __repr__(self) -> str:
        return f"<{self._instance!r}>" if self.active else f"<{self.name}, ended>"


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
            effect.owner._sim.operate(application.set_level, effect, level)

    def retime(self, remaining: float) -> None:
        """Set the seconds that a timed effect has left."""
        effect, remaining = self._instance, number(remaining, "the time left")
        if self.active:
            if effect.ends is None:
                raise GasError(f"{self.name} is infinite, so it has no time left to change")
            effect.owner._sim.operate(ActiveEffect.retime, effect, remaining)


class AbilityHandle(Handle):
    """One activation of an ability."""

    __slots__ = ()
    _instance: Run

    @property
    def target(self) -> Any:
        return self._instance.target

    def cancel(self) -> None:
        """End it as `cancelled`. If it has already ended, nothing happens."""
        self._end("cancelled")

    def end(self) -> None:
        """End it as `finished`. If it has already ended, nothing happens."""
        self._end("finished")

    def _end(self, reason: str) -> None:
        self._instance.owner._sim.operate(Run.end, self._instance, reason)

    def release(self) -> None:
        """The input that started it has been let go."""
        self._instance.owner._sim.operate(abilities.release, self._instance)

    def give_target(self, *targets: Actor) -> bool:
        """Answer its wait for a target with any number of actors. False if it is not asking."""
        sim = self._instance.owner._sim
        checked = tuple(member(sim, target, "the target") for target in targets)
        return sim.operate(abilities.give_targets, self._instance, checked)


def effect_handle(effect: ActiveEffect) -> EffectHandle:
    handle = EffectHandle()
    handle._instance = effect
    return handle


def ability_handle(run: Run) -> AbilityHandle:
    handle = AbilityHandle()
    handle._instance = run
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


@frozen
class CooldownStatus:
    """An ability's cooldown. With several, the one that holds it up longest."""

    ready: bool
    remaining: float  # until the next charge
    duration: float
    charges: int
    max_charges: int
