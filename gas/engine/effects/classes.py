"""Which class the instances of a lasting effect have. Most buffs use few of an effect's fields."""

from __future__ import annotations

from typing import Final

from gas.engine.core.fields import full, sparse
from gas.engine.effects.active_effect import ActiveEffect
from gas.engine.effects.periodic import PeriodicEffect
from gas.engine.effects.rules import EffectRule

Classes = dict[type[ActiveEffect], type[ActiveEffect]]

CIRCUMSTANCES: Final = ("level", "slot", "ability", "caster")
"""The fields that depend on how an effect is applied, whatever its definition says."""

_ALWAYS: Final = ("ends", "duration", "binders")
_USUAL: Final[dict[type[ActiveEffect], tuple[str, ...]]] = {
    ActiveEffect: _ALWAYS,
    PeriodicEffect: (*_ALWAYS, "ticks", "alarm", "pace", "stack_ends"),  # Each tick reads these.
}

# There are only these few, since code that meets many classes reads their fields more slowly.
FULL: Final[Classes] = {base: full(base) for base in _USUAL}
SPARSE: Final[Classes] = {
    base: sparse(base, *each, *CIRCUMSTANCES) for base, each in _USUAL.items()
}
BARE: Final[Classes] = {SPARSE[base]: sparse(base, *each) for base, each in _USUAL.items()}
"""What serves in place of each sparse class, if all the circumstances are at their defaults."""


def effect_class(rule: EffectRule) -> type[ActiveEffect]:
    """Only speed and size depend on the choice, so an effect keeps its class through a patch."""
    base, names = rule.periodic or ActiveEffect, rule.signature
    keys = rule.live, rule.hooks_up, rule.stacking, rule.ranks_overrides, rule.on_apply
    needs_more = any(keys) or names.required or names.optional
    return (FULL if needs_more else SPARSE).get(base, base)
