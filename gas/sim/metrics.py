"""The names of what is measured."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from gas.engine.core.results import REFUSAL_KINDS
from gas.engine.tooling import rules_of
from gas.errors import GasError, unknown
from gas.sim.fight_stats import NO_CAUSE, Key

if TYPE_CHECKING:
    from gas.sim.plan import Plan

OF_A_FIGHT = ("draw", "timeout", "duration", "time_to_kill")
OF_A_FIGHTER = (
    *("survived", "time_to_kill", "health", "damage", "dps", "healing", "hps"),
    *("absorbed", "taken", "overkill", "overheal"),
)
CREDITED = ("damage", "healing", "absorbed")  # each is broken down by ability and by effect
RATES = ("win", "draw", "timeout", "survived")  # 0 or 1 in each run
RESERVED = (*RATES, *OF_A_FIGHT, "run", "seed", "outcome", "winner", "variant", "error")
PRESS_FAILURES = ("expired", "rejected", "flushed", "overflowed")


def metric_name(key: Key) -> str:
    return ".".join(key)


def is_optional(key: Key) -> bool:
    """Whether a run without it is left out. Any other metric is 0 in such a run."""
    return key[0] == "time_to_kill"


def headlines(plan: Plan) -> list[Key]:
    """The metrics that every report of this simulation has."""
    return [
        *(("win", team) for team in plan.teams),
        *((name,) for name in (*OF_A_FIGHT, *plan.measures)),
        *((kind, role.name) for role in plan.cast for kind in OF_A_FIGHTER),
    ]


def _details(plan: Plan, fighter: str) -> Iterator[Key]:
    """Every breakdown that a fighter could have."""
    rules = rules_of(plan.content)
    for kind in CREDITED:
        yield from ((kind, fighter, "ability", name) for name in (*rules.abilities, NO_CAUSE))
        yield from ((kind, fighter, "effect", name) for name in (*rules.effects, NO_CAUSE))
    yield from (("uptime", fighter, "effect", name) for name in rules.effects)
    yield from (("uptime", fighter, "tag", str(tag)) for tag in rules.tags)
    for kind in ("uses", "interrupted"):
        yield from ((kind, fighter, name) for name in rules.abilities)
    attributes = {name for each in rules.actors.values() for name in each.layout.attributes}
    for kind in ("spent", "gained", "wasted"):
        yield from ((kind, fighter, name) for name in sorted(attributes))
    for name in (*rules.abilities, *rules.effects):
        yield from (("refused", fighter, name, reason) for reason in REFUSAL_KINDS)
    for name in rules.commands:
        yield from (("refused", fighter, name, reason) for reason in PRESS_FAILURES)


def find_metric(plan: Plan, name: str | None) -> Key:
    """The metric with this name. With none: the simulation's own, or else its first team's wins."""
    name = plan.written.metric if name is None else name
    if name is None:
        return "win", plan.teams[0]
    known = {metric_name(key): key for key in headlines(plan)}
    if isinstance(name, str) and name not in known:
        for role in plan.cast:
            if name.partition(".")[2].startswith(f"{role.name}."):
                known |= {metric_name(key): key for key in _details(plan, role.name)}
    if not isinstance(name, str) or name not in known:
        example = next((each for each in known if each.startswith(f"{name}.")), next(iter(known)))
        raise GasError(unknown("metric", name, known, f"an example is {example!r}"))
    return known[name]
