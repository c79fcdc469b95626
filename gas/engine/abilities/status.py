"""Asking what an ability would use, and how its cooldown stands, without starting it."""

from __future__ import annotations

from collections.abc import Mapping

from gas._classes import frozen
from gas.engine.abilities.activation import Run, draft
from gas.engine.abilities.cooldowns import charges_of, cooling
from gas.engine.abilities.handles import CooldownStatus
from gas.engine.abilities.levels import base_level, suppressed_lender
from gas.engine.abilities.rules import AbilityRule
from gas.engine.actors.actor import Actor
from gas.engine.core.fields import Value, Values
from gas.engine.core.journal import EMPTY
from gas.engine.effects.references import values_for_game


@frozen
class AbilityStatus:
    """What activating an ability now would use, with every modifier applied.

    A var that rests on a param which was not given, or on the event that would activate the
    ability, is left out. A `cost` that does is empty, and such a `cooldown` is None.
    """

    name: str
    level: float
    base_level: float  # as learned, without gear; 0 if it has not been learned
    cost: Mapping[str, float]
    cooldown: float | None  # the longest, in seconds
    vars: Mapping[str, Value]
    granted: bool
    suppressed: bool  # whether only an inhibited effect grants it


def _unknown(rule: AbilityRule, given: Values) -> set[str]:
    """The values that only a real activation would have, and the numbers that rest on them."""
    unknown = {"event", *rule.signature.required} - given.keys()
    for name, inputs in rule.inputs.items():
        if name not in given and not unknown.isdisjoint(inputs):
            unknown.add(name)
    return unknown


def preview_run(
    actor: Actor,
    rule: AbilityRule,
    target: Actor | None = None,
    given: Values = EMPTY,
    level: float | None = None,
) -> Run:
    """A draft for which params may be missing. Only its `known_vars` mean anything."""
    stand_ins = dict.fromkeys(_unknown(rule, given), 1.0)
    return draft(actor, rule, target or actor, stand_ins | given, None, level)


def known_vars(run: Run, given: Values) -> Values:
    unknown = _unknown(run.rule, given)
    return {name: value for name, value in run.vars.items() if name not in unknown}


def ability_status(actor: Actor, rule: AbilityRule, target: Actor, given: Values) -> AbilityStatus:
    run, unknown = preview_run(actor, rule, target, given), _unknown(rule, given)
    known = rule.costs and unknown.isdisjoint(f"*cost.{name}" for name in rule.costs)
    times = [] if "*cooldown" in unknown else [0.0, *(each.time(run) for each in rule.cooldowns)]
    return AbilityStatus(
        name=rule.name,
        level=run.level,
        base_level=base_level(actor, rule),
        cost=rule.amounts(run) if known else {},
        cooldown=max(times, default=None),
        vars=values_for_game(known_vars(run, given)),
        granted=rule.name in actor._abilities,
        suppressed=suppressed_lender(actor, rule) is not None,
    )


def cooldown_draft(actor: Actor, rule: AbilityRule) -> Run:
    """A draft in which only the vars that the cooldowns read are worked out."""
    if not rule.prepare:
        return draft(actor, rule, actor, EMPTY)
    needed = {*rule.inputs.get("*cooldown", ()), *rule.inputs.get("*charges", ())}
    spared = [name for name in rule.signature.optional if name not in needed]
    return preview_run(actor, rule, None, dict.fromkeys(spared, 1.0))


def cooldown_status(actor: Actor, rule: AbilityRule) -> CooldownStatus:
    run, statuses = cooldown_draft(actor, rule), []
    for each in rule.cooldowns:
        most, ready = charges_of(each, run), cooling(each, run) is None
        if running := actor._cooldowns.get(each.key):
            charges = max(most - running.spent, 0)
            statuses.append(
                CooldownStatus(ready, running.remaining(), running.duration(), charges, most)
            )
        else:
            statuses.append(CooldownStatus(ready, 0.0, 0.0, most, most))
    if len(statuses) < 2:
        return statuses[0] if statuses else CooldownStatus(True, 0.0, 0.0, 1, 1)
    return max(statuses, key=lambda each: (not each.ready, each.remaining, each.max_charges))
