"""The method of an actor that writes a tooltip."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import cast

from attrs import evolve

from gas.api.emitting import Params
from gas.api.slots import read_entry
from gas.engine.actors.actor import Actor
from gas.engine.actors.queries import learned_level
from gas.engine.attributes.stat_table import Owner
from gas.engine.attributes.stats import modify
from gas.engine.core.pack_rules import Rules
from gas.engine.core.values import checked_params, member, number
from gas.engine.effects.handles import EffectHandle, effect_handle
from gas.engine.tooltips.filling import Translate, fill
from gas.engine.tooltips.templates import Template
from gas.errors import GasError, shown, unknown


class TooltipMethods(Actor):
    __slots__ = ()

    def tooltip(
        self,
        name: str | Mapping[str, object] | EffectHandle,
        target: Actor | None = None,
        translate: Callable[[str], str] | None = None,
        *,
        level: float | None = None,
        params: Params = None,
    ) -> str:
        """The `display.text` of an ability or effect, with the numbers that this actor would use.

        `name` may also be an entry of a slot, or an effect that has been applied. `translate` is
        a gettext function. `level` takes the place of the learned level, and modifiers still add
        to it. A value that rolls dice reads as its range. With no text, the result is "".
        """
        kernel = self._kernel
        if translate is not None and not callable(translate):
            raise GasError(f"`translate` must be a function, not {shown(translate)}")
        target = self if target is None else member(kernel, target, "the target")
        if isinstance(name, list | tuple):
            raise GasError("a tooltip is of one entry; write [actor.tooltip(e) for e in entries]")
        if not isinstance(name, str):
            if level is not None or params is not None:
                raise GasError("an entry or an applied effect already has its level and params")
            if isinstance(name, Mapping):
                return self._entry_tooltip(name, target, translate)
        applied = name if isinstance(name, EffectHandle) else None
        owner = find_owner(kernel.rules, f"effects.{applied.name}" if applied else name)
        if not (template := kernel.rules.tooltips.get(owner)) or not template.text:
            return ""
        if not applied and level is None and params is None:
            applied = self._held(owner)
        if applied:
            return self._applied_tooltip(applied, template, translate)
        given = self._given(owner, target, level, params)
        return fill(kernel, self, template, translate, given)

    def _entry_tooltip(
        self, entry: Mapping[str, object], target: Actor, translate: Translate | None
    ) -> str:
        rule, level, params = read_entry(self._kernel.rules, entry)
        given = cast(Params, {} if params is None else params)
        return self.tooltip(f"effects.{rule.name}", target, translate, level=level, params=given)

    def _held(self, owner: Owner) -> EffectHandle | None:
        """The newest instance, if the name stands for one: it needs params, or it is equipped."""
        if owner[0] == "effects":
            rule = self._kernel.rules.effects[owner[1]]
            for effect in reversed(self._effects):
                if effect.rule is rule and (effect.slot or rule.signature.required):
                    return effect_handle(effect)
        return None

    def _applied_tooltip(
        self, effect: EffectHandle, template: Template, translate: Translate | None
    ) -> str:
        if not effect.active:
            raise GasError(f"{effect.name} has ended; pass its name for a tooltip")
        holder = member(self._kernel, effect._instance.owner, "the effect's holder")
        source = effect.source or holder
        given: dict[str, object] = {"source": source, "owner": holder, "target": holder}
        given |= {"level": effect.level, "stacks": float(effect.stacks)}
        remaining = effect.remaining if math.isfinite(effect.remaining) else effect.duration
        given |= {"duration": effect.duration, "remaining": remaining, **effect._instance.vars}
        return fill(self._kernel, source, template, translate, given)

    def _given(
        self, owner: Owner, target: Actor, level: float | None, params: Params
    ) -> dict[str, object]:
        kernel, (section, name) = self._kernel, owner
        is_ability = section == "abilities"
        if level is None:
            level = learned_level(self, name) if is_ability else 1.0
        level = number(level, "the level")
        if modifiers := kernel.rules.stats.find(owner, "level"):
            level = modify(self, modifiers, level)
        given: dict[str, object] = {"source": self, "target": target, "level": level, "stacks": 1.0}
        given["owner"] = self if is_ability else target
        if params is not None:  # The text may not need every param.
            rule = kernel.rules.abilities[name] if is_ability else kernel.rules.effects[name]
            signature = rule.signature
            optional = signature.required + signature.optional
            lenient = evolve(signature, required=(), optional=optional)
            given |= checked_params(kernel, lenient, params)
        return given


def find_owner(rules: Rules, name: object) -> Owner:
    """Of an ability and an effect with one name, the first that has a tooltip."""
    owners = isinstance(name, str) and rules.stats.named(rules.renamed(name, rules.words))
    if not owners:
        raise GasError(unknown("ability or effect", name, [*rules.abilities, *rules.effects]))
    return owners[0] if owners[0] in rules.tooltips else owners[-1]
