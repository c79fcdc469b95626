"""Writing encoded actors into a world. Every write is journalled, and undone like any other."""

from __future__ import annotations

from collections.abc import Callable, Collection
from contextlib import nullcontext, suppress
from functools import cache

from gas.engine.abilities.activation import Run
from gas.engine.abilities.grants import Standby
from gas.engine.actions.playback import Playback
from gas.engine.actors.actor import Actor
from gas.engine.actors.attribute_sets import kind_with
from gas.engine.actors.lifecycle import blank
from gas.engine.actors.owned_tags import Counts
from gas.engine.actors.remains import restore_cells
from gas.engine.actors.rules import ActorRule
from gas.engine.attributes.rules import Layout
from gas.engine.core.instance import Instance
from gas.engine.core.journal import ABSENT, drop_item, put, put_item
from gas.engine.core.kernel import Kernel
from gas.engine.core.rules import Names
from gas.engine.effects.active_effect import ActiveEffect
from gas.state import consistency, derive
from gas.state.declarations import record_of, shape_of, table_shape
from gas.state.decode_instances import InstanceDecoder
from gas.state.encode import Encoder, base_slots, running_keys
from gas.state.generate import reader_of
from gas.state.shapes import Plain, Shape, check, damaged, listed, require

NewActor = Callable[[], Actor]


def actor_shape(plain: object) -> None:
    shape_of(Actor)(plain)


def world_shape(plain: object) -> None:
    _world_shape()(plain)


@cache
def _world_shape() -> Shape:
    return table_shape(record_of(Kernel), actors=listed(shape_of(Actor)))


class Decoder(InstanceDecoder):
    """Decodes, within an operation, state that has passed `world_shape`.

    An actor keeps its object, and so does whatever still runs under the same id and name.
    `known` gains every actor that is decoded, and is where despawned ones are looked for.
    """

    def __init__(self, kernel: Kernel, new_actor: NewActor, known: dict[int, Actor]) -> None:
        super().__init__(kernel, known)
        self.new_actor = new_actor
        self.actors: list[Actor] = []
        self.guard: derive.Guard = nullcontext()  # around each formula that is worked out
        self.ending: Collection[tuple[int, int]] = ()  # instances that may lack their params

    def world(self, state: Plain) -> None:
        """Write the world's own values, and the actors in `state`."""
        self.journal(self.kernel)
        reader_of(Kernel)(self, state, self.kernel, None, None)
        self.write_actors(state["actors"])

    def write_actors(self, plains: list[Plain]) -> None:
        require(len({each["id"] for each in plains}) == len(plains), "two actors have one id")
        self.actors = [self._claim(plain) for plain in plains]
        read, running = reader_of(Actor), running_keys()
        for actor, plain in zip(self.actors, plains, strict=True):
            if not plain["alive"] and any(map(plain.get, running)):
                raise damaged("a despawned actor is still busy")
            read(self, plain, actor, actor, None)
            self._tags(actor, plain.get("tags"))
            consistency.check_actor(actor)
        for target, field, value in self.later:
            setattr(target, field, value())
        self._start_instances()
        for actor, plain in zip(self.actors, plains, strict=True):
            self._attributes(actor, plain)
        running_on = [*self.instances.values()]
        if self.ending:
            running_on = [each for each in running_on if not self._is_ending(each)]
        derive.rebuild(self.kernel, self.actors, running_on, self.guard)
        for actor in self.actors:
            restore_cells(actor)
        derive.watch_again(self.kernel, derive.keeping_results(running_on), self.guard)

    def _is_ending(self, instance: Instance) -> bool:
        return (instance.owner.id - self.id_offset, instance.id) in self.ending

    def _start_instances(self) -> None:
        """New ones enter the journal only once all are sound, as undoing reads their timers."""
        for cls, decoded in self.decoded.items():
            if check_parts := consistency.check_for(cls):
                for this, _ in decoded:
                    check_parts(this)
            for this, _ in decoded if issubclass(cls, ActiveEffect | Run) else ():
                if this.rule.signature.required and not self._is_ending(this):
                    consistency.check_params(this)
        former = self.former
        self.log += [
            (each, "state", None)
            for key, each in self.instances.items()
            if not former or former.get(key) is not each
        ]
        for effect, binders in self.former_binders:
            effect.binders = tuple(each for each in binders if each.state and effect in each.bound)
        for playback, _ in self.decoded.get(Playback, ()):
            if playback.frames == playback.montage.frames:
                playback.frames = None
        for standby, plain in self.decoded.get(Standby, ()):
            if plain.get("retries"):
                standby.watch_obstacles()

    def _claim(self, plain: Plain) -> Actor:
        kernel, actor_id, name = self.kernel, plain["id"] + self.id_offset, plain["kind"]
        if not 0 < actor_id <= kernel.spawned:
            raise damaged(f"actor {actor_id} has not been spawned yet")
        kinds = self.rules.actors
        kind = kinds[name] if plain["alive"] or name in kinds else _forgotten_kind(name)
        if changes := plain.get("set_changes"):
            sets = self.rules.attribute_sets
            kind = kind_with(kind, {key: each for key, each in changes.items() if key in sets})
        actor = kernel.actors.get(actor_id) or self.known.get(actor_id)
        if actor is None:
            actor = blank(kernel, self.new_actor(), kind, actor_id)
        else:
            if actor._alive:
                self.empty(actor)
            self.journal(actor)
            put(self.log, actor, "_kind", kind)
        self.known[actor_id] = actor
        if plain["alive"] and not actor._alive:
            put_item(self.log, kernel.actors, actor_id, actor)
        elif actor._alive and not plain["alive"]:
            drop_item(self.log, kernel.actors, actor_id)
        if actor._alive is not plain["alive"]:
            put(self.log, actor, "_alive", plain["alive"])
        kernel.dispatcher.tune(actor)
        return actor

    def _tags(self, actor: Actor, plain: dict[str, int] | None) -> None:
        counts, tags = self.kernel.no_counts, self.rules.tags
        if plain:
            counts = Counts(tags)
            for tag, count in plain.items():
                if actor._alive or tag in tags:
                    counts[tags.canonical(tag)] = count
        if counts is not actor._counts:
            put(self.log, actor, "_counts", counts)
            put(self.log, actor.tags, "__contains__", counts.__getitem__)

    def _attributes(self, actor: Actor, plain: Plain) -> None:
        """Those that `plain` leaves out get what they would on spawning."""
        layout, own, log = actor._kind.layout, actor._values, self.log
        slots, bases = base_slots(layout), plain["bases"]
        values = {name: float(value) for name, value in plain["values"].items()}
        cells = layout.cells.copy()
        put(log, actor, "_cells", cells)
        if bases.keys() != slots.keys() or values.keys() != layout.values.keys():
            if actor._alive:
                for name in values.keys() - layout.values.keys():
                    layout.attributes.named(name)
                require(bases.keys() <= slots.keys(), "a derived or unknown attribute has a base")
            bases = {name: float(base) for name, base in bases.items() if name in slots}
        if len(bases) < len(slots) or not layout.values.keys() <= values.keys():
            put(log, actor, "_values", layout.values.copy())
            with self.guard:
                layout.fill(actor, actor._kind.own(actor) | bases)
            values = actor._values | values
            put(log, actor, "_values", own)
            put(log, actor, "_random", plain.get("random"))
        for name, base in bases.items():
            cells[slots[name]] = float(base)
        # The table stays the same object, since `attributes` is a live view of it.
        if own.keys() != values.keys():
            for name in own.keys() - values.keys():
                drop_item(log, own, name)
        log += [(own, name, own.get(name, ABSENT)) for name in values]
        own.update(values)


def _forgotten_kind(name: str) -> ActorRule:
    """Stands in for a definition that is gone, in the frozen record of a despawned actor."""
    layout = Layout(Names("attribute"))
    return ActorRule(name, layout, {}, {}, lambda _: {}, (), {}, (), None)


def despawned_in_use(kernel: Kernel) -> dict[int, Actor]:
    """The despawned actors that something in the world still refers to."""
    encoder = Encoder()
    for actor in kernel.actors.values():
        encoder.ref(actor)
    for actor in encoder.mentioned:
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
    check(world_shape, state, "the state")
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
