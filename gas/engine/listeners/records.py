"""What listeners and the trace are told: typed, timed records."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Final, Literal, TypeVar

from attrs import define, evolve, field, fields

from gas.engine.actors.actor import Actor
from gas.engine.core.results import Reason
from gas.engine.effects.references import for_game
from gas.errors import GasError, unknown
from gas.tags import GameplayTagContainer

if TYPE_CHECKING:
    from gas.api.component import AbilitySystemComponent as Component
    from gas.engine.core.causes import Cause

    # The engine knows only `Actor`, but each is a component. These say so to a type checker.
    def _component(actor: Actor) -> Component:
        ...

    def _component_or_none(actor: Actor | None) -> Component | None:
        ...

else:
    _component = _component_or_none = None

R = TypeVar("R", bound="Record")

# A record is made only if its topic is in its actor's `_subscribed_topics`.
ATTRIBUTES: Final = 1
TAGS: Final = 2
EFFECTS: Final = 4
ABILITIES: Final = 8
COOLDOWNS: Final = 16
EVENTS: Final = 32
CUES: Final = 64
REFUSALS: Final = 128
DETAILS: Final = 256
ACTIONS: Final = 512
LASTING_CUES: Final = 1024  # Their records are in the topic CUES, with the one-shots.
ACTORS: Final = 2048
EVERYTHING: Final = 4095
# These are given only to those who ask for them by name.
CAUSES: Final = 4096  # no records of its own: it has `cause` filled in on the others
WRITES: Final = 8192
EDITS: Final = 16384
UPTIMES: Final = 32768  # the records of EFFECTS, less ticks and instant effects
_MERGED: Final = (ATTRIBUTES, TAGS)

Values = Mapping[str, Any]
"""Numbers, booleans, tags, actors and lists, by name."""

EffectKind = Literal["applied", "stacked", "retimed", "inhibited", "resumed", "ticked", "ended"]
AbilityKind = Literal["granted", "revoked", "activated", "committed", "targeting", "ended"]
CooldownKind = Literal["started", "recharged", "retimed", "ready"]
ActorKind = Literal["spawned", "despawned", "clock", "appeared", "disappeared"]
CuePhase = Literal["burst", "start", "tick", "stack", "update", "stop"]


def _comparable(value: object) -> object:
    if isinstance(value, Actor):
        return ("actor", value.id)
    if isinstance(value, Mapping):
        return {name: _comparable(item) for name, item in value.items()}
    if isinstance(value, tuple):
        return tuple(map(_comparable, value))
    return value


@define(eq=False)
class Record:
    """Something that happened to `actor` at `time`. Records from two worlds compare by actor id."""

    topic: ClassVar[int]
    time: float
    actor: Component | None = field(converter=_component_or_none)  # None for the whole world
    cause: Cause | None = field(default=None, kw_only=True, eq=False, repr=False)
    """The ability and the effect behind it, for traces and for listeners that ask."""

    def subject(self) -> str:
        """The attribute, tag or event that a listener can ask for by name."""
        return ""

    def _key(self, omitted: tuple[str, ...] = ()) -> list[object]:
        names = (each.name for each in fields(type(self)) if each.eq)
        return [_comparable(getattr(self, name)) for name in names if name not in omitted]

    def _likeness(self, *omitted: str) -> Hashable:
        """The same for two records that differ in no field but those omitted."""
        return type(self), repr(self._key(omitted))

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Record) and type(other) is type(self) and self._key() == other._key()
        )


@define(eq=False)
class ActorRecord(Record):
    """A record that is always about an actor."""

    actor: Component = field(converter=_component)


@define(eq=False)
class AttributeChange(ActorRecord):
    """An attribute's current value changed. `source` is who last caused it."""

    topic = ATTRIBUTES
    attribute: str
    old: float
    new: float
    source: Component | None = field(converter=_component_or_none)

    def subject(self) -> str:
        return self.attribute


@define(eq=False)
class TagChange(ActorRecord):
    """A tag's count changed."""

    topic = TAGS
    tag: str
    old: int
    new: int

    def subject(self) -> str:
        return self.tag

    @property
    def gained(self) -> bool:
        return not self.old

    @property
    def lost(self) -> bool:
        return not self.new


@define(eq=False)
class EffectChange(ActorRecord):
    """`kind` is applied, stacked, retimed, inhibited, resumed, ticked or ended (with `reason`)."""

    topic = EFFECTS
    kind: EffectKind
    effect: str
    source: Component = field(converter=_component)
    id: int | None = None  # None for an instant effect
    stacks: int = 1
    remaining: float = 0.0
    duration: float = 0.0
    reason: str | None = None


@define(eq=False)
class AbilityChange(ActorRecord):
    """`kind` is granted, revoked, activated, committed, targeting or ended (with `reason`)."""

    topic = ABILITIES
    kind: AbilityKind
    ability: str
    target: Component | None = field(default=None, converter=_component_or_none)
    id: int | None = None
    reason: str | None = None


@define(eq=False)
class CooldownChange(ActorRecord):
    """`kind` is started, recharged, retimed or ready. `name` is the shared tag, or the ability."""

    topic = COOLDOWNS
    kind: CooldownKind
    name: str
    remaining: float
    duration: float
    charges: int


@define(eq=False)
class Refused(ActorRecord):
    """An `effect` or an `ability`, as `kind` says, was refused."""

    topic = REFUSALS
    kind: Literal["effect", "ability"]
    name: str
    source: Component = field(converter=_component)
    reasons: tuple[Reason, ...]


@define(eq=False)
class ActorChange(ActorRecord):
    """`kind` is spawned, despawned or clock (its rate became `rate`).

    `source` is whose `spawn` task made it. On a client, an actor has appeared when it comes into
    sight, and disappeared when it leaves.
    """

    topic = ACTORS
    kind: ActorKind
    rate: float = 1.0
    source: Component | None = field(default=None, converter=_component_or_none)


@define(eq=False)
class ClockChange(Record):
    """A hand clock moved on. `actor` is None for one that all share."""

    topic = DETAILS
    clock: str
    old: float
    new: float


@define(eq=False)
class TriggerFired(ActorRecord):
    """A trigger of the effect or ability `name` ran, and left the event's fields as `after`."""

    topic = DETAILS
    name: str
    event: str
    timing: str
    before: Values
    after: Values


@define(eq=False)
class GameplayEvent(Record):
    """An event. Read a field as `event["amount"]`."""

    topic = EVENTS
    tag: str
    source: Component | None = field(converter=_component_or_none)
    fields: dict[str, Any]
    tags: GameplayTagContainer
    cancelled: bool = False
    # For `explain`, and only while traced: its fields before any trigger, and what it led to.
    given: Values | None = field(default=None, eq=False, repr=False)
    caused: tuple[Record, ...] = field(default=(), eq=False, repr=False)

    def subject(self) -> str:
        return self.tag

    @property
    def target(self) -> Component | None:
        return self.actor

    def __getitem__(self, name: str) -> Any:
        if name not in self.fields:
            raise GasError(f"{self.tag}: {unknown('field', name, self.fields)}")
        return for_game(self.fields[name])


@define(eq=False)
class GameplayCue(ActorRecord):
    """A cue. `phase` is burst for a one-shot, or else one of the methods of `LastingCue`."""

    topic = CUES
    tag: str
    phase: CuePhase
    source: Component = field(converter=_component)
    magnitude: float
    tags: GameplayTagContainer
    params: Values
    stacks: int = 1
    instance: tuple[int, int, str, int] | None = None  # names one lasting cue in all its phases

    @property
    def target(self) -> Component:
        return self.actor


def altered(record: R, **changes: object) -> R:
    """A copy of a record of any class, with some fields changed."""
    return evolve(record, **changes)  # type: ignore[arg-type]


def merge_changes(records: list[Record]) -> list[Record]:
    """Fold the changes to each value into its last one, and drop those that came to nothing."""
    changed = [(each.actor, each.subject()) for each in records if each.topic in _MERGED]
    if len({*changed}) == len(changed):
        return records
    latest: dict[tuple[object, ...], Record] = {}
    for index, record in enumerate(records):
        key: tuple[object, ...] = (index,)
        if isinstance(record, AttributeChange | TagChange):
            key = (record.actor, record.topic, record.subject())
            if isinstance(earlier := latest.pop(key, None), AttributeChange | TagChange):
                record = altered(record, old=earlier.old)  # An event's `caused` keeps the first.
                if record.old == record.new:
                    continue
        latest[key] = record
    return list(latest.values())
