"""Which actors have been written to, read from the journal, so that the idle ones cost nothing."""

from __future__ import annotations

from gas.engine.actors.actor import Actor
from gas.engine.core import snapshots
from gas.engine.core.instance import Instance
from gas.engine.core.kernel import Kernel
from gas.engine.effects.periodic import PeriodicEffect
from gas.engine.effects.sleeping import Alarm
from gas.engine.priorities.agent import Agent
from gas.engine.tooling import written_since
from gas.state.instances import parts_of
from gas.state.replication.beats import has_only_ticked


class Writes:
    """Follows a world from `mark`, a snapshot. It sees every write only to the actors watched."""

    def __init__(self, kernel: Kernel, with_dice: bool = False) -> None:
        self._kernel, self._with_dice = kernel, with_dice
        # By the `id()` of a part of an actor: the actor, and whether that is more than attributes.
        self._parts: dict[int, tuple[Actor, bool]] = {}
        self._watched: dict[Actor, list[object]] = {}  # Holding the parts keeps those ids theirs.
        self.restart()

    def restart(self) -> None:
        self.mark = snapshots.take(self._kernel)

    def watch(self, actor: Actor) -> None:
        """Note where the actor keeps its state. Do so again after more than attributes change."""
        self.unwatch(actor)
        parts = [each for each in parts_of(actor) if not isinstance(each, Actor | Instance)]
        self._watched[actor] = parts
        for part in parts:
            self._parts[id(part)] = actor, part is not actor._cells and part is not actor._values

    def unwatch(self, actor: Actor) -> None:
        for part in self._watched.pop(actor, ()):
            self._parts.pop(id(part), None)

    def since_mark(self) -> dict[Actor, bool]:
        """Each actor that was written to, and whether more than its attributes were."""
        written: dict[Actor, bool] = {}
        ticked: dict[PeriodicEffect, dict[object, int]] = {}
        parts = self._parts
        for target, key, old in written_since(self.mark):
            if found := parts.get(id(target)):
                if found[1] or found[0] not in written:
                    written[found[0]] = found[1]
            elif isinstance(target, Instance):
                if key in ("next_tick", "ticks") and isinstance(target, PeriodicEffect):
                    ticked.setdefault(target, {}).setdefault(key, old)
                elif key not in ("links", "alarm") and not isinstance(target, Agent | Alarm):
                    written[target.owner] = True
            elif isinstance(target, Actor) and (key != "_random" or self._with_dice):
                written[target] = True
        for effect, before in ticked.items():
            if not has_only_ticked(effect, before):
                written[effect.owner] = True
        return written
