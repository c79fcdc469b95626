"""`effect_rates`: one effect changing how fast its holder's other effects run."""

from __future__ import annotations

from collections.abc import Iterator

from gas.engine.core.active_rule import ActiveRule
from gas.engine.core.instance import ACTIVE, hooked
from gas.engine.core.rules import Formula
from gas.engine.effects.active_effect import AFFECTING, ActiveEffect
from gas.engine.time.clock_rates import ratio


def factors_on(effect: ActiveEffect) -> Iterator[tuple[ActiveEffect, float]]:
    """The other effects that change its rate, oldest first, each with its factor."""
    others = hooked(effect.owner, AFFECTING)
    effect.owner._kernel.spend_on_crowd(len(others))
    for other in others:
        if other is not effect and other.state == ACTIVE and other.rule.effect_rate:
            factor = other.rule.effect_rate(other, effect.rule, effect.source, effect)
            if factor != 1:
                ratio(factor)  # Two negative factors must not pass as a positive one.
                yield other, factor


def under_factors(own: Formula[float] | None) -> Formula[float]:
    """A rate that is `own` times the factors of other effects."""

    def rate(effect: ActiveRule) -> float:
        assert isinstance(effect, ActiveEffect)
        product = own(effect) if own else 1.0
        for _, factor in factors_on(effect):
            product *= factor
        return product

    return rate
