"""What stands in the way of an ability."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from gas.engine.abilities.cooldowns import cooling
from gas.engine.abilities.levels import suppressed_lender
from gas.engine.abilities.rules import AbilityRule, Costs
from gas.engine.actors.actor import Actor
from gas.engine.core.instance import ACTIVE, BLOCKERS, hooked
from gas.engine.core.results import DESPAWNED, Fields, Reason
from gas.errors import GasError

if TYPE_CHECKING:
    from gas.engine.abilities.activation import Run

_ROUNDING: Final = 1e-9  # Thirty payments of 0.1 must not leave an actor a hair short of the last.

_NEEDS: Final = "needs {needed:g} {attribute}, has {have:g}".format_map
_BLOCKED: Final = "{by} blocks it".format_map
_RUNNING: Final = "{ability} is already running".format_map


def runs_of(owner: Actor, rule: AbilityRule) -> list[Run]:
    return [run for run in owner._runs if run.rule is rule]


def obstacles(run: Run, amounts: Costs) -> list[Reason]:
    """Every reason why a drafted run cannot start."""
    rule, owner = run.rule, run.owner
    if not owner._alive:
        return [DESPAWNED]
    reasons = unpaid(run, amounts, True) if amounts or rule.cooldowns else []
    if rule.name not in owner._abilities:
        reasons.append(_missing(owner, rule))
    if rule.unmet:
        reasons += rule.unmet(run)
    if BLOCKERS in owner._hooks:
        for holder in hooked(owner, BLOCKERS):
            if holder.state == ACTIVE and holder.blocks().picks(rule):
                reasons.append(Reason("blocked", _BLOCKED, {"by": holder.rule.name}))
                break
    if rule.instancing == "single":
        for other in owner._runs:
            if other.rule is rule:
                reasons.append(Reason("running", _RUNNING, {"ability": rule.name}))
                break
    return reasons


def _missing(owner: Actor, rule: AbilityRule) -> Reason:
    if lender := suppressed_lender(owner, rule):
        return Reason.suppressed(rule.name, lender.rule.name)
    return Reason("not_granted", lambda _: f"{owner} does not have {rule}", {"ability": rule.name})


def unpaid(run: Run, amounts: Costs, cooldowns: bool) -> list[Reason]:
    """Why a run cannot pay these amounts, or with `cooldowns` spend its charges."""
    rule, owner = run.rule, run.owner
    reasons = []
    if cooldowns:
        for cooldown in rule.cooldowns:
            if reason := cooling(cooldown, run):
                reasons.append(reason)
    for name, amount in amounts.items():
        attribute = owner._kind.layout.attributes.get(name)
        if attribute is None:
            raise GasError(f"{rule.name} costs {name}, but {owner} has no such attribute")
        floor = max(attribute.bounds(owner)[0] or 0.0, 0.0)
        spare = min(attribute.base(owner), owner._values[name]) - floor
        if amount > 0 and amount > spare + _ROUNDING:
            fields: Fields = {"attribute": name, "needed": amount, "have": spare}
            reasons.append(Reason("cost", _NEEDS, fields))
    return reasons
