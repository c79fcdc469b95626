"""Abilities, as the compiler leaves them."""

from __future__ import annotations

from typing import Any

from attrs import Factory, define, field

from gas.engine.abilities.client_params import ClientParam
from gas.engine.core.rules import Code, LastingRule
from gas.engine.events.rules import EventRule


@define(eq=False, repr=False)
class CooldownRule:
    ability: str
    index: int
    key: str  # in the actor's table of cooldowns
    tag: str | None
    grants: tuple[str, ...]
    clock: str | None
    time: Code  # (run)
    charges: Code  # (run)
    recovery: Code | None  # (cooldown)


@define(eq=False, repr=False)
class WaitRule:
    """One place in an ability's tasks where a branch can be paused."""

    place: str
    position: int = 0
    resume: Code = field(init=False)  # (this, branch) -> the next block, or None
    name: str | None = None
    clock: str | None = None
    keys: tuple[str, ...] = ()
    worldwide: bool = False
    where: Code | None = None  # (this, branch, event)
    until: Code | None = None  # (this, branch, wait)
    release: bool = False
    target: bool = False
    race: bool = False
    task: Any = None  # a game's own task
    montage: Any = None  # the one that is played here


@define(eq=False, repr=False)
class AbilityRule(LastingRule):
    position = 0  # when it hears the events of `activated_by`
    prepare: Code | None = None  # (this, given) -> vars
    unmet: Code | None = None  # (this) -> reasons
    rolls: bool = False  # whether checking it draws random numbers
    notes_waits: bool = True  # whether any formula reads `woke` or `waited`
    counts_charges: bool = False  # whether a formula says how many charges it has
    chancy: bool = False  # whether its `if` does
    timed: bool = False  # whether its `if` can change with no event
    costs: tuple[str, ...] = ()
    amounts: Code = field(init=False)  # (this) -> one for each cost
    cooldowns: tuple[CooldownRule, ...] = ()
    pays_at_start: bool = True
    cools_at_start: bool = True
    instancing: str = "single"
    cancellable: bool = True
    interrupted: Code | None = None  # (this)
    allowed: Code | None = None  # (standby), for a passive
    activated_by: tuple[str, ...] = ()  # hook keys
    body: Code | None = None  # (this), or (this, branch) if it has waits
    waits: dict[str, WaitRule] = Factory(dict)
    started: EventRule | None = None
    committed: EventRule | None = None
    from_client: dict[str, ClientParam] = Factory(dict)
