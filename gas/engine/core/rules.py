"""Definitions as the runtime uses them: names resolved, formulas and tasks compiled.

The compiler fills these in. After loading, only their caches change.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Final, Protocol, TypeVar

from attrs import Factory, define, field

from gas.errors import GasError, unknown
from gas.tags import GameplayTagContainer, TagQuery

if TYPE_CHECKING:
    from gas.definitions import Pack
    from gas.engine.actors.actor import Actor
    from gas.engine.attributes.stat_table import Stat
    from gas.engine.core.active_rule import ActiveRule
    from gas.engine.core.instance import Instance
    from gas.engine.events.rules import EventRule, TriggerRule

Code = Callable[..., Any]
"""A generated function. Each field that holds one gives its arguments in a comment."""

T = TypeVar("T")

Formula = Callable[["ActiveRule"], T]
"""A compiled formula of a running effect or ability."""

ON_TARGET, ON_SOURCE, ON_WORLD = range(3)


class OnEnd(Protocol):
    def __call__(self, this: ActiveRule, reason: str, by: Actor | None = None, /) -> None:
        ...


class Magnitudes(Protocol):
    def __call__(self, this: ActiveRule, watcher: Instance, /) -> Sequence[float]:
        """One for each cue. `watcher` is woken when they may have moved."""


_KINDS: Final = {
    "abilities": "an ability",
    "effects": "an effect",
    "actors": "an actor",
    "attribute_sets": "an attribute set",
    "priority_lists": "a priority list",
    "movesets": "a moveset",
    "montages": "a montage",
}


def other_kind(pack: Pack, name: object) -> str:
    """Advice for a name that is not of the kind that was wanted, if it is of another."""
    for section, kind in _KINDS.items():
        if isinstance(name, str) and name in getattr(pack, section):
            return f"that is {kind}"
    return ""


class Names(dict[str, T]):
    """A table whose missing key is a user's mistake."""

    def __init__(self, kind: str, advice: str = "") -> None:
        super().__init__()
        self.kind = kind
        self.advice = advice
        self.pack: Pack | None = None  # if its names are those of definitions

    def __missing__(self, name: object) -> T:
        advice = self.pack and other_kind(self.pack, name)
        raise GasError(unknown(self.kind, name, self, advice or self.advice))

    def named(self, name: object) -> T:
        """As `[name]`, for a name from outside, which may be any object at all."""
        return self[name] if isinstance(name, str) else self.__missing__(name)


@define(eq=False, repr=False)
class Signature:
    """The values that a caller must or may give."""

    owner: str
    required: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()
    types: dict[str, str] = Factory(dict)  # for those whose use in formulas shows it


@define(eq=False, repr=False)
class Picker:
    """Picks effects or abilities by name or by the tags that describe them."""

    names: frozenset[str]
    query: TagQuery | None
    both: bool = False  # whether name and tags must both match
    memo: dict[LastingRule, bool] = Factory(dict)

    def picks(self, candidate: LastingRule) -> bool:
        answer = self.memo.get(candidate)
        if answer is None:
            named = candidate.name in self.names
            tagged = self.query is not None and self.query.test(candidate.described.has)
            answer = self.memo[candidate] = (named and tagged) if self.both else (named or tagged)
        return answer

    def only(self, name: str) -> Picker:
        return Picker(self.names & {name}, self.query, self.both)


@define(eq=False, repr=False)
class LastingRule:
    """What effects, abilities and windows share: things that hold while they are active."""

    name: str
    signature: Signature
    tags: GameplayTagContainer
    described: GameplayTagContainer  # what a query sees
    grants: tuple[str, ...] = ()  # with each tag's parents
    clock: str | None = None
    blocks: Picker | Formula[Picker] | None = None
    cancels: Picker | Formula[Picker] | None = None
    live_blocks: bool = False  # whether a formula gives `blocks`
    triggers: tuple[TriggerRule, ...] = ()
    listening: tuple[tuple[bool, str, tuple[TriggerRule, ...]], ...] = ()  # by (worldwide, key)
    cues: tuple[str, ...] = ()
    magnitudes: Magnitudes = field(init=False)
    live_cues: bool = False  # whether a magnitude can move
    hooks_up: bool = False  # whether an instance's `hook_up` has anything to do
    affects_others: bool = False  # whether it has `suppresses` or `effect_rates`
    on_end: OnEnd | None = None
    ended: EventRule | None = None
    level_stat: Stat | None = None  # if some modifier can change its level
    reads_vars: bool = False  # whether it has live formulas that an assignment could change

    def __repr__(self) -> str:
        return self.name
