"""Each kind of argument that an outside call has: its shape in a replay, and both conversions."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any, NamedTuple

from gas.api import AbilitySystemComponent, World
from gas.engine.actors.actor import Actor
from gas.engine.actors.rules import ActorRule
from gas.engine.core.rules import Names
from gas.engine.core.values import living, tag_container
from gas.errors import GasError, unknown
from gas.loading import Content, load
from gas.loading.content import OwnTasks
from gas.loading.files import check_bulk
from gas.state import Encoder, Plain, despawned_in_use, schema, travel
from gas.state.decode import Decoder
from gas.state.outline import NOT_RULES
from gas.state.renaming import Renamer
from gas.state.shapes import Shape, anything, flag, listed, maybe, named, real, row, text, whole


def rules_text(content: Content) -> str:
    """The definitions as they were written. It is kept as text because their order can matter."""
    written = content._sources.written.items()
    return json.dumps({key: each for key, each in written if each and key not in NOT_RULES})


def written_rules(text: str) -> dict[str, dict[str, Any]]:
    check_bulk("the replay's rules", len(text), [text.encode(errors="replace")])
    try:
        sections = json.loads(text)
    except (ValueError, RecursionError):
        sections = None
    if not isinstance(sections, dict) or not all(type(each) is dict for each in sections.values()):
        raise GasError("the replay is damaged: its rules cannot be read")
    return sections


class Reader(Decoder):
    """Finds what a replay's names and ids stand for in the world that plays it."""

    def __init__(self, world: World, known: dict[int, Actor], tasks: OwnTasks) -> None:
        super().__init__(world._kernel, AbilitySystemComponent, known)
        self.playing, self.tasks = world, tuple(tasks)
        self.renamer = Renamer(world.content)
        self.records: dict[int, Plain] = {}  # of despawned actors that the game has mentioned
        self.subject: Actor  # the latest actor among a call's arguments
        self.kind: ActorRule  # likewise, the kind that is being spawned

    def follow_reload(self) -> None:
        if self.rules is not self.kernel.rules:
            self.rules, self.renamer = self.kernel.rules, Renamer(self.playing.content)

    def actor(self, actor_id: int) -> Actor:
        kernel = self.kernel
        if actor_id not in kernel.actors and actor_id not in self.known:
            self.known |= despawned_in_use(kernel)
            if actor_id not in self.known and actor_id in self.records:
                written = len(kernel.log)
                self.write_actors([self.records[actor_id]])
                del kernel.log[written:]  # The record is the game's, and no part of the world.
        return super().actor(actor_id)

    def named(self, name: str, rules: Names[Any]) -> Any:
        return rules[self.renamer.find(name, rules) or name]

    def running_on(self, listing: str, ids: list[int]) -> Any:
        actor = self.actor(ids[0])
        for each in getattr(actor, listing):
            if each.id == ids[1]:
                return each
        raise GasError(f"what the game acted on is not running on {actor}")


class Argument(NamedTuple):
    """With no shape, it is left out of the file."""

    shape: Shape | None
    write: Callable[[Encoder, Any], Any]
    read: Callable[[Reader, Any], Any]


def _implied(make: Callable[[Reader], object]) -> Argument:
    return Argument(None, lambda e, v: None, lambda r, _: make(r))


def _as_it_is(shape: Shape) -> Argument:
    return Argument(shape, lambda e, v: v, lambda r, p: p)


def _rule(table: str) -> Argument:
    return Argument(text, lambda e, v: v.name, lambda r, p: r.named(p, getattr(r.rules, table)))


def _running(listing: str) -> Argument:
    shape = row(schema.ID, schema.ID)
    return Argument(shape, lambda e, v: [v.owner.id, v.id], lambda r, p: r.running_on(listing, p))


def optional(inner: Argument) -> Argument:
    return Argument(
        maybe(inner.shape or anything),
        lambda e, v: None if v is None else inner.write(e, v),
        lambda r, p: None if p is None else inner.read(r, p),
    )


def several(inner: Argument) -> Argument:
    return Argument(
        listed(inner.shape or anything),
        lambda e, v: [inner.write(e, each) for each in v],
        lambda r, p: tuple([inner.read(r, each) for each in p]),
    )


def _subject(reader: Reader, actor_id: int) -> Actor:
    reader.subject = reader.actor(actor_id)
    return reader.subject


def _command(reader: Reader, name: str) -> Any:
    moveset = reader.subject._kind.moveset
    commands = moveset.commands if moveset else {}
    if (tag := reader.rules.tags.find(name)) not in commands:
        raise GasError(unknown("command", name, commands))
    return commands[tag]


def _buffer(reader: Reader, actor_id: int) -> Any:
    actor = reader.actor(actor_id)
    if actor._buffer is None:
        raise GasError(f"{actor} has pressed nothing")
    return actor._buffer


def _kind(reader: Reader, name: str) -> Any:
    reader.kind = reader.named(name, reader.rules.actors)
    return reader.kind


def _bases(reader: Reader, plain: dict[str, float]) -> dict[str, float]:
    known = reader.kind.layout.attributes
    return {reader.named(name, known).name: float(each) for name, each in plain.items()}


def _clock(reader: Reader, name: str) -> str:
    clocks = reader.rules.clocks
    name = reader.renamer.find(name, clocks) or name
    clocks.named(name)
    return name


def _traveller(_: Reader, data: Plain) -> Plain:
    travel.check_traveller(data)
    return data


KERNEL = _implied(lambda r: r.kernel)
WORLD = _implied(lambda r: r.playing)
COMPONENT = _implied(lambda r: AbilitySystemComponent())
COMPONENT_CLASS = _implied(lambda r: AbilitySystemComponent)
BODY = _implied(lambda r: None)

TEXT, FLAG = _as_it_is(text), _as_it_is(flag)
STACKS, CHANGE = _as_it_is(whole(1, 10**9)), _as_it_is(whole(-(10**9), 10**9))
READING = _as_it_is(schema.LENGTH)
NUMBER = Argument(real, lambda e, v: v, lambda r, p: float(p))
ACTOR = Argument(schema.ID, Encoder.ref, _subject)
LIVING = Argument(schema.ID, Encoder.ref, lambda r, p: living(_subject(r, p)))
KIND = Argument(text, lambda e, v: v.name, _kind)
BASES = Argument(named(real), lambda e, v: dict(v), _bases)
PARAMS = Argument(schema.VALUES, Encoder.values, lambda r, p: dict(r.values(r.renamer.values(p))))
TAG = Argument(text, lambda e, v: str(v), lambda r, p: r.rules.tags.canonical(p))
TAGS = Argument(
    listed(text), lambda e, v: sorted(v.explicit), lambda r, p: tag_container(r.kernel, p)
)
EVENT = Argument(text, lambda e, v: v.tag, lambda r, p: r.rules.event(p))
COMMAND = Argument(text, lambda e, v: v.tag, _command)
CLOCK = Argument(text, lambda e, v: v, _clock)
ABILITY, EFFECT = _rule("abilities"), _rule("effects")
ATTRIBUTE = Argument(
    text, lambda e, v: v.name, lambda r, p: r.named(p, r.subject._kind.layout.attributes)
)
RUN, ACTIVE_EFFECT = _running("_runs"), _running("_effects")
BUFFER = Argument(schema.ID, lambda e, v: v.owner.id, _buffer)
TRAVELLER = Argument(anything, lambda e, v: json.loads(json.dumps(v)), _traveller)
RULES = Argument(
    text, lambda e, v: rules_text(v), lambda r, p: load(written_rules(p), tasks=r.tasks)
)
