"""The actors that a client's prediction spawns. Each stays one object through corrections."""

from __future__ import annotations

from gas.api.persistence import new_component
from gas.engine.actors.actor import Actor
from gas.engine.actors.lifecycle import blank
from gas.engine.actors.rules import ActorRule
from gas.engine.core.kernel import Kernel


class Summons:
    """A correction undoes a predicted spawn, which a replay or the server then makes again."""

    def __init__(self) -> None:
        self._predicted: dict[int, Actor] = {}

    def new_actor(self, kernel: Kernel, kind: ActorRule, source: Actor | None) -> Actor:
        actor = self.take(kernel.spawned + 1, kind.name) or new_component(kernel, kind, source)
        self._predicted[actor.id] = actor
        return actor

    def take(self, actor_id: int, kind: str) -> Actor | None:
        """The undone actor of this id and kind, blank but for its body and its listeners."""
        actor = self._predicted.pop(actor_id, None)
        if actor is None or actor._alive is not None or actor._kind.name != kind:
            return None
        body, listeners = actor.body, actor._listeners
        blank(actor._kernel, actor, actor._kind, actor_id)
        actor.body, actor._listeners = body, listeners
        actor._kernel.dispatcher.tune(actor)
        return actor

    def forget(self, spawned: int) -> None:
        """The server has given out the ids up to this one."""
        self._predicted = {key: each for key, each in self._predicted.items() if key > spawned}
