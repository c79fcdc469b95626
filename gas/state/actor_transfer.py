"""An actor, or a party of them, as plain data that can go on in another world."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Final

from gas.engine.actors.actor import Actor
from gas.engine.actors.lifecycle import wake_roster_watchers
from gas.engine.actors.remains import remains_of
from gas.engine.core.dice import first_state
from gas.engine.core.instance import ACTIVE, Instance, by_age
from gas.engine.core.journal import put
from gas.engine.core.kernel import Kernel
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

_SHAPE: Final = table(
    ["members"],
    gas=anything,
    format=anything,
    content=text,
    outline=outline.SHAPE,
    world=world_shape,
    unbound=listed(row(row(schema.ID, schema.ID), schema.STACKS)),
    members=schema.COUNT,
)


class _Renumbering(Encoder):
    """Numbers actors and ages from 1, so that the next world can add its own counts to them."""

    def __init__(self, party: Sequence[Actor]) -> None:
        super().__init__()
        running = sorted((each for actor in party for each in instances_of(actor)), key=by_age)
        self.ages = {each: number for number, each in enumerate(running, 1)}
        self._ids: dict[Actor, int] = {}
        for actor in party:
            self.ref(actor)

    def ref(self, actor: Actor) -> int:
        super().ref(actor)
        return self._ids.setdefault(actor, len(self._ids) + 1)

    def number(self, actor: Actor) -> int:
        return self.ref(actor)

    def age(self, instance: Instance) -> int:
        return self.ages[instance]

    def reaches(self, instance: Instance) -> bool:
        return instance in self.ages


def export(
    kernel: Kernel, content: Content, party: Sequence[Actor], members: int | None = None
) -> Plain:
    """One actor or, with a count of `members`, a party. Any after those are their summons.

    Other actors that they refer to go with them as frozen records, as if they had despawned.
    """
    saves.require_settled(kernel)
    encoder, travelling = _Renumbering(party), set(party)
    actors = [encoder.actor(actor) for actor in party]
    for actor, plain in zip(party, actors, strict=True):
        if plain.get("random") is None:
            plain["random"] = first_state(kernel.seed, actor.id)
    for other in encoder.mentioned:  # It grows, if a record refers to further actors.
        if other not in travelling:
            actors.append(kernel.probe(_frozen_record, other, encoder, travelling))
    counts = {"seed": 0, "age": len(encoder.ages), "spawned": len(actors), "actors": actors}
    state = encode_scalars(kernel) | counts
    unbound = [
        [[encoder.ref(actor), effect.id], binder.bound[effect]]
        for actor in party
        for effect in actor._effects
        for binder in sorted(effect.binders, key=by_age)
        if binder.owner not in travelling
    ]
    heading = files.heading("actor")
    if members is not None:
        heading = files.heading("party") | {"members": members}
    noted = outline.outline(content, state, party, encoder)
    return heading | {
        "content": content.digest,
        "outline": noted,
        "world": state,
        "unbound": unbound,
    }


def _frozen_record(actor: Actor, encoder: Encoder, travelling: set[Actor]) -> Plain:
    """The sources of its effects are left behind, or one record could bring the whole world."""
    remains = tuple(
        each if each.source in travelling or each.source is actor else each._replace(source=None)
        for each in (remains_of(actor) if actor._alive else actor._remains)
    )
    put(actor._kernel.log, actor, "_remains", remains)
    return writers_for("server", True)[Actor](encoder, actor) | {"alive": False}


def checked_actor(given: object) -> Plain:
    data = _checked(given, "actor")
    living = [each["id"] for each in data["world"]["actors"] if each["alive"]]
    require(living == [1] and "members" not in data, "it does not hold exactly one actor")
    return data


def checked_party(given: object) -> Plain:
    """One exported actor counts as a party too."""
    if isinstance(given, Mapping) and given.get("gas") == "actor":
        return checked_actor(given)
    data = _checked(given, "party")
    require(data.get("members", 2**62) <= len(data["world"]["actors"]), "it lacks some members")
    return data


def _checked(given: object, kind: str) -> Plain:
    data = saves.checked(given, kind, _SHAPE, "the data")
    ids = [each["id"] for each in data["world"]["actors"]]
    require(ids == [*range(1, len(ids) + 1)], "its actors are not numbered from 1")
    require(data["world"]["age"] < 2**32, "it has more running than any party can")
    return data


@operation(
    "import_actor",
    world=Arg.WORLD,
    data=Arg.DATA,
    new=Arg.COMPONENT_CLASS,
    body=Arg.BODY,
    drop_missing=Arg.FLAG,
)
def arrive(
    world: Ruled, data: Plain, new_actor: NewActor, bodies: Sequence[object] | None, drop: bool
) -> list[Actor]:
    """Add an exported actor or party to the world, and return its members."""
    kernel, data = world._kernel, checked_party(data)
    state, what = data["world"], f"the {data['gas']}"
    migrated = Migrator(world._content, state, data["outline"], encode_scalars(kernel))
    migrated.is_patch = data["content"] != world._content.digest
    migrated.unbound += data["unbound"]
    lost = [each for each in migrated.adjustments() if each.kind == "actor"]
    if lost and not (drop and any(each["alive"] for each in migrated.state["actors"])):
        raise missing_error(lost, what, "define that kind of actor again")
    if not drop:
        saves.refuse_missing(migrated, what)
    decoder = Decoder(kernel, new_actor, {})
    decoder.id_offset, decoder.age_offset = kernel.spawned, kernel.age
    decoder.ending = migrated.ending
    put(kernel.log, kernel, "spawned", kernel.spawned + len(state["actors"]))
    kernel.age += state["age"]
    decoder.write_actors(migrated.state["actors"])
    for actor, body in zip(decoder.actors, bodies or (), strict=False):
        actor.body = body
    for actor in decoder.actors:
        if actor._alive and actor._subscribed_topics & ACTORS:
            kernel.notices.append(ActorChange(kernel.seconds, actor, "spawned"))
        for holder in active_rules_of(actor):
            if holder.rule.cues and holder.state == ACTIVE:
                holder.signal("start")
    wake_roster_watchers(kernel)
    reconcile(decoder, migrated)
    put(kernel.log, world, "_adjustments", migrated.adjustments(decoder.id_offset))
    return decoder.actors[: data.get("members", 1)]
