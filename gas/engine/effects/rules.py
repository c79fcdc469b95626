"""Effects, as the compiler leaves them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

from attrs import define, field

from gas.engine.abilities.rules import AbilityRule
from gas.engine.actors.actor import Actor
from gas.engine.attributes.stat_table import Stat
from gas.engine.core.fields import Value, Values
from gas.engine.core.results import Refusal
from gas.engine.core.rules import Formula, LastingRule
from gas.engine.events.rules import EventRule

if TYPE_CHECKING:
    from gas.engine.core.active_rule import ActiveRule
    from gas.engine.core.instance import Instance
    from gas.engine.effects.active_effect import ActiveEffect, Slot
    from gas.engine.effects.handles import EffectHandle
    from gas.engine.effects.periodic import PeriodicEffect

OnRevoke = Literal["cancel", "finish", "keep"]
Application = tuple[Actor, float, Values]  # a source, a level, and the params and vars


class Apply(Protocol):
    def __call__(
        self,
        owner: Actor,
        source: Actor,
        level: float,
        given: Values,
        stacks: int,
        slot: Slot | None = None,
        lasts: float | None = None,
        /,
    ) -> ActiveEffect | EffectHandle | Refusal:
        """Apply the effect, perhaps in a slot, or for `lasts` seconds in place of its duration."""


class Start(Protocol):
    def __call__(
        self,
        owner: Actor,
        source: Actor,
        level: float,
        values: Values,
        duration: int | None,
        stacks: int,
        slot: Slot | None,
        /,
    ) -> ActiveEffect:
        """Put a new instance on `owner`, for `duration` flicks."""


# Formulas about a further application, from the standing instance and that `Application`.
Accepts = Callable[["ActiveEffect", Actor, float, Values], bool]
Merge = Callable[["ActiveEffect", Actor, float, Values], Application]


class Picks(Protocol):
    def __call__(
        self, this: ActiveEffect, rule: EffectRule, source: Actor, watcher: Instance, /
    ) -> bool:
        """Whether an effect's `immune_to` or `suppresses` matches `rule` from `source`."""


@define(eq=False, repr=False)
class StackRule:
    by: tuple[str, ...]  # `source`, `level`, params and vars that an application must share
    limit: Callable[[Actor, Actor, float, Values], float]  # of the owner, source, level and vars
    fixed_limit: int  # what `limit` gives, if that never changes
    accepts: Accepts | None
    merge: Merge | None  # gives the `Application` that the instance keeps
    refresh: Callable[[ActiveEffect, float, float], float] | None  # of duration and remaining
    reset_period: bool
    tick: bool
    expire: Literal["all", "one", "each"]
    overflow: Literal["refresh", "refuse", "clear"]
    on_overflow: Callable[[ActiveEffect, Actor], None] | None  # with the application's source


@define(eq=False, repr=False)
class AuraRule:
    effect: EffectRule
    offer: Callable[[ActiveEffect, Actor], Application | None]  # None if a target fails `if`
    level_stat: Stat | None  # None if the level is inherited, and so was modified already
    candidates: Formula[tuple[Value, ...]] | None = None  # None if the game says who is inside
    host: str | None = None  # the host function that `to` asks
    arguments: Formula[tuple[Value, ...]] | None = None  # of that function, as a live formula
    fallback: Formula[tuple[Value, ...]] | None = None  # its `default`, as a live formula


class Loan(NamedTuple):
    """An ability that an effect grants."""

    ability: AbilityRule
    level: float | Callable[[float], float] | None  # fixed, from the effect's level, or the same
    on_revoke: OnRevoke


def _unsure(this: ActiveRule) -> bool:
    return False


@define(eq=False, repr=False)
class EffectRule(LastingRule):
    instant: bool = True
    plain: bool = False  # nothing but modifiers, and perhaps a duration and stacks
    refusable: bool = True  # whether anything but an immunity can refuse it
    apply: Apply = field(init=False)
    start: Start = field(init=False)  # An instant effect has none of these three.
    hold: Callable[[ActiveEffect, bool], None] = field(init=False)
    end: Callable[[ActiveEffect, str, Actor | None], None] = field(init=False)  # reason, and by
    fix: Callable[[Actor, float, Values], Values] | None = None  # the vars that a spec fixes
    prepare: Callable[[Actor, Actor, float, Values, int], Values] | None = None  # all its vars
    rolled: tuple[str, ...] = ()  # the vars that draw random numbers
    constant_vars: tuple[str, ...] = ()  # those that read no actor, dice, time or host function
    handle: EffectHandle | None = None  # what every success of an instant effect returns
    duration: Formula[float] | None = None
    source_clock: str | None = None  # the hand clock of its source that it runs on
    rate: Formula[float] | None = None
    period: Formula[int] | None = None  # in flicks
    fixed_period: int = 0  # what `period` gives, if that never changes
    tick: Callable[[ActiveEffect, float], None] = field(init=False)  # with the share of a period
    tick_on_apply: bool = False
    partial_tick: bool = False
    period_on_resume: Literal["keep", "restart", "tick"] = "keep"
    periodic: type[PeriodicEffect] | None = None  # the class of its instances, if it ticks
    place: Formula[None] | None = None  # puts its modifiers in their channels
    feeds: tuple[str, ...] = ()  # what its live modifiers help to work out
    channels: tuple[tuple[str, bool], ...] = ()  # (key, whether last for its attribute)
    ranks_overrides: bool = False
    live: bool = False  # whether anything must be worked out again when the world changes
    clock_rate: Formula[float] | None = None
    active_while: Formula[bool] | None = None
    ends_when: Formula[bool] | None = None
    is_steady: Formula[bool] = _unsure  # true only if waking it now would change nothing
    strength: Formula[float] | None = None
    rank_key: str = ""
    rank_count: int = 1
    immune_to: Picks | None = None
    suppresses: Picks | None = None
    suppressible: bool = False  # whether some effect's `suppresses` may match it
    # The factor that its `effect_rates` put on an effect of this rule and source, for a watcher.
    effect_rate: Callable[[ActiveEffect, EffectRule, Actor, Instance], float] | None = None
    rate_affected: bool = False  # whether some effect's `effect_rates` may match it
    abilities: tuple[Loan, ...] = ()
    stacking: StackRule | None = None
    aura: AuraRule | None = None
    from_aura: bool = False  # whether some aura applies it
    on_apply: Formula[None] | None = None
    applied: EventRule | None = None
    refused: EventRule | None = None
    stacked: EventRule | None = None

    def loans(self, level: float) -> list[tuple[AbilityRule, float, OnRevoke]]:
        """The abilities that an instance of this level grants, each with its level."""
        return [
            (ability, own(level) if callable(own) else level if own is None else own, on_revoke)
            for ability, own, on_revoke in self.abilities
        ]
