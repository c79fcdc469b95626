"""One actor as plain data, to go on in another world."""

from __future__ import annotations

from gas.engine.actors.actor import Actor
from gas.engine.actors.lifecycle import wake_roster_watchers
from gas.engine.core.dice import first_state
from gas.engine.core.instance import ACTIVE, Instance, by_age
from gas.engine.core.journal import put
from gas.engine.core.operations import Arg, operation
from gas.engine.listeners.records import ACTORS, ActorChange
from gas.loading import Content
from gas.state import files, outline, saves, schema
from gas.state.adjustments import missing_error
from gas.state.decode import Decoder, NewActor, world_shape
from gas.state.encode import Encoder, encode_scalars
from gas.state.generate import writers_for
from gas.state.instances import active_rules_of, instances_of
from gas.state.migrate import Migrator
from gas.state.reconcile import reconcile
from gas.state.reloading import Ruled
from gas.state.shapes import Plain, anything, listed, require, row, table, text

_TRAVELLER = table(
    gas=anything,
    format=anything,
    content=text,
    outline=outline.SHAPE,
    world=world_shape,
    unbound=listed(row(row(schema.ID, schema.ID), schema.STACKS)),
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

    number = ref

    def age(self, instance: Instance) -> int:
        return self.ages[instance]

    def reaches(self, instance: Instance) -> bool:
        return instance in self.ages


def export(actor: Actor, content: Content) -> Plain:
    """Those that it refers to go with it as frozen records, as if they had despawned."""
    kernel, encoder = actor._kernel, _Renumbering(actor)
    saves.require_settled(kernel)
    plain = encoder.actor(actor)
    if plain.get("random") is None:
        plain["random"] = first_state(kernel.seed, actor.id)
    actors, freeze = [plain], writers_for("server", True)[Actor]
    for other in encoder.mentioned:  # It grows, if a record refers to further actors.
        if other is not actor:
            actors.append(freeze(encoder, other) | {"alive": False})
    counts = {"seed": 0, "age": len(encoder.ages), "spawned": len(actors), "actors": actors}
    state = encode_scalars(kernel) | counts
    unbound = [
        [[1, effect.id], stacks]
        for other in kernel.actors.values()
        if other is not actor
        for holder in active_rules_of(other)
        for effect, stacks in holder.bound
        if effect.owner is actor and effect.state
    ]
    noted = outline.outline(content, state)
    return files.heading("actor") | {
        "content": outline.fingerprint(content),
        "outline": noted,
        "world": state,
        "unbound": unbound,
    }


def check_traveller(given: object) -> Plain:
    data = saves.checked(given, "actor", _TRAVELLER, "the data")
    state = data["world"]
    listing = [(each["id"], each["alive"]) for each in state["actors"]]
    expected = [(number, number == 1) for number in range(1, len(listing) + 1)]
    require(listing and listing == expected, "it does not hold one actor and the records it needs")
    require(state["age"] < 2**32, "it has more running than an actor can")
    return data


@operation(
    "import_actor",
    world=Arg.WORLD,
    data=Arg.TRAVELLER,
    new=Arg.COMPONENT_CLASS,
    body=Arg.BODY,
    drop_missing=Arg.FLAG,
)
def arrive(world: Ruled, data: Plain, new_actor: NewActor, body: object, drop: bool) -> Actor:
    """One operation. `data` has passed `check_traveller`."""
    data = check_traveller(data)
    kernel, state = world._kernel, data["world"]
    migrated = Migrator(world._content, state, data["outline"], encode_scalars(kernel))
    if not migrated.state["actors"][0]["alive"]:
        raise missing_error(migrated.adjustments(), "the actor", "define its kind again")
    if not drop:
        saves.refuse_missing(migrated, "the actor")
    migrated.unbound += data["unbound"]
    migrated.is_patch = data["content"] != outline.fingerprint(world._content)
    decoder = Decoder(kernel, new_actor, {})
    decoder.ending = migrated.ending
    decoder.id_offset, decoder.age_offset = kernel.spawned, kernel.age
    put(kernel.log, kernel, "spawned", kernel.spawned + len(state["actors"]))
    kernel.age += state["age"]
    decoder.write_actors(migrated.state["actors"])
    actor = decoder.actors[0]
    actor.body = body
    if actor._subscribed_topics & ACTORS:
        kernel.notices.append(ActorChange(kernel.seconds, actor, "spawned"))
    for holder in active_rules_of(actor):
        if holder.rule.cues and holder.state == ACTIVE:
            holder.signal("start")
    wake_roster_watchers(kernel)
    reconcile(decoder, migrated)
    put(kernel.log, world, "_adjustments", migrated.adjustments(decoder.id_offset))
    return actor
