"""The methods of a world that save it, load it and change its rules."""

from __future__ import annotations

import logging
import weakref
from collections.abc import Callable, Mapping
from copy import deepcopy
from typing import Any, Self

from gas.api.component import AbilitySystemComponent
from gas.engine.actors.actor import Actor
from gas.engine.actors.lifecycle import blank
from gas.engine.actors.rules import ActorRule
from gas.engine.core import snapshots
from gas.engine.core.kernel import Kernel
from gas.engine.core.snapshots import Snapshot
from gas.engine.core.values import living, member
from gas.errors import GasError, printable, shown
from gas.loading import Content
from gas.loading.bulk import in_bulk
from gas.loading.content import checked_content
from gas.state import Adjustment, derive, files, reloading, saves, specs, travel
from gas.state.decode import Decoder
from gas.state.roster import Roster
from gas.state.specs import Specs

Host = Mapping[str, Callable[..., Any]]

logger = logging.getLogger("gas")


def checked_host(content: Content, host: Host | None) -> Host:
    checked_content(content)
    if not isinstance(host, Mapping | None):
        raise GasError(f"host must be a dict of functions, not {shown(host)}")
    for name, function in (host or {}).items():
        content._rules.host.named(name)
        if not callable(function):
            raise GasError(f"the host function {name!r} is {shown(function)}, not a function")
    return host or {}


def new_component(kernel: Kernel, kind: ActorRule, source: Actor | None) -> AbilitySystemComponent:
    return blank(kernel, AbilitySystemComponent(), kind, kernel.spawned + 1)


class Persistence:
    __slots__ = ("_kernel", "_content", "_adjustments", "_reloaded", "_specs", "_roster")

    def __init__(self, content: Content, seed: int | str = 0, host: Host | None = None) -> None:
        host = checked_host(content, host)
        if type(seed) not in (int, str):
            raise GasError(f"a seed must be a whole number or text, not {shown(seed)}")
        self._content = content
        self._kernel = Kernel(content._rules, seed, host)
        self._kernel.new_actor = new_component
        self._kernel.world = weakref.ref(self)
        self._adjustments: tuple[Adjustment, ...] = ()
        self._reloaded = False
        self._specs: Specs = {}
        self._roster = Roster()

    @property
    def adjustments(self) -> tuple[Adjustment, ...]:
        """What the latest load, reload or import could not carry over as it was."""
        return self._adjustments

    @property
    def specs(self) -> Specs:
        """The specs that were in the save that this world was loaded from, by their names."""
        return self._specs

    def _log_adjustments(self) -> None:
        for adjustment in self._adjustments:
            logger.warning("%s", adjustment)

    def save(self, path: files.FilePath, specs: Specs | None = None) -> None:
        """Write the whole state to a file. If that fails, an older file there is left whole.

        `specs` are those that the game has yet to apply, under names of its own.
        """
        with in_bulk():
            files.write(path, self.to_data(specs))

    def to_data(self, specs: Specs | None = None) -> dict[str, Any]:
        """The whole state as dicts, lists, text and numbers, for a game's own save file."""
        with in_bulk():
            data = saves.to_data(self._kernel, self._content, specs)
        return data | {"players": self._roster.to_data()} if self._roster else data

    @classmethod
    def load(
        cls,
        path: files.FilePath,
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
            world._fill(files.read(path, "world"), drop_missing, printable(str(path)))
        world._log_adjustments()
        return world

    @classmethod
    def from_data(
        cls,
        data: dict[str, Any],
        content: Content,
        host: Host | None = None,
        *,
        drop_missing: bool = False,
    ) -> Self:
        """As `load`, from the result of `to_data`."""
        world = cls(content, host=host)
        with in_bulk():
            world._fill(data, drop_missing, "the data")
        world._log_adjustments()
        return world

    def _fill(self, given: object, drop_missing: bool, what: str) -> dict[int, Actor]:
        """Returns every actor in the data, despawned ones too."""
        data = saves.checked_save(given, what)
        migrated, held = saves.migrate(data, self._content), data.get("specs", {})
        if migrated:
            held = specs.migrate(held, migrated)
            if not drop_missing:
                saves.refuse_missing(migrated, what)
        actors = saves.load(self._kernel, data, migrated, AbilitySystemComponent)
        self._specs = specs.decode(held, Decoder(self._kernel, AbilitySystemComponent, actors))
        self._adjustments = migrated.adjustments() if migrated else ()
        if "players" in data:
            self._roster = Roster.from_data(data["players"], actors)
        return actors

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).from_data, self._recipe()

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        data, content, host = self._recipe()
        copy = memo[id(self)] = type(self).from_data(data, content, host)
        for name, function in host.items():
            # When the game is being copied too, the new world must ask the new game.
            if id(getattr(function, "__self__", None)) in memo:
                copy._kernel.host[name] = deepcopy(function, memo)
        return copy

    def _recipe(self) -> tuple[dict[str, Any], Content, Host]:
        declared = self._kernel.rules.host
        host = {name: each for name, each in self._kernel.host.items() if name in declared}
        return self.to_data(), self._content, host

    def export_actor(self, actor: Actor) -> dict[str, Any]:
        """One actor as plain data, for `import_actor` of any world. It stays in this one."""
        return travel.export(living(member(self._kernel, actor, "what is exported")), self._content)

    def import_actor(
        self, data: dict[str, Any], body: object = None, *, drop_missing: bool = False
    ) -> AbilitySystemComponent:
        """Add an exported actor under a new id. Each of its timers has as long to go as it had."""
        self._kernel.require_rest("import an actor")
        data = travel.check_traveller(data)
        new = AbilitySystemComponent
        actor = self._kernel.operate(travel.arrive, self, data, new, body, bool(drop_missing))
        self._log_adjustments()
        assert isinstance(actor, new)
        return actor

    def reload(self, content: Content, host: Host | None = None) -> tuple[Adjustment, ...]:
        """Go on under other rules, and return what could not be carried over as it was.

        If that fails, the old rules keep running. `host` adds to the world's host functions.
        """
        kernel, host = self._kernel, checked_host(content, host)
        kernel.require_rest("reload")
        old_host = dict(kernel.host)
        kernel.host.update(host)
        self._reloaded = True
        cues = derive.standing_cues(kernel, kernel.actors.values())
        try:
            with in_bulk():
                kernel.operate(reloading.reload, self, content, AbilitySystemComponent)
        finally:  # A listener's error comes after the change has been made.
            if self._content is not content:
                kernel.host.clear()
                kernel.host.update(old_host)
            derive.follow_cues(kernel, cues, list(kernel.actors.values()))
        self._log_adjustments()
        return self._adjustments

    def _restore_across_reloads(self, snapshot: Snapshot) -> None:
        kernel, content = self._kernel, self._content
        kernel.require_rest("restore")
        present = snapshots.take(kernel)
        cues = derive.standing_cues(kernel, kernel.actors.values())
        snapshots.restore(kernel, snapshot)
        if self._content is not content:
            try:
                self.reload(content)
            finally:
                if self._content is not content:
                    snapshots.restore(kernel, present)
                derive.follow_cues(kernel, cues, list(kernel.actors.values()))
