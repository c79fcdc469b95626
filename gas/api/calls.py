"""Operations that exist only because a game asks for them. Their arguments are already checked."""

from __future__ import annotations

from gas.engine.abilities import activation
from gas.engine.abilities.activation import Run
from gas.engine.abilities.cooldowns import charges_of, cooling
from gas.engine.abilities.handles import CooldownStatus
from gas.engine.abilities.rules import AbilityRule
from gas.engine.actors.actor import Actor
from gas.engine.attributes.rules import AttributeRule
from gas.errors import GasError


def set_base(actor: Actor, attribute: AttributeRule, value: float) -> None:
    if not attribute.writable:
        raise GasError(f"{attribute.name} is derived or meta, so it has no base to set")
    attribute.change(actor, 0.0, value, actor, actor._kernel.rules.no_tags)


def cancel(runs: list[Run]) -> int:
    for run in runs:
        run.end("cancelled")
    return len(runs)


def release(runs: list[Run]) -> None:
    for run in runs:
        activation.release(run)


def give_targets(runs: list[Run], targets: tuple[Actor, ...]) -> bool:
    return any(activation.give_targets(run, targets) for run in runs)


def cooldown_status(actor: Actor, rule: AbilityRule) -> CooldownStatus:
    # There is no activation to take params or a target from, so stand-ins spare their formulas.
    unused = rule.signature.required + (() if rule.counts_charges else rule.signature.optional)
    run = activation.draft(actor, rule, actor, dict.fromkeys(unused, 1.0))
    statuses = [CooldownStatus(True, 0.0, 0.0, 1, 1)] if not rule.cooldowns else []
    for each in rule.cooldowns:
        most, ready = charges_of(each, run), cooling(each, run) is None
        if running := actor._cooldowns.get(each.key):
            charges = max(most - running.spent, 0)
            statuses.append(
                CooldownStatus(ready, running.remaining(), running.duration(), charges, most)
            )
        else:
            statuses.append(CooldownStatus(ready, 0.0, 0.0, most, most))
    return max(statuses, key=lambda each: (not each.ready, each.remaining, each.max_charges))
