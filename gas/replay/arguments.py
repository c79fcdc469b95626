"""Each kind of argument that an outside call has: its shape in a replay, and both conversions."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeVar

from gas.api import AbilitySystemComponent, World
from gas.engine.actors.actor import Actor
from gas.engine.actors.rules import ActorRule
from gas.engine.core.instance import Instance
from gas.engine.core.operations import Arg, Compound, Kind, Named
from gas.engine.core.rules import Names
from gas.engine.core.values import living, tag_container
from gas.engine.tooling import buffer_of, effects_of, kernel_of, kind_of, runs_of
from gas.errors import GasError, unknown
from gas.loading import Content, load
from gas.loading.content import OwnTasks
from gas.loading.files import check_bulk
from gas.state import Encoder, Plain, despawned_in_use, schema
from gas.state.decode import Decoder
from gas.state.renaming import Renamer
from gas.state.shapes import Shape, anything, flag, listed, maybe, named, real, row, text, whole

T = TypeVar("T")
Listing = Callable[[Actor], Iterable[Instance]]


def rules_text(content: Content) -> str:
    """The definitions as they were written. It is kept as text because their order can matter."""
    return json.dumps(content.to_data())


def written_rules(text: str) -> dict[str, dict[str, object]]:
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
        super().__init__(kernel_of(world), AbilitySystemComponent, known)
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

    def named(self, name: str, rules: Names[T]) -> T:
        return rules[self.renamer.find(name, rules) or name]

    def running_on(self, listing: Listing, ids: list[int]) -> Instance:
        actor = self.actor(ids[0])
        for each in listing(actor):
            if each.id == ids[1]:
                return each
        raise GasError(f"what the game acted on is not running on {actor}")


class Codec(NamedTuple):
    """How one kind of argument is stored. With no shape, it is left out of the file."""

    shape: Shape | None
    write: Callable[[Encoder, Any], object]
    read: Callable[[Reader, Any], object]


def _implied(make: Callable[[Reader], object]) -> Codec:
    return Codec(None, lambda e, v: None, lambda r, _: make(r))


def _as_it_is(shape: Shape) -> Codec:
    return Codec(shape, lambda e, v: v, lambda r, p: p)


def _rule(table: str) -> Codec:
    return Codec(text, lambda e, v: v.name, lambda r, p: r.named(p, getattr(r.rules, table)))


def _running(listing: Listing) -> Codec:
    shape = row(schema.ID, schema.ID)
    return Codec(shape, lambda e, v: [v.owner.id, v.id], lambda r, p: r.running_on(listing, p))


def _optional(inner: Codec) -> Codec:
    return Codec(
        maybe(inner.shape or anything),
        lambda e, v: None if v is None else inner.write(e, v),
        lambda r, p: None if p is None else inner.read(r, p),
    )


def _several(inner: Codec) -> Codec:
    return Codec(
        listed(inner.shape or anything),
        lambda e, v: [inner.write(e, each) for each in v],
        lambda r, p: tuple([inner.read(r, each) for each in p]),
    )


def _row(make: Callable[..., object], parts: list[Codec]) -> Codec:
    return Codec(
        row(*[each.shape or anything for each in parts]),
        lambda e, v: [each.write(e, item) for each, item in zip(parts, v, strict=True)],
        lambda r, p: make(*[each.read(r, item) for each, item in zip(parts, p, strict=True)]),
    )


def _subject(reader: Reader, actor_id: int) -> Actor:
    reader.subject = reader.actor(actor_id)
    return reader.subject


def _command(reader: Reader, name: str) -> object:
    moveset = kind_of(reader.subject).moveset
    commands = moveset.commands if moveset else {}
    if (tag := reader.rules.tags.find(name)) not in commands:
        raise GasError(unknown("command", name, commands))
    return commands[tag]


def _buffer(reader: Reader, actor_id: int) -> Instance:
    actor = reader.actor(actor_id)
    if (buffer := buffer_of(actor)) is None:
        raise GasError(f"{actor} has pressed nothing")
    return buffer


def _kind(reader: Reader, name: str) -> ActorRule:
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


def _copied(_: Encoder, data: object) -> object:
    return json.loads(json.dumps(data))


_CODECS: dict[Kind, Codec] = {
    Arg.KERNEL: _implied(lambda r: r.kernel),
    Arg.WORLD: _implied(lambda r: r.playing),
    Arg.COMPONENT: _implied(lambda r: AbilitySystemComponent()),
    Arg.COMPONENT_CLASS: _implied(lambda r: AbilitySystemComponent),
    Arg.BODY: _implied(lambda r: None),
    Arg.TEXT: _as_it_is(text),
    Arg.FLAG: _as_it_is(flag),
    Arg.NUMBER: Codec(real, lambda e, v: v, lambda r, p: float(p)),
    Arg.STACKS: _as_it_is(whole(1, 10**9)),
    Arg.CHANGE: _as_it_is(whole(-(10**9), 10**9)),
    Arg.READING: _as_it_is(schema.LENGTH),
    Arg.DATA: Codec(anything, _copied, lambda r, p: p),
    Arg.VALUE: Codec(schema.value, Encoder.value, lambda r, p: r.value(r.renamer.value(p))),
    Arg.PARAMS: Codec(
        schema.VALUES, Encoder.values, lambda r, p: dict(r.values(r.renamer.values(p)))
    ),
    Arg.TAG: Codec(text, lambda e, v: str(v), lambda r, p: r.rules.tags.canonical(p)),
    Arg.TAGS: Codec(
        listed(text), lambda e, v: sorted(v.explicit), lambda r, p: tag_container(r.kernel, p)
    ),
    Arg.ACTOR: Codec(schema.ID, Encoder.ref, _subject),
    Arg.LIVING: Codec(schema.ID, Encoder.ref, lambda r, p: living(_subject(r, p))),
    Arg.BUFFER: Codec(schema.ID, lambda e, v: v.owner.id, _buffer),
    Arg.RUN: _running(runs_of),
    Arg.ACTIVE_EFFECT: _running(effects_of),
    Arg.KIND: Codec(text, lambda e, v: v.name, _kind),
    Arg.ABILITY: _rule("abilities"),
    Arg.EFFECT: _rule("effects"),
    Arg.EVENT: Codec(text, lambda e, v: v.tag, lambda r, p: r.rules.event(p)),
    Arg.CLOCK: Codec(text, lambda e, v: v, _clock),
    Arg.COMMAND: Codec(text, lambda e, v: v.tag, _command),
    Arg.ATTRIBUTE: Codec(
        text, lambda e, v: v.name, lambda r, p: r.named(p, kind_of(r.subject).layout.attributes)
    ),
    Arg.BASES: Codec(named(real), lambda e, v: dict(v), _bases),
    Arg.RULES: Codec(
        text, lambda e, v: rules_text(v), lambda r, p: load(written_rules(p), tasks=r.tasks)
    ),
}


def codec_of(kind: Kind) -> Codec:
    match kind:
        case Named(table):
            return _rule(table)
        case Compound("optional", (inner,)):
            return _optional(codec_of(inner))
        case Compound("several", (inner,)):
            return _several(codec_of(inner))
        case Compound("row", parts, make) if make:
            return _row(make, [codec_of(each) for each in parts])
    return _CODECS[kind]
