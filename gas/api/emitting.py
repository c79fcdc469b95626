"""The `emit` method, which an actor and the world share."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from gas.runtime import events
from gas.runtime.actor import Actor
from gas.runtime.kernel import Kernel
from gas.runtime.records import GameplayEvent
from gas.runtime.values import checked_params, member, tag_container

Params = Mapping[str, object] | None


class Emitting:
    __slots__ = ()
    _sim: Kernel

    def emit(
        self,
        event: str,
        source: Actor | None = None,
        params: Params = None,
        tags: Iterable[str] = (),
    ) -> GameplayEvent | None:
        """Raise an event, and return it as its triggers left it. The world's has no target."""
        sim, target = self._sim, self if isinstance(self, Actor) else None
        rule = sim.rules.event(event)
        source = target if source is None else member(sim, source, "the source")
        given = checked_params(sim, rule.signature, params)
        return sim.operate(events.emit, sim, rule, target, source, given, tag_container(sim, tags))
