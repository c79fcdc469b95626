"""One actor as plain data, to go on in another world."""

from __future__ import annotations

from gas.engine.actors.actor import Actor
from gas.engine.actors.lifecycle import wake_roster_watchers
from gas.engine.core.active_rule import ActiveRule
from gas.engine.core.dice import first_state
from gas.engine.core.instance import ACTIVE, Instance, by_age
from gas.engine.core.journal import put
from gas.engine.listeners.records import ACTORS, ActorChange
from gas.loading import Content
from gas.state import files, outline, saves, schema
from gas.state.adjustments import missing_error
from gas.state.decode import Decoder, NewActor
from gas.state.encode import (
    Encoder,
    Plain,
    active_rules_of,
    encode_scalars,
    frozen_record,
    instances_of,
)
from gas.state.fit import Fitter
from gas.state.reloading import Ruled
from gas.state.settle import settle
from gas.state.shapes import anything, check, listed, require, row, table

_TRAVELLER = table(
    gas=anything,
    format=anything,
    outline=outline.SHAPE,
    world=schema.WORLD,
    unbound=listed(row(schema.ID, schema.STACKS)),
)


class _Renumbering(Encoder):
    """Numbers actors and ages from 1, so that the next world can add its own counts to them."""

    def __init__(self, traveller: Actor) -> None:
        super().__init__()
        self.ages = {
            each: n for n, each in enumerate(sorted(instances_of(traveller), key=by_age), 1)
        }
        self._ids: dict[Actor, int] = {}
        self.ref(traveller)

    def ref(self, actor: Actor) -> int:
        super().ref(actor)
        return self._ids.setdefault(actor, len(self._ids) + 1)

    def instance(self, instance: Instance) -> Plain:
        return {"id": instance.id, "age": self.ages[instance]}

    def bindings(self, holder: ActiveRule) -> list[list[int]]:
        own = [row for row in super().bindings(holder) if row[0] == holder.owner.id]
        return [[1, *row[1:]] for row in own]


def export(actor: Actor, content: Content) -> Plain:
    """Those that it refers to go with it as frozen records, as if they had despawned."""
    kernel, encoder = actor._kernel, _Renumbering(actor)
    saves.require_settled(kernel)
    plain = encoder.actor(actor)
    if plain["random"] is None:
        plain["random"] = first_state(kernel.seed, actor.id)
    others = [frozen_record(Encoder().actor(each)) for each in encoder.mentioned[1:]]
    actors = [each | {"id": number} for number, each in enumerate([plain, *others], 1)]
    counts = {"seed": 0, "age": len(encoder.ages), "spawned": len(actors), "actors": actors}
    state = encode_scalars(kernel) | counts
    unbound = [
        [effect.id, stacks]
        for other in kernel.actors.values()
        if other is not actor
        for holder in active_rules_of(other)
        for effect, stacks in holder.bound
        if effect.owner is actor and effect.state
    ]
    noted = outline.outline(content, state)
    return files.heading("actor") | {"outline": noted, "world": state, "unbound": unbound}


def check_traveller(data: Plain) -> None:
    files.check_heading(data, "actor", "the data")
    check(_TRAVELLER, data, "the actor's data")
    state = data["world"]
    listing = [(each["id"], each["alive"]) for each in state["actors"]]
    expected = [(number, number == 1) for number in range(1, len(listing) + 1)]
    require(listing and listing == expected, "it does not hold one actor and the records it needs")
    require(state["age"] < 2**32, "it has more running than an actor can")


def arrive(world: Ruled, data: Plain, new_actor: NewActor, body: object, drop: bool) -> Actor:
    """One operation. `data` has passed `check_traveller`."""
    kernel, state = world._kernel, data["world"]
    fitted = Fitter(world._content, state, data["outline"], encode_scalars(kernel))
    if not fitted.state["actors"][0]["alive"]:
        raise missing_error(fitted.adjustments(), "the actor", "define its kind again")
    if not drop:
        saves.refuse_missing(fitted, "the actor")
    fitted.unbound += [[1, *each] for each in data["unbound"]]
    decoder = Decoder(kernel, new_actor, {})
    decoder.id_offset, decoder.age_offset = kernel.spawned, kernel.age
    put(kernel.log, kernel, "spawned", kernel.spawned + len(state["actors"]))
    put(kernel.log, world, "_adjustments", fitted.adjustments(decoder.id_offset))
    kernel.age += state["age"]
    decoder.write_actors(fitted.state["actors"])
    actor = decoder.actors[0]
    actor.body = body
    if actor._subscribed_topics & ACTORS:
        kernel.notices.append(ActorChange(kernel.seconds, actor, "spawned"))
    for holder in active_rules_of(actor):
        if holder.rule.cues and holder.state == ACTIVE:
            holder.signal("start")
    wake_roster_watchers(kernel)
    settle(decoder, fitted)
    return actor
