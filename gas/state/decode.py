"""Writing encoded actors into a world. Every write is journalled, and undone like any other."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import nullcontext, suppress
from fractions import Fraction

from gas.engine.actors.actor import Actor
from gas.engine.actors.lifecycle import blank
from gas.engine.actors.owned_tags import Counts
from gas.engine.actors.rules import ActorRule
from gas.engine.attributes.rules import Layout
from gas.engine.core.journal import EMPTY, drop_item, put, put_item
from gas.engine.core.kernel import Kernel
from gas.engine.core.rules import Names
from gas.engine.time.clocks import Clock
from gas.state import derive, schema
from gas.state.encode import Encoder, Plain, idle
from gas.state.running import RunningDecoder
from gas.state.shapes import check, require

NewActor = Callable[[], Actor]


class Decoder(RunningDecoder):
    """Decodes, within an operation, state that has passed `schema`.

    An actor keeps its object, and so does whatever still runs under the same id and name.
    `known` gains every actor that is decoded, and is where despawned ones are looked for.
    """

    def __init__(self, kernel: Kernel, new_actor: NewActor, known: dict[int, Actor]) -> None:
        super().__init__(kernel, known)
        self.new_actor = new_actor
        self.actors: list[Actor] = []
        self.guard: derive.Guard = nullcontext()  # around each formula that is worked out

    def world(self, state: Plain) -> None:
        """Write the world's own values, and the actors in `state`."""
        for name in ("seed", "now", "age", "spawned"):
            put(self.log, self.kernel, name, state[name])
        put(self.log, self.kernel, "_turns", self._turns(state["turns"]))
        self.write_actors(state["actors"])

    def write_actors(self, plains: list[Plain]) -> None:
        require(len({each["id"] for each in plains}) == len(plains), "two actors have one id")
        self.actors = [self._claim(plain) for plain in plains]
        for actor, plain in zip(self.actors, plains, strict=True):
            self._actor(actor, plain)
        self.bind()
        for actor, plain in zip(self.actors, plains, strict=True):
            self._attributes(actor, plain)
        derive.rebuild(self.kernel, self.actors, self.instances.values(), self.guard)

    def _turns(self, plain: dict[str, int]) -> dict[str, int]:
        for clock in plain:
            self.rules.clocks.named(clock)
        return dict(plain) or EMPTY

    def _tags(self, plain: dict[str, int], alive: bool) -> dict[str, int]:
        tags = self.rules.tags
        return {tags.canonical(tag): n for tag, n in plain.items() if alive or tag in tags}

    def _claim(self, plain: Plain) -> Actor:
        kernel, actor_id, name = self.kernel, plain["id"] + self.id_offset, plain["kind"]
        require(actor_id <= kernel.spawned, f"actor {actor_id} has not been spawned yet")
        kinds = self.rules.actors
        kind = kinds[name] if plain["alive"] or name in kinds else _forgotten_kind(name)
        actor = kernel.actors.get(actor_id) or self.known.get(actor_id)
        if actor is None:
            actor = blank(kernel, self.new_actor(), kind, actor_id)
        elif actor._alive:
            self.empty(actor)
        self.known[actor_id] = actor
        if plain["alive"] and not actor._alive:
            put_item(self.log, kernel.actors, actor_id, actor)
        elif actor._alive and not plain["alive"]:
            drop_item(self.log, kernel.actors, actor_id)
        self.write(actor, _kind=kind, _alive=plain["alive"])
        kernel.dispatcher.tune(actor)
        return actor

    def _actor(self, actor: Actor, plain: Plain) -> None:
        rules, clock, alive = self.rules, plain["clock"], plain["alive"]
        require(alive or not any(map(plain.get, idle())), "a despawned actor is still busy")
        counts = self.kernel.no_counts
        if plain["tags"]:
            counts = Counts(rules.tags)
            counts.update(self._tags(plain["tags"], alive))
        self.write(actor.tags, __contains__=counts.__getitem__)
        abilities = {
            rules.abilities[name].name if alive else name: tuple(map(float, levels))
            for name, levels in plain["abilities"].items()
        }
        self.write(
            actor,
            _serial=plain["serial"],
            _random=plain["random"],
            _clock=clock and Clock(clock[0], clock[1], clock[2], clock[3], Fraction(*clock[4:])),
            _turns=self._turns(plain["turns"]) if alive else dict(plain["turns"]),
            _counts=counts,
            _loose=self._tags(plain["loose"], alive) or EMPTY,
            _abilities=abilities,
        )
        self.running(actor, plain)

    def _attributes(self, actor: Actor, plain: Plain) -> None:
        """Those that `plain` leaves out get what they would on spawning."""
        layout, own = actor._kind.layout, actor._values
        writable = {name for name, each in layout.attributes.items() if each.writable}
        if actor._alive:
            for name in plain["values"].keys() - layout.values.keys():
                layout.attributes.named(name)
            require(plain["bases"].keys() <= writable, "a derived or unknown attribute has a base")
        bases = {name: float(base) for name, base in plain["bases"].items() if name in writable}
        values = {name: float(value) for name, value in plain["values"].items()}
        cells = layout.cells.copy()
        self.write(actor, _cells=cells)
        if len(bases) < len(writable) or not layout.values.keys() <= values.keys():
            self.write(actor, _values=layout.values.copy())
            with self.guard:
                layout.fill(actor, actor._kind.own(actor) | bases)
            values = actor._values | values
            self.write(actor, _values=own, _random=plain["random"])
        for name, base in bases.items():
            cells[layout.attributes[name].slot] = base
        # The table stays the same object, since `attributes` is a live view of it.
        for name in own.keys() - values.keys():
            drop_item(self.log, own, name)
        for name, value in values.items():
            if own.get(name) != value:
                put_item(self.log, own, name, value)


def _forgotten_kind(name: str) -> ActorRule:
    """Stands in for a definition that is gone, in the frozen record of a despawned actor."""
    layout = Layout(Names("attribute"))
    return ActorRule(name, layout, {}, {}, lambda _: {}, (), {}, (), None)


def despawned_in_use(kernel: Kernel) -> dict[int, Actor]:
    """The despawned actors that something in the world still refers to."""
    encoder = Encoder()
    for actor in kernel.actors.values():
        encoder.actor(actor)
    return {actor.id: actor for actor in encoder.mentioned if not actor._alive}


def overwrite(
    kernel: Kernel, state: Plain, new_actor: NewActor, known: dict[int, Actor] | None = None
) -> list[Actor]:
    """Make the actors in `state` as it says, in place, and return them. The rest are left alone.

    `state` is as `encode_world` gives it, with any of the actors; the world's time and counters are
    set from it too. An actor that is not `alive` is taken out, and `new_actor` makes a new one.
    `known` holds the despawned actors that `state` may refer to; keep one from call to call.

    Current values and tag counts are taken as given, so effects may be left out. An attribute that
    is left out takes its initial value, and a formula that fails for want of it is skipped.
    No hook or listener runs; lasting cues start and stop. It is one operation: an error changes
    nothing, and snapshots stay good.
    """
    kernel.require_rest("overwrite actors")
    check(schema.WORLD, state, "the state")
    decoder = Decoder(kernel, new_actor, {} if known is None else known)
    decoder.guard = suppress(Exception)
    present = [kernel.actors[each["id"]] for each in state["actors"] if each["id"] in kernel.actors]

    def write() -> None:
        decoder.world(state)
        derive.watch_again(kernel, decoder.instances.values(), decoder.guard)

    cues = derive.standing_cues(kernel, present)
    kernel.due_now = False  # A failed call or a restore may have left it set.
    kernel.operate(write)
    derive.follow_cues(kernel, cues, decoder.actors)
    return decoder.actors
