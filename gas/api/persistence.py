"""The methods of a world that save it, load it, copy it and change its rules."""

from __future__ import annotations

from collections.abc import Mapping
from copy import deepcopy
from operator import getitem
from typing import Self

from gas import state
from gas.api.actor_transfer import ActorTransfer
from gas.api.component import AbilitySystemComponent
from gas.api.world_base import Host as Host
from gas.api.world_base import checked_host
from gas.api.world_base import new_component as new_component
from gas.engine.actors.actor import Actor
from gas.engine.core import snapshots
from gas.engine.core.snapshots import Snapshot
from gas.engine.core.values import member
from gas.errors import printable
from gas.loading import Content
from gas.loading.bulk import in_bulk
from gas.outputs import FilePath
from gas.state import Adjustment, specs
from gas.state.roster import Roster
from gas.state.shapes import Plain
from gas.state.specs import Specs


class Persistence(ActorTransfer):
    __slots__ = ()

    def save(self, path: FilePath, specs: Specs | None = None) -> None:
        """Write the whole state to a file. If that fails, an older file there is left whole.

        `specs` are those that the game has yet to apply, under names of its own.
        """
        with in_bulk():
            state.files.write(path, self.to_data(specs))

    def to_data(self, specs: Specs | None = None) -> Plain:
        """The whole state as dicts, lists, text and numbers, for a game's own save file."""
        with in_bulk():
            data = state.saves.to_data(self._kernel, self._content, specs)
        return data | {"players": self._roster.to_data()} if self._roster else data

    @classmethod
    def load(
        cls,
        path: FilePath,
        content: Content,
        host: Host | None = None,
        *,
        drop_missing: bool = False,
    ) -> Self:
        """The world that `save` wrote, under the same content or a later version of it.

        A definition that the content lacks is an error, unless `drop_missing` is set.
        """
        world = cls(content, host=host)
        with in_bulk():
            world._fill(state.files.read(path, "world"), drop_missing, printable(str(path)))
        world._log_adjustments()
        return world

    @classmethod
    def from_data(
        cls,
        data: Mapping[str, object],
        content: Content,
        host: Host | None = None,
        *,
        drop_missing: bool = False,
    ) -> Self:
        """As `load`, from the result of `to_data`, or any mappings and sequences equal to it."""
        world = cls(content, host=host)
        with in_bulk():
            world._fill(data, drop_missing, "the data")
        world._log_adjustments()
        return world

    def _fill(self, given: object, drop_missing: bool, what: str) -> dict[int, Actor]:
        """Returns every actor in the data, despawned ones too."""
        data = state.saves.checked_save(given, what)
        migrated, held = state.saves.migrate(data, self._content), data.get("specs", {})
        if migrated:
            held = specs.migrate(held, migrated)
            if not drop_missing:
                state.saves.refuse_missing(migrated, what)
        actors = state.saves.load(self._kernel, data, migrated, AbilitySystemComponent)
        self._specs = specs.decode(
            held, state.decode.Decoder(self._kernel, AbilitySystemComponent, actors)
        )
        self._adjustments = migrated.adjustments() if migrated else ()
        if "players" in data:
            self._roster = Roster.from_data(data["players"], actors)
        self._despawned.update((key, each) for key, each in actors.items() if not each._alive)
        return actors

    # Copying and pickling. Bodies and host functions come after the world has been made, since
    # they may lead back to it.

    def __reduce__(self) -> tuple[object, ...]:
        arguments = self.to_data(), self._content
        return type(self).from_data, arguments, (self._host(), self._bodies())

    def __setstate__(self, parts: tuple[Host, dict[int, object]]) -> None:
        host, bodies = parts
        self._kernel.host.update(host)
        for actor_id, body in bodies.items():
            (self._kernel.actors.get(actor_id) or self._despawned[actor_id]).body = body

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        copy = memo[id(self)] = type(self).from_data(self.to_data(), self._content)
        bodies, host = deepcopy(self._bodies(), memo), dict(self._host())
        for name, function in host.items():
            # When the game is being copied too, the new world must ask the new game.
            if id(getattr(function, "__self__", None)) in memo:
                host[name] = deepcopy(function, memo)
        copy.__setstate__((host, bodies))
        return copy

    def _bodies(self) -> dict[int, object]:
        actors = self._kernel.actors | state.despawned_in_use(self._kernel)
        return {key: actor.body for key, actor in actors.items() if actor.body is not None}

    def _reduce_actor(self, actor: Actor) -> tuple[object, ...]:
        """How to find the same actor in a copy of this world."""
        if member(self._kernel, actor, "what is copied")._alive:
            return getitem, (self, actor.id)
        fields = None, {"body": actor.body}
        return despawned_copy, (self, state.despawned.records_of(actor)), fields

    # Changing the rules

    def reload(self, content: Content, host: Host | None = None) -> tuple[Adjustment, ...]:
        """Go on under other rules, and return what could not be carried over as it was.

        If that fails, the old rules keep running. `host` adds to the world's host functions.
        """
        kernel, host = self._kernel, checked_host(content, host)
        kernel.require_rest("reload")
        kernel.dispatcher.check_reload()
        old_host = dict(kernel.host)
        kernel.host.update(host)
        self._reloaded = True
        try:
            state.reloading.point_listeners_at(kernel, content)  # They hear the reload's changes.
            with in_bulk():
                kernel.operate(state.reloading.reload, self, content, AbilitySystemComponent)
        finally:  # A listener's error comes after the change has been made.
            if self._content is not content:
                kernel.host.clear()
                kernel.host.update(old_host)
                state.reloading.point_listeners_at(kernel, self._content)
            kernel.dispatcher.match_lasting_cues()
        self._log_adjustments()
        return self._adjustments

    def _restore_across_reloads(self, snapshot: Snapshot) -> None:
        kernel, content = self._kernel, self._content
        kernel.require_rest("restore")
        present = snapshots.take(kernel)
        snapshots.restore(kernel, snapshot)
        if self._content is not content:
            try:
                self.reload(content)
            finally:
                if self._content is not content:
                    snapshots.restore(kernel, present)
                kernel.dispatcher.match_lasting_cues()


def despawned_copy(world: Persistence, records: list[Plain]) -> Actor:
    """Pickles name this function, so it must stay where it is."""
    known = dict(world._despawned)
    actor = state.despawned.restored(world._kernel, records, AbilitySystemComponent, known)
    world._despawned.update(known)
    return actor
