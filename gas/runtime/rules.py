"""Definitions as the runtime uses them: names resolved, formulas and tasks compiled.

The compiler fills these in. After loading they do not change, but for memo tables.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from attrs import Factory, define, field

from gas.definitions import Pack
from gas.errors import GasError, unknown
from gas.tags import GameplayTagContainer, TagQuery, TagRegistry

Code = Callable[..., Any]
"""A generated function. Each field that holds one gives its arguments in a comment."""

T = TypeVar("T")

ON_TARGET, ON_SOURCE, ON_WORLD = range(3)


class Names(dict[str, T]):
    """A table whose missing key is a user's mistake."""

    def __init__(self, kind: str, advice: str = "") -> None:
        super().__init__()
        self.kind = kind
        self.advice = advice

    def __missing__(self, name: object) -> T:
        raise GasError(unknown(self.kind, name, self, self.advice))

    def named(self, name: Any) -> T:
        """As `[name]`, for a name from outside, which may be any object at all."""
        try:
            return self[name]
        except TypeError:
            return self.__missing__(name)


@define(eq=False, repr=False)
class Signature:
    """The values that a caller must or may give."""

    owner: str
    required: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()
    types: dict[str, str] = Factory(dict)  # for those whose use in formulas shows it


@define(eq=False, repr=False)
class EventRule:
    tag: str
    signature: Signature
    tags: GameplayTagContainer
    heard_as: tuple[str, ...]  # the names by which a trigger can ask for it
    fill: Code | None = None  # (sim, target, source, given) -> fields
    do: Code | None = None  # (sim, event)
    before: tuple[tuple[str, int], ...] = ()  # (hook key, whose hooks), if some content listens
    after: tuple[tuple[str, int], ...] = ()
    merged: dict[frozenset[str], GameplayTagContainer] = Factory(dict)


@define(eq=False, repr=False)
class TriggerRule:
    position: int  # in its definition
    keys: tuple[str, ...]
    worldwide: bool
    test: Code | None  # (this, event)
    order: Code | None  # (this, event)
    do: Code  # (this, event)


@define(eq=False, repr=False)
class Picker:
    """Picks effects or abilities by name or by the tags that describe them."""

    names: frozenset[str]
    query: TagQuery | None
    both: bool = False  # whether name and tags must both match
    memo: dict[HolderRule, bool] = Factory(dict)

    def picks(self, candidate: HolderRule) -> bool:
        answer = self.memo.get(candidate)
        if answer is None:
            named = candidate.name in self.names
            tagged = self.query is not None and self.query.test(candidate.described.has)
            answer = self.memo[candidate] = (named and tagged) if self.both else (named or tagged)
        return answer

    def only(self, name: str) -> Picker:
        return Picker(self.names & {name}, self.query, self.both)


@define(eq=False, repr=False)
class HolderRule:
    """What effects, abilities and windows share: things that hold while they are active."""

    name: str
    signature: Signature
    tags: GameplayTagContainer
    described: GameplayTagContainer  # what a query sees
    grants: tuple[str, ...] = ()  # with each tag's parents
    clock: str | None = None
    blocks: Picker | None = None
    cancels: Picker | None = None
    triggers: tuple[TriggerRule, ...] = ()
    listening: tuple[tuple[bool, str, tuple[TriggerRule, ...]], ...] = ()  # by (worldwide, key)
    cues: tuple[str, ...] = ()
    magnitudes: Code = field(init=False)  # (this) -> one for each cue
    on_end: Code | None = None  # (this, reason)
    ended: EventRule | None = None
    reads_vars: bool = False  # whether it has live formulas that an assignment could change

    def __repr__(self) -> str:
        return self.name


@define(eq=False, repr=False)
class StackRule:
    by_source: bool
    limit: Code  # (owner, source, level, vars)
    fixed_limit: int  # what `limit` gives, if that never changes
    refresh: Code | None  # (this, duration, remaining); None gives the duration
    reset_period: bool
    expire_one: bool
    overflow: str
    on_overflow: Code | None  # (this, source)


@define(eq=False, repr=False)
class EffectRule(HolderRule):
    instant: bool = True
    plain: bool = False  # nothing but fixed modifiers and perhaps a duration
    hooks_up: bool = True  # whether `hook_up` has anything to do
    apply: Code = field(init=False)  # (owner, source, level, given, stacks) -> effect or refusal
    fix: Code | None = None  # (source, level, given) -> the vars that a spec fixes
    prepare: Code | None = None  # as `apply` -> vars, for those that a patch has added
    handle: Any = None  # the result that every success of an instant effect shares
    duration: Code | None = None  # (this)
    period: Code | None = None  # (this) -> flicks
    fixed_period: int = 0  # what `period` gives, if that never changes
    tick: Code = field(init=False)  # (this, fraction)
    tick_on_apply: bool = False
    partial_tick: bool = False
    period_on_resume: str = "keep"
    periodic: Any = None  # the class of its instances, if it has a period
    place: Code | None = None  # (this): put its modifiers in their channels
    channels: tuple[tuple[str, bool], ...] = ()  # (key, whether last for its attribute)
    live: bool = False  # whether anything must be worked out again when the world changes
    clock_rate: Code | None = None  # (this)
    active_while: Code | None = None  # (this)
    ends_when: Code | None = None  # (this)
    strength: Code | None = None  # (this)
    rank_key: str = ""
    rank_count: int = 1
    removes: Code | None = None  # (this)
    immune_to: Code | None = None  # (this, incoming rule, incoming source)
    abilities: tuple[tuple[AbilityRule, float | None, str], ...] = ()  # with level and on_revoke
    stacking: StackRule | None = None
    on_apply: Code | None = None  # (this)
    applied: EventRule | None = None
    refused: EventRule | None = None
    stacked: EventRule | None = None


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
class AbilityRule(HolderRule):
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


@define(eq=False, repr=False)
class AttributeRule:
    """An attribute within one layout. Its base, and each channel, is a slot of `actor._cells`."""

    name: str
    slot: int
    writable: bool
    combine: str
    slots: dict[str, int] = Factory(dict)  # by channel, for those that some effect uses
    dependents: tuple[AttributeRule, ...] = ()  # those that read it directly
    cascade: tuple[AttributeRule, ...] = ()  # all that depend on it, each after what it reads
    meta: str | None = None  # the event that it emits, if it holds nothing
    changed: EventRule | None = None
    refresh: Code = field(init=False)  # (actor, source, cascade=True): work out current again
    change: Code = field(init=False)  # (actor, scale, offset, source, tags): write base
    base: Code = field(init=False)  # (actor)
    bounds: Code = field(init=False)  # (actor) -> (low, high), each perhaps None
    compute: Code = field(init=False)  # (actor, cells, base) -> current, before bounds


@define(eq=False, repr=False)
class Layout:
    """The attributes of every actor that has the same attribute sets."""

    attributes: Names[AttributeRule]
    channels: dict[str, tuple[int, AttributeRule]] = Factory(dict)  # by "Armor.add"
    change: dict[str, Code] = Factory(dict)
    cells: list[Any] = Factory(list)
    values: dict[str, float] = Factory(dict)
    watched: tuple[str, ...] = ()  # tags and the like that its formulas read
    watching: tuple[AttributeRule, ...] = ()
    fill: Code = field(init=False)  # (actor, own values): set base and current on spawning


@define(eq=False, repr=False)
class ActorRule:
    name: str
    layout: Layout
    channels: dict[str, tuple[int, AttributeRule]]  # the layout's, one step nearer
    change: dict[str, Code]  # each attribute's `change`, likewise
    own: Code  # (actor) -> its own initial base values
    grants: tuple[str, ...]
    abilities: dict[str, tuple[float, ...]]
    standing: tuple[AbilityRule, ...]  # those that start by themselves
    start: Code | None  # (actor): apply the starting effects
    moveset: Any = None


@define(eq=False, repr=False)
class Rules:
    """Everything that a world needs from its content."""

    pack: Pack  # as written, for explanations
    tags: TagRegistry
    no_tags: GameplayTagContainer
    words: frozenset[str] = frozenset()  # text that is a value without being a tag
    effects: Names[EffectRule] = Factory(lambda: Names("effect"))
    abilities: Names[AbilityRule] = Factory(lambda: Names("ability"))
    actors: Names[ActorRule] = Factory(lambda: Names("actor"))
    clocks: Names[str] = Factory(lambda: Names("clock", "declare it in [clocks]"))  # its scope
    host: Names[str] = Factory(lambda: Names("host function", "declare it in [host]"))
    formulas: Names[Code] = Factory(lambda: Names("formula"))  # (sim, source, target, level, args)
    events: dict[str, EventRule] = Factory(dict)  # every declared tag
    pickers: dict[tuple[str, str], Picker] = Factory(dict)  # by kind and name
    tag_events: dict[str, tuple[EventRule | None, ...]] = Factory(dict)  # gained, lost, counted
    commands: dict[str, Any] = Factory(dict)
    montage_parts: dict[str, Names[None]] = Factory(  # the names in all montages, by kind
        lambda: {kind: Names(kind) for kind in ("window", "notify", "section")}
    )
    movesets: Names[Any] = Factory(lambda: Names("moveset"))

    def event(self, name: str) -> EventRule:
        return self.events[self.tags.canonical(name)]

    def picker(self, kind: str, name: str) -> Picker:
        """Picks the effect or ability of this name, or else those with this tag."""
        if (kind, name) not in self.pickers:
            known = self.pack.effects if kind == "effect" else self.pack.abilities
            if name in known:
                picker = Picker(frozenset([name]), None)
            elif tag := self.tags.find(name):
                picker = Picker(frozenset(), TagQuery(any=(tag,)))
            else:
                raise GasError(unknown(f"{kind} or tag", name, [*known, *self.tags.lineage]))
            self.pickers[kind, name] = picker
        return self.pickers[kind, name]
