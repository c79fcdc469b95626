"""The methods of an actor that deal with its effects."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Final

from gas.api.emitting import Params
from gas.api.picking import pick
from gas.api.slots import SlotMethods
from gas.engine.actors.actor import Actor
from gas.engine.attributes.stats import modify
from gas.engine.core.journal import EMPTY
from gas.engine.core.kernel import Kernel
from gas.engine.core.results import Refusal
from gas.engine.core.values import (
    checked_params,
    member,
    number,
    whole_number,
)
from gas.engine.effects import effect_list, operations
from gas.engine.effects.active_effect import ActiveEffect
from gas.engine.effects.handles import EffectHandle, EffectSpec, effect_handle
from gas.engine.effects.rules import EffectRule
from gas.errors import GasError, shown
from gas.state.specs import up_to_date
from gas.tags import TagQuery

# A default needs no checking.
_FIRST_LEVEL: Final = 1.0
_ONE_STACK: Final = 1


class EffectMethods(SlotMethods):
    __slots__ = ()

    def apply_effect(
        self,
        effect: str | EffectSpec,
        source: Actor | None = None,
        level: float = _FIRST_LEVEL,
        params: Params = None,
        stacks: int = _ONE_STACK,
    ) -> EffectHandle | Refusal:
        """Apply an effect to this actor. Without a `source`, the actor is its own."""
        kernel = self._kernel
        rule = kernel.rules.quick_effects.get(effect) if type(effect) is str else None
        if rule is None:
            if not isinstance(effect, EffectSpec):
                rule = kernel.rules.effects.named(effect)
            elif source is not None or level != 1:
                raise GasError("a spec already has its source and level")
            else:
                rule, params = _unpack(kernel, effect, params)
                source, level = effect.source, effect.level
        if source is None:
            source = self
        elif (
            source.__class__ is not self.__class__
            or source._kernel is not kernel
            or not source._alive
        ):
            member(kernel, source, "the source")
        if level is not _FIRST_LEVEL:
            level = number(level, "the level")
        if rule.level_stat and not isinstance(effect, EffectSpec):
            level = modify(source, rule.level_stat, level)
        if stacks is not _ONE_STACK:
            stacks = whole_number(stacks, "stacks", 1)
            if stacks > 1 and not (rule.instant or rule.stacking):
                raise GasError(f"{rule.name} has no `stacking`, so it is applied one at a time")
        given = EMPTY
        if params is not None or rule.signature.required:
            given = checked_params(kernel, rule.signature, params)
        if kernel.busy or kernel.observers:
            result = kernel.operate(
                operations.apply_effect, rule, self, source, level, given, stacks
            )
        else:
            age, apply = kernel.age, rule.apply
            try:  # This is `operate`, written out for the call that games make most.
                kernel.busy = True
                kernel.steps = 0
                result = apply(self, source, level, given, stacks)
                if kernel.woken or kernel.unsettled or kernel.history.recording:
                    kernel.commit()
                else:
                    kernel.busy = False
                    kernel.log.clear()
            except BaseException as error:
                kernel.fail(age, error)
            if kernel.notices or kernel.due_now:
                kernel.follow_up()
        if rule.instant or not isinstance(result, ActiveEffect):
            return result  # type: ignore[return-value]
        handle = EffectHandle()
        handle._instance = result
        return handle

    def make_spec(self, effect: str, level: float = 1.0, params: Params = None) -> EffectSpec:
        """Prepare an effect with this actor as its source, for `apply_effect` to land later."""
        kernel = self._kernel
        rule, level = kernel.rules.effects.named(effect), number(level, "the level")
        given = checked_params(kernel, rule.signature, params)
        if rule.level_stat:
            level = modify(self, rule.level_stat, level)
        if rule.fix:
            given = kernel.operate(
                operations.make_spec, rule, member(kernel, self, "the source"), level, given
            )
        return EffectSpec(rule.name, self, level, dict(given))

    def remove_effect(
        self,
        effect: EffectHandle | str | TagQuery,
        stacks: int | None = None,
        by: Actor | None = None,
    ) -> int:
        """Remove by handle, name, tag or query, whole or in part. Returns the stacks taken.

        `by` is who removes it. An equipped effect can be removed only by its handle.
        """
        kernel = self._kernel
        if stacks is not None:
            stacks = whole_number(stacks, "stacks", 1)
        if by is not None:
            member(kernel, by, "`by`")
        if not isinstance(effect, EffectHandle):
            picked = [each for each in self._pick_effects(effect) if not each.slot]
            return kernel.operate(operations.remove_effects, picked, stacks, by)
        instance = effect._instance
        if not instance.state:
            return 0
        if instance.owner is not self:
            raise GasError(f"{effect} is not on {self}")
        if stacks is not None:
            return kernel.operate(operations.remove_effects, [instance], stacks, by)
        kernel.operate(operations.end_effect, instance, "removed", by)
        return instance.stacks

    def host_changed(self, name: str) -> None:
        """Say that a host function's answers may have changed, so that its auras ask again."""
        self._kernel.operate(operations.host_changed, self._kernel, name, self)

    def stacks(self, effect: str | TagQuery) -> int:
        """The total stacks of the effects with this name or tag."""
        return sum(each.stacks for each in self._pick_effects(effect))

    @property
    def effects(self) -> tuple[EffectHandle, ...]:
        """The lasting effects, oldest first, inhibited ones too."""
        return tuple(map(effect_handle, self._effects))

    def find_effects(self, effect: str | TagQuery) -> tuple[EffectHandle, ...]:
        """The lasting effects with this name, or whose `tags` or `grants` match."""
        return tuple(map(effect_handle, self._pick_effects(effect)))

    def _pick_effects(self, wanted: object) -> list[ActiveEffect]:
        rules = self._kernel.rules
        if not isinstance(wanted, str):
            return pick(self, self._effects, rules.effects, wanted)
        if wanted in rules.effects:
            return effect_list.of_rule(self, rules.effects[wanted])
        return effect_list.picked(self, rules.picker("effect", wanted))


def _unpack(kernel: Kernel, spec: EffectSpec, params: Params) -> tuple[EffectRule, Params]:
    """A spec's effect, and its params with the caller's added."""
    if not isinstance(params, Mapping | None):
        raise GasError(f"params must be a dict, not {shown(params)}")
    if kernel.redirects:
        spec = up_to_date(kernel, spec)
    rule = kernel.rules.effects.named(spec.effect)
    names = rule.signature.required + rule.signature.optional  # A reload may have taken some away.
    given = {name: value for name, value in spec.params.items() if name in names}
    return rule, given | dict(params or {})
