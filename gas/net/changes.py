"""Which actors have changed, read from the journal, so that the idle ones cost nothing."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from gas.api import AbilitySystemComponent, World
from gas.engine.abilities.branches import Branch
from gas.engine.actors.actor import Actor
from gas.engine.core.instance import Instance


class Changes:
    """Follows a world from `mark`, a snapshot."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._owners: dict[int, Actor] = {}  # by the `id()` of a list or table
        self._containers: dict[Actor, tuple[object, ...]] = {}  # held, so those ids stay theirs
        self.learn(world)
        self.restart()

    def restart(self) -> None:
        self.mark = self._world.snapshot()

    def touched(self) -> dict[Any, None]:
        """The actors written to since the mark. Pass them to `learn` before asking again."""
        touched: dict[Actor, None] = {}
        for version in self.mark._version.path():
            for target, _, _ in version.entries:
                if isinstance(target, Instance):
                    touched[target.owner] = None
                elif isinstance(target, AbilitySystemComponent):
                    touched[target] = None
                elif isinstance(target, Branch):
                    touched[target.run.owner] = None
                elif id(target) in self._owners:
                    touched[self._owners[id(target)]] = None
        return touched

    def learn(self, actors: Iterable[Actor]) -> None:
        """Note the lists and tables that these actors now keep their values in."""
        for actor in actors:
            for container in self._containers.pop(actor, ()):
                self._owners.pop(id(container), None)
            if actor._alive:
                self._containers[actor] = containers = (actor._cells, actor._values, actor._loose)
                self._owners.update((id(container), actor) for container in containers)
