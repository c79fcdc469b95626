"""Spawning a fighter in two steps, so that a whole cast can exist before any of it starts."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial

from attrs import asdict

from gas.api import AbilitySystemComponent
from gas.engine.actors import lifecycle
from gas.engine.attributes.rules import Initials
from gas.engine.tooling import Kernel
from gas.errors import GasError
from gas.sim.roles import Role


def create(
    kernel: Kernel, role: Role, raised: Mapping[str, float]
) -> tuple[AbilitySystemComponent, Callable[[], None]]:
    """An actor with nothing running, and the operation that starts it.

    The attributes in `raised` start higher by that much.
    """

    def enter(given: dict[str, float]) -> tuple[AbilitySystemComponent, Initials]:
        kind = kernel.rules.actors[role.actor]
        actor = lifecycle.blank(kernel, AbilitySystemComponent(), kind, kernel.spawned + 1)
        return actor, lifecycle.enter(actor, given)

    given = {name: float(value) for name, value in role.written.attributes.items()}
    for name, amount in raised.items():
        given[name] = amount + kernel.probe(lambda each: enter(given)[0].base(each), name)
    actor, initials = kernel.operate(enter, given)
    return actor, partial(_start, actor, initials, role)


def _start(actor: AbilitySystemComponent, initials: Initials, role: Role) -> None:
    def equip(_: object) -> None:
        for slot, entries in role.written.equipped.items():
            plain: list[str | Mapping[str, object]]
            plain = [each if isinstance(each, str) else asdict(each) for each in entries]
            if not (result := actor.equip(slot, plain)):
                raise GasError(f"{role.name} cannot equip {slot}: {result}")

    lifecycle.start(actor, initials, then=equip if role.written.equipped else None)
    actor.stop_following()  # Its `Player` follows the list in its place.
