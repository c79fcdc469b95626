"""Abilities, as the compiler leaves them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, Protocol

from attrs import Factory, define, field

from gas.engine.abilities.client_params import ClientParam
from gas.engine.core.fields import Values
from gas.engine.core.journal import EMPTY
from gas.engine.core.results import Reason
from gas.engine.core.rules import Code, LastingRule
from gas.engine.events.rules import EventRule

if TYPE_CHECKING:
    from gas.definitions import AbilityTask
    from gas.engine.abilities.activation import Run
    from gas.engine.abilities.branches import Branch, Wait
    from gas.engine.abilities.cooldowns import Cooldown
    from gas.engine.abilities.grants import Standby
    from gas.engine.actions.rules import MontageRule
    from gas.engine.listeners.records import GameplayEvent

Costs = dict[str, float]
"""Amounts by attribute. It may be shared, so it is never written."""


class Block(Protocol):
    """An ability's tasks from one wait to the next. Gives the block to go on with, if any."""

    def __call__(self, run: Run, branch: Branch, /) -> Block | None:
        ...


@define(eq=False, repr=False)
class CooldownRule:
    ability: str
    index: int
    key: str  # in the actor's table of cooldowns
    tag: str | None
    grants: tuple[str, ...]
    clock: str | None
    time: Callable[[Run], float]
    charges: Callable[[Run], float] | None  # unless they are fixed
    fixed_charges: int
    live_charges: Callable[[Cooldown], float] | None  # `charges`, if it needs no run
    parallel: int
    recovery: Callable[[Cooldown], float] | None


@define(eq=False, repr=False)
class WaitRule:
    """One place in an ability's tasks where a branch can be paused."""

    place: str
    position: int = 0
    resume: Block = field(init=False)
    name: str | None = None
    name_key: str | None = None  # the branch's local that holds the name, if a formula gives it
    clock: str | None = None
    keys: tuple[str, ...] = ()
    worldwide: bool = False
    where: Callable[[Run, Branch, GameplayEvent], bool] | None = None
    until: Callable[[Run, Branch, Wait], bool] | None = None
    release: bool = False
    target: bool = False
    race: bool = False
    task: AbilityTask | None = None  # a game's own task
    montage: MontageRule | None = None  # the one that is played here


@define(eq=False, repr=False)
class AbilityRule(LastingRule):
    position = 0  # when it hears the events of `activated_by`
    prepare: Callable[[Run, Values], Values] | None = None  # vars, from the caller's values
    # The names that each var reads, directly or not. So too `*cost.Mana`, `*cooldown`, `*charges`.
    inputs: dict[str, frozenset[str]] = Factory(dict)
    obstacles: Callable[[Run, Costs], list[Reason]] = field(init=False)  # why a draft cannot start
    has_requirements: bool = False
    rolls: bool = False  # whether checking it draws random numbers
    calls_out: bool = False  # whether checking it may draw, or ask the host
    notes_waits: bool = True  # whether any formula reads `woke` or `waited`
    counts_charges: bool = False  # whether the number of its charges can change
    modifiable: bool = False  # whether a modifier can change any of its numbers
    check_reads_run: bool = False  # whether checking it reads its level, vars or event
    asks_of_target: bool = False  # whether more than the `target_` keys may read the target
    chancy: bool = False  # whether its `if` draws random numbers
    timed: bool = False  # whether its `if` can change with no event
    polled: bool = False  # whether its requirements read the time or a bystander
    costs: tuple[str, ...] = ()
    amounts: Callable[[Run], Costs] = field(init=False)
    fixed_amounts: Costs | None = EMPTY  # None if they must be worked out
    cooldowns: tuple[CooldownRule, ...] = ()
    pays_at_start: bool = True
    cools_at_start: bool = True
    instancing: Literal["single", "retrigger", "parallel"] = "single"
    cancellable: bool = True
    interrupted: Callable[[Run], bool] | None = None
    interrupting_tags: tuple[tuple[str, str], ...] = ()  # with their hook keys, if it lists tags
    allowed: Callable[[Standby], bool] | None = None  # for a passive
    activated_by: tuple[str, ...] = ()  # hook keys
    body: Code | None = None  # a `Block` if it has waits, or else a function of the run alone
    waits: dict[str, WaitRule] = Factory(dict)
    has_montage_hooks: bool = False
    started: EventRule | None = None
    committed: EventRule | None = None
    from_client: dict[str, ClientParam] = Factory(dict)
