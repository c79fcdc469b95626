"""Spawning a fighter in two steps, so that a whole cast can exist before any of it starts."""

from __future__ import annotations

from collections.abc import Mapping

from attrs import evolve

from gas.api import AbilitySystemComponent
from gas.engine.abilities.grants import stand_by
from gas.engine.actors import lifecycle
from gas.engine.core.kernel import Kernel
from gas.sim.plan import Role


def create(
    kernel: Kernel, role: Role, raised: Mapping[str, float], body: object
) -> AbilitySystemComponent:
    """An actor with its attributes, those in `raised` by that much, and nothing running."""
    kind = kernel.rules.actors[role.actor]
    bare = evolve(kind, standing=(), start=None)

    def spawn(given: dict[str, float]) -> AbilitySystemComponent:
        return lifecycle.spawn(kernel, AbilitySystemComponent(), bare, given, body)

    given = {name: float(value) for name, value in role.attributes.items()}
    for name, amount in raised.items():
        given[name] = amount + kernel.probe(lambda each: spawn(given).base(each), name)
    actor = kernel.operate(spawn, given)
    actor._kind = kind
    return actor


def start(actor: AbilitySystemComponent) -> None:
    """Start its passives and its starting effects."""
    for rule in actor._kind.standing:
        stand_by(actor, rule)
    if actor._kind.start:
        actor._kind.start(actor)
