"""The `emit` method, which an actor and the world share."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from gas.engine.actors.actor import Actor
from gas.engine.core.kernel import Kernel
from gas.engine.core.values import checked_params, member, tag_container
from gas.engine.events import emitting
from gas.engine.listeners.records import GameplayEvent

Params = Mapping[str, object] | None


class Emitting:
    __slots__ = ()
    _kernel: Kernel

    def emit(
        self,
        event: str,
        source: Actor | None = None,
        params: Params = None,
        tags: Iterable[str] = (),
    ) -> GameplayEvent | None:
        """Raise an event, and return it as its triggers left it. The world's has no target."""
        kernel, target = self._kernel, self if isinstance(self, Actor) else None
        rule = kernel.rules.event(event)
        source = target if source is None else member(kernel, source, "the source")
        given = checked_params(kernel, rule.signature, params)
        return kernel.operate(
            emitting.emit, kernel, rule, target, source, given, tag_container(kernel, tags)
        )
