"""What can stand in the way of an ability. Its compiled `obstacles` function asks these."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING, Final

from gas.engine.abilities.levels import suppressed_lender
from gas.engine.abilities.rules import AbilityRule
from gas.engine.actors.actor import Actor
from gas.engine.core.active_rule import ActiveRule
from gas.engine.core.helpers import helper
from gas.engine.core.instance import ACTIVE, BLOCKERS, hooked
from gas.engine.core.journal import EMPTY
from gas.engine.core.results import Reason
from gas.engine.core.rules import Picker
from gas.errors import GasError

if TYPE_CHECKING:
    from gas.engine.abilities.activation import Run

_ROUNDING: Final = 1e-9  # Thirty payments of 0.1 must not leave an actor a hair short of the last.

_NEEDS: Final = "needs {needed:g} {attribute}, has {have:g}".format_map


def passive_key(rule: AbilityRule) -> str:
    """The hook key of a passive's run. An actor may have many passives, all running."""
    return f"*runs {rule.name}"


def runs_of(owner: Actor, rule: AbilityRule) -> list[Run]:
    if rule.allowed:
        return list(hooked(owner, passive_key(rule)))
    return [run for run in owner._runs if run.rule is rule]


@helper
def blocker(owner: Actor, rule: AbilityRule) -> ActiveRule | None:
    """The oldest effect or run whose `blocks` picks the ability."""
    kernel, holders = owner._kernel, owner._hooks.get(BLOCKERS, EMPTY)
    holder: ActiveRule
    for holder in holders if len(holders) < 2 else hooked(owner, BLOCKERS):
        if holder.state == ACTIVE:
            picker = holder.rule.blocks
            if not isinstance(picker, Picker):  # A formula may start to watch something.
                picker = holder.blocks() if kernel.busy else kernel.probe(holder.blocks)
            if picker.picks(rule):
                return holder
    return None


@helper
def is_occupied(owner: Actor, rule: AbilityRule) -> bool:
    """Whether an ability that runs only once at a time is running."""
    if rule.allowed:
        return bool(owner._hooks.get(passive_key(rule)))
    for run in owner._runs:
        if run.rule is rule:
            return rule.instancing == "single"
    return False


@helper
@lru_cache
def blocked_by(holder: str) -> Reason:
    return Reason("blocked", f"{holder} blocks it", {"by": holder})


@helper
def not_granted(run: Run) -> Reason:
    owner, rule = run.owner, run.rule
    if lender := suppressed_lender(owner, rule):
        return Reason.suppressed(rule.name, lender.rule.name)
    return Reason("not_granted", lambda _: f"{owner} does not have {rule}", {"ability": rule.name})


@helper
def shortfall(run: Run, name: str, amount: float) -> Reason | None:
    """Why a run cannot pay this much of an attribute."""
    owner = run.owner
    attribute = owner._kind.layout.attributes.get(name)
    if attribute is None:
        raise GasError(f"{run.rule.name} costs {name}, but {owner} has no such attribute")
    base, current, floor = attribute.base(owner), owner._values[name], attribute.bounds(owner)[0]
    spare = (base if base < current else current) - (floor if floor and floor > 0 else 0.0)
    if amount > 0 and amount > spare + _ROUNDING:
        return _too_dear(name, amount, spare + 0.0)
    return None


@lru_cache(1024)  # AI asks on each frame, and what an actor has changes far less often.
def _too_dear(name: str, amount: float, spare: float) -> Reason:
    return Reason("cost", _NEEDS, {"attribute": name, "needed": amount, "have": spare})
