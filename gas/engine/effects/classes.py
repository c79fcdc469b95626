"""Which class the instances of a lasting effect have. Most buffs use few of an effect's fields."""

from __future__ import annotations

from typing import Final

from gas.engine.core.fields import full, sparse
from gas.engine.effects.active_effect import ActiveEffect
from gas.engine.effects.periodic import PeriodicEffect
from gas.engine.effects.rules import EffectRule

_TIMES: Final = ("ends", "duration")

# There are only these few, since code that meets many classes reads their fields more slowly.
FULL: Final[dict[type[ActiveEffect], type[ActiveEffect]]] = {
    each: full(each) for each in (ActiveEffect, PeriodicEffect)
}
SPARSE: Final[dict[type[ActiveEffect], type[ActiveEffect]]] = {
    ActiveEffect: sparse(ActiveEffect, *_TIMES),
    PeriodicEffect: sparse(PeriodicEffect, *_TIMES, "ticks", "alarm", "pace", "stack_ends"),
}


def effect_class(rule: EffectRule) -> type[ActiveEffect]:
    """Only speed and size depend on the choice, so an effect keeps its class through a patch."""
    base, names = rule.periodic or ActiveEffect, rule.signature
    keys = rule.live, rule.hooks_up, rule.stacking, rule.ranks_overrides, rule.on_apply
    needs_more = any(keys) or names.required or names.optional
    return (FULL if needs_more else SPARSE).get(base, base)
