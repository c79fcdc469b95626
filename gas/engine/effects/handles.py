"""What a game keeps of an effect. A handle stays safe to use after the effect has ended."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, cast

from gas._classes import frozen
from gas.engine.actors.actor import Actor
from gas.engine.core.fields import Value
from gas.engine.core.handles import Handle
from gas.engine.core.instance import ENDED, INHIBITED
from gas.engine.core.journal import EMPTY
from gas.engine.core.values import game_value, member, number
from gas.engine.effects import operations, queries
from gas.engine.effects.active_effect import ActiveEffect
from gas.engine.effects.classes import FULL
from gas.engine.effects.references import EffectRef
from gas.engine.effects.rules import EffectRule
from gas.errors import GasError, unknown

if TYPE_CHECKING:
    from gas.api.component import AbilitySystemComponent


class EffectHandle(Handle):
    """An applied effect. Once it has ended its stacks and times are 0.

    An instant effect leaves nothing behind, so its handle holds only its name.
    """

    __slots__ = ()
    _instance: ActiveEffect

    @property
    def source(self) -> AbilitySystemComponent | None:
        """The actor that last applied it. None for an instant effect."""
        return cast("AbilitySystemComponent", self._instance.source) if self.id else None

    @property
    def slot(self) -> str | None:
        """The slot that it is equipped in, if any."""
        slot = self._instance.slot if self.active else None
        return slot and slot.name

    @property
    def inhibited(self) -> bool:
        """Whether `active_while`, `strongest` or another effect has switched it off."""
        return self._instance.state == INHIBITED

    @property
    def stacks(self) -> int:
        return self._instance.stacks if self.active else 0

    @property
    def remaining(self) -> float:
        """Seconds left on its own clock. `math.inf` if it is infinite, or inside an aura."""
        return self._instance.remaining() if self.active else 0.0

    @property
    def elapsed(self) -> float:
        """Seconds since it began, on its own clock."""
        return self._instance.elapsed() if self.active else 0.0

    @property
    def duration(self) -> float:
        """The whole of the countdown that `remaining` is part of."""
        return self._instance.length() if self.active else 0.0

    @property
    def rate(self) -> float:
        """How fast its time passes, as its `rate` key gives it. 0 means paused."""
        return self._instance.rate() if self.active else 0.0

    @property
    def period(self) -> float:
        """The length in seconds of the period in progress. 0 if it does not tick."""
        return queries.period(self._instance) if self.active else 0.0

    @property
    def next_tick(self) -> float:
        """Seconds until its next tick. 0 if it does not tick."""
        return queries.next_tick(self._instance) if self.active else 0.0

    @property
    def ticks(self) -> int:
        """How many times it has ticked."""
        return int(queries.ticks(self._instance))

    def set_level(self, level: float) -> None:
        """Change the level that its live formulas and later ticks read."""
        effect, level = self._instance, number(level, "the level")
        if self.active:
            effect.owner._kernel.operate(operations.set_level, effect, level)

    def set_var(self, name: str, value: object) -> None:
        """Change one of its params or vars."""
        effect, signature = self._instance, self._instance.rule.signature
        known = signature.required + signature.optional
        if name not in known:
            raise GasError(f"{signature.owner}: {unknown('var', name, known)}")
        if self.active:
            kernel, what = effect.owner._kernel, f"{name!r} of {signature.owner}"
            checked = game_value(kernel, value, what, signature.types.get(name))
            kernel.operate(operations.set_var, effect, name, checked)

    def retime(self, remaining: float) -> None:
        """Set the seconds that a timed effect has left."""
        effect, remaining = self._instance, number(remaining, "the time left")
        if self.active:
            if effect.duration is None:
                raise GasError(f"{self.name} is infinite, so it has no time left to change")
            effect.owner._kernel.operate(operations.retime, effect, remaining)

    def enter(self, *actors: Actor) -> None:
        """Say that these actors have come inside its aura."""
        if checked := self._for_aura(actors):
            self._instance.owner._kernel.operate(operations.enter_aura, self._instance, checked)

    def leave(self, *actors: Actor) -> None:
        """Say that these actors have left its aura."""
        if checked := self._for_aura(actors):
            self._instance.owner._kernel.operate(operations.leave_aura, self._instance, checked)

    def _as_value(self, what: str) -> EffectRef:
        if not self.id:
            raise GasError(f"{what} is {self.name}, which is instant and leaves nothing to hold")
        if self._instance.state is None:  # Its id may since have gone to another effect.
            raise GasError(f"{what} is {self.name}, applied on a timeline that has been undone")
        return queries.reference(self._instance)

    def _for_aura(self, actors: tuple[Actor, ...]) -> list[Actor]:
        effect, aura = self._instance, self._instance.rule.aura
        if aura is None:
            raise GasError(f"{self.name} has no `aura`")
        if aura.candidates:
            fix = f"call world.host_changed({aura.host!r})" if aura.host else "leave out its `to`"
            raise GasError(f"the aura of {self.name} finds who is inside by itself; {fix}")
        checked = [member(effect.owner._kernel, each, "the actor") for each in actors]
        return checked if self.active else []


def effect_handle(effect: ActiveEffect) -> EffectHandle:
    handle = EffectHandle()
    handle._instance = effect
    return handle


def instant_handle(rule: EffectRule) -> EffectHandle:
    """The one handle that every application of an instant effect returns."""
    ended = FULL[ActiveEffect]()
    ended.rule, ended.state, ended.id, ended.level, ended.vars = rule, ENDED, 0, 0.0, EMPTY
    return effect_handle(ended)


@frozen
class EffectSpec:
    """An effect made now to be applied later. The vars that need no target are already fixed."""

    effect: str
    source: Actor
    level: float
    params: Mapping[str, Value]
