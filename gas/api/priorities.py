"""The methods of an actor that hand it a priority list."""

from __future__ import annotations

from collections.abc import Iterable

from gas.engine.actors.actor import Actor
from gas.engine.core.values import game_value, living
from gas.engine.priorities import following


class PriorityMethods(Actor):
    __slots__ = ()

    def follow(
        self, priority_list: str, enemies: Iterable[Actor] = (), allies: Iterable[Actor] = ()
    ) -> None:
        """Let a priority list play this actor. Call it again when its enemies or allies change."""
        kernel = self._kernel
        rule = kernel.rules.priority_lists.named(priority_list)
        foes = game_value(kernel, enemies, "enemies", "actors")
        friends = game_value(kernel, allies, "allies", "actors")
        kernel.operate(following.follow, living(self), rule, foes, friends)

    def stop_following(self) -> None:
        """Take its priority list away. Inputs that the list holds down are released."""
        self._kernel.operate(following.stop_following, self)

    @property
    def following(self) -> str | None:
        """The name of the priority list that plays it, if one does."""
        return None if self._agent is None else self._agent.rule.name
