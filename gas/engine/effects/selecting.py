"""Finding running effects, and the tasks that remove and copy them."""

from __future__ import annotations

from collections.abc import Iterable

from gas.engine.actors.actor import Actor
from gas.engine.core.helpers import helper
from gas.engine.core.kernel import CROWD
from gas.engine.core.rules import Picker
from gas.engine.effects.active_effect import ActiveEffect
from gas.engine.effects.effect_list import picked
from gas.engine.effects.references import EffectRef
from gas.errors import GasError, shown


@helper
def select(actor: Actor, picker: Picker, source: Actor | None = None) -> list[ActiveEffect]:
    """The picked effects on an actor, oldest first."""
    effects = picked(actor, picker)
    if len(effects) > CROWD:
        actor._kernel.spend_on_crowd(len(effects))
    return effects if source is None else [each for each in effects if each.source is source]


@helper
def select_value(actor: Actor | None, value: object) -> list[ActiveEffect]:
    """The effects that a formula gave: running ones, or names and tags to look for on `actor`."""
    found: list[ActiveEffect] = []
    for item in value if isinstance(value, tuple) else (value,):
        if isinstance(item, str) and actor:
            found += select(actor, actor._kernel.rules.picker("effect", item))
        elif isinstance(item, EffectRef):
            found += filter(None, [item.find()])
        elif item is not None:
            raise GasError(f"expected an effect, its name or a tag, not {shown(item)}")
    return list(dict.fromkeys(found))


@helper
def remove(effects: Iterable[ActiveEffect], stacks: int | None, by: Actor | None) -> int:
    """Remove effects whole, or only so many of their stacks. Returns the stacks taken."""
    taken = 0
    for effect in effects:
        if effect.state:
            count = effect.stacks if stacks is None else min(effect.stacks, stacks - taken)
            effect.drop_stacks(count, "removed", by)
            taken += count
    return taken


@helper
def dispel(
    effects: Iterable[ActiveEffect], stacks: int | None, by: Actor | None, spared: object = None
) -> int:
    """As `remove`, but what is equipped stays on."""
    return remove((each for each in effects if not each.slot and each is not spared), stacks, by)


@helper
def copy_effects(
    effects: Iterable[ActiveEffect], to: Actor, source: Actor | None, taker: Actor | None
) -> bool:
    """Apply each effect to `to` as it now is. With a `taker`, each that lands leaves its holder.

    Returns whether any landed. What lasts only by a slot, an aura or a binding is left out, since
    nothing would end its copy.
    """
    landed, kernel = False, to._kernel
    for effect in effects:
        tied = effect.slot or (effect.binders and effect.ends is None)
        if not effect.state or tied or effect.owner is to:
            continue
        if _copy(effect, to, source or effect.source):
            landed = True
            if taker:
                effect.end("removed", taker)
        kernel.react()
    return landed


def _copy(effect: ActiveEffect, to: Actor, source: Actor) -> bool:
    timers = [(effect.seconds_until(due), count) for due, count in effect.stack_ends]
    landed = [
        effect.rule.apply(to, source, effect.level, effect.vars, count, None, left)
        for left, count in timers or [(effect.remaining(), effect.stacks)]
    ]
    return any(landed)
