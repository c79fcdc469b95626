"""The methods of an actor that deal with its slots."""

from __future__ import annotations

from collections.abc import Container, Mapping, Sequence
from typing import Final

from gas import limits
from gas.engine.actors.actor import Actor
from gas.engine.core.fields import Value
from gas.engine.core.kernel import Kernel
from gas.engine.core.pack_rules import Rules
from gas.engine.core.results import Allowed, Refusal
from gas.engine.core.values import checked_params, number
from gas.engine.effects import operations, slots
from gas.engine.effects.active_effect import ActiveEffect
from gas.engine.effects.rules import EffectRule
from gas.errors import GasError, shown, unknown

SlotEntry = str | dict[str, Value]
"""An effect's name, or a dict with `effect` and perhaps `level` and `params`."""

_KEYS = ("effect", "level", "params")
_TEXT: Final = (str, bytes)
_LISTS: Final = (list, Sequence)  # The usual class comes first, as an abstract one is slow to test.
_TABLES: Final = (dict, Mapping)


class SlotMethods(Actor):
    __slots__ = ()

    def equip(self, slot: str, effects: Sequence[str | Mapping[str, object]]) -> Allowed | Refusal:
        """Make a slot hold these lasting effects, in place of what it held.

        Each is a name, or a dict with `effect` and perhaps `level` and `params`. If one is refused,
        the result is that refusal and the slot keeps what it had.
        """
        kernel = self._kernel
        if isinstance(effects, _TEXT) or not isinstance(effects, _LISTS):
            fix = f"; write [{shown(effects)}]" if isinstance(effects, str | Mapping) else ""
            raise GasError(f"a slot takes a list of effects, not {shown(effects)}{fix}")
        if len(effects) > limits.ACTOR_EFFECTS:
            raise GasError(f"an actor may have at most {limits.ACTOR_EFFECTS:,} effects")
        entries = [_checked_entry(kernel, each) for each in effects]
        return kernel.operate(operations.equip, self, _checked_name(slot), entries)

    def unequip(self, slot: str) -> list[SlotEntry]:
        """Empty a slot. Returns its entries, which any actor can equip."""
        entries = [*map(_plain_entry, slots.slots_of(self).get(_checked_name(slot), ()))]
        self._kernel.operate(operations.equip, self, slot, ())
        return entries

    @property
    def equipped(self) -> dict[str, list[SlotEntry]]:
        """The entries of each slot that holds any, as a copy."""
        return {name: [*map(_plain_entry, held)] for name, held in slots.slots_of(self).items()}


def _checked_name(slot: object) -> str:
    if not isinstance(slot, str):
        raise GasError(f"a slot's name must be text, not {shown(slot)}")
    return str.__str__(slot)


def _checked_entry(kernel: Kernel, written: object) -> slots.Entry:
    rule, level, params = read_entry(kernel.rules, written)
    return slots.Entry(rule, level, checked_params(kernel, rule.signature, params))


def read_entry(rules: Rules, written: object) -> tuple[EffectRule, float, object]:
    """Its effect, level and unchecked params. It may have been stored before a rename."""
    entry = {"effect": written} if isinstance(written, str) else written
    if not isinstance(entry, _TABLES):
        raise GasError(f"an entry is an effect's name or a dict, not {shown(written)}")
    for key in entry:
        if key not in _KEYS:
            advice = "an entry has `effect`, and may have `level` and `params`"
            raise GasError(unknown("key", key, _KEYS, advice))
    if "effect" not in entry:
        raise GasError(f"an entry needs an `effect`: {shown(written)}")
    rule = rules.effects.named(_renamed(rules, entry["effect"], rules.effects))
    params = entry.get("params")
    if rules.redirects and isinstance(params, Mapping):
        known = (*rule.signature.required, *rule.signature.optional)
        params = {
            _renamed(rules, name, known): _renamed(rules, value, rules.words)
            for name, value in params.items()
        }
    return rule, number(entry.get("level", 1.0), "the level"), params


def _renamed(rules: Rules, value: object, known: Container[str]) -> object:
    if isinstance(value, list | tuple) and known is rules.words:
        return [rules.renamed(each, known) if isinstance(each, str) else each for each in value]
    return rules.renamed(value, known) if isinstance(value, str) else value


def _plain_entry(effect: ActiveEffect) -> SlotEntry:
    rule, level, params = slots.entry_of(effect)
    entry: dict[str, Value] = {"effect": rule.name}
    if level != 1:
        entry["level"] = level
    if params:
        entry["params"] = {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in params.items()
        }
    return entry if len(entry) > 1 else rule.name
