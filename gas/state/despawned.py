"""The despawned actors that a game still holds, carried into a copy of their world."""

from __future__ import annotations

from gas.engine.actors.actor import Actor
from gas.engine.core.journal import put
from gas.engine.core.kernel import Kernel
from gas.state.decode import Decoder, NewActor, actor_shape
from gas.state.encode import Encoder
from gas.state.shapes import Plain, check, listed


def records_of(actor: Actor) -> list[Plain]:
    """Its own record, and then those of the despawned actors that it refers to."""
    encoder = Encoder()
    encoder.ref(actor)
    probe = actor._kernel.probe
    return [probe(_record, each, encoder) for each in encoder.mentioned if not each._alive]


def _record(actor: Actor, encoder: Encoder) -> Plain:
    """A reload does not reach an actor that only the game holds, so it may name what is gone."""
    kernel = actor._kernel
    defined = tuple(each for each in actor._remains if each.rule.name in kernel.rules.effects)
    put(kernel.log, actor, "_remains", defined)
    return encoder.actor(actor)


def restored(
    kernel: Kernel, records: list[Plain], new_actor: NewActor, known: dict[int, Actor]
) -> Actor:
    """The actor of the first record. `known` holds those that exist already, and gains the rest."""
    check(listed(actor_shape, least=1), records, "a despawned actor")
    written = len(kernel.log)
    try:
        new = [each for each in records if each["id"] not in known]
        Decoder(kernel, new_actor, known).write_actors(new)
    finally:
        del kernel.log[written:]  # The records are the game's, and no part of the world.
    return known[records[0]["id"]]
