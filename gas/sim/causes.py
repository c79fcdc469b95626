"""Seeing each write to an attribute as it happens, with the effect and the ability behind it.

Listeners hear only the net change of a whole operation, and a game should not pay for more. So the
simulator taps a copy of the rules that it compiled for itself, and reads the cause of a write off
the call stack, as an error's place is read.
"""

from __future__ import annotations

import sys
from types import FrameType
from typing import Any

from gas.engine.abilities.activation import Run
from gas.engine.actors.actor import Actor
from gas.engine.attributes.rules import AttributeRule
from gas.engine.core.error_locations import ORIGIN
from gas.engine.core.pack_rules import Rules
from gas.engine.core.rules import Code
from gas.engine.effects.application import standing_stack
from gas.engine.effects.rules import EffectRule
from gas.sim.books import Account

_ROUNDING = 1e-9


def tap(rules: Rules, health: str) -> None:
    """Make `rules` report to the `Account` that is each actor's body."""
    effects = {id(rule.apply.__globals__): name for name, rule in rules.effects.items()}
    for rule in rules.effects.values():
        acts_later = rule.period or rule.on_end or rule.triggers
        if acts_later and not rule.instant:
            rule.apply = _noting_lineage(rule, effects)
    for layout in dict.fromkeys(kind.layout for kind in rules.actors.values()):
        for name, attribute in layout.attributes.items():
            if attribute.writable:
                metered = _metered(attribute, effects if name == health else None)
                attribute.change = layout.change[name] = metered


def _cause(
    effects: dict[int, str], lineage: dict[object, str | None]
) -> tuple[str | None, str | None]:
    """The innermost effect at work, and the ability that it comes from."""
    effect = None
    frame: FrameType | None = sys._getframe(2)
    while frame is not None:
        if ORIGIN in frame.f_globals:
            effect = effect or effects.get(id(frame.f_globals))
            if "this" in frame.f_code.co_varnames:
                this = frame.f_locals.get("this")
                if isinstance(this, Run):
                    return effect, this.rule.name
                if this in lineage:
                    return effect, lineage[this]
        frame = frame.f_back
    return effect, None


def _noting_lineage(rule: EffectRule, effects: dict[int, str]) -> Code:
    """A lasting effect acts later, so the ability that applied it is remembered."""
    apply = rule.apply

    def noted(owner: Actor, source: Actor, *rest: Any) -> Any:
        if not isinstance(owner.body, Account):
            return apply(owner, source, *rest)
        lineage, joined = owner.body.lineage, standing_stack(rule, owner, source)
        # What a further stack does on arriving is not the doing of the one before it.
        earlier = lineage.pop(joined, None)
        result = apply(owner, source, *rest)
        if joined:
            lineage[joined] = earlier
        if result:
            lineage[result] = _cause(effects, lineage)[1]
        return result

    return noted


def _metered(attribute: AttributeRule, effects: dict[int, str] | None) -> Code:
    """`effects` is given for the health attribute, the one whose writes are credited."""
    change, base, name = attribute.change, attribute.base, attribute.name

    def metered(actor: Actor, scale: float, offset: float, source: Any, *rest: Any) -> None:
        account = actor.body
        if not isinstance(account, Account) or not actor._alive:
            change(actor, scale, offset, source, *rest)
            return
        pool = account.pools[name]
        old, booked = base(actor), pool.net
        change(actor, scale, offset, source, *rest)
        # Triggers may have written it again in the meantime, and those writes are booked already.
        new = base(actor) - (pool.net - booked)
        wanted = old * scale + offset
        if abs(new - wanted) > _ROUNDING:
            low, high = attribute.bounds(actor)
            if high is not None and wanted > new >= high - _ROUNDING:
                pool.wasted += wanted - new
            elif low is not None and wanted < new <= low + _ROUNDING:
                pool.overdrawn += new - wanted
        if abs(new - old) > _ROUNDING:
            pool.book(new - old)
            dealer = source.body if source is not None else None
            if effects is not None and isinstance(dealer, Account):
                dealer.credit(account, new - old, *_cause(effects, account.lineage))

    return metered
