"""The methods of a world that save it, load it and change its rules."""

from __future__ import annotations

import logging
import weakref
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from operator import getitem
from typing import Self

from attrs import evolve

from gas.api.component import AbilitySystemComponent
from gas.engine.actors.actor import Actor
from gas.engine.actors.lifecycle import blank
from gas.engine.actors.rules import ActorRule
from gas.engine.core import snapshots
from gas.engine.core.kernel import Kernel
from gas.engine.core.snapshots import Snapshot
from gas.engine.core.values import checked_seed, living, member, time_step
from gas.errors import GasError, printable, shown
from gas.loading import Content
from gas.loading.bulk import in_bulk
from gas.loading.content import checked_content
from gas.state import Adjustment, actor_transfer, derive, despawned, files, reloading, saves, specs
from gas.state.checksums import Checksums
from gas.state.decode import Decoder, despawned_in_use
from gas.state.roster import Roster
from gas.state.shapes import Plain
from gas.state.specs import Specs

Host = Mapping[str, Callable[..., object]]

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
    __slots__ = (
        "_kernel",
        "_content",
        "_adjustments",
        "_reloaded",
        "_specs",
        "_roster",
        "_checksums",
        "_despawned",
    )

    def __init__(self, content: Content, seed: int | str = 0, host: Host | None = None) -> None:
        host = checked_host(content, host)
        self._content = content
        self._kernel = Kernel(content._rules, checked_seed(seed), host)
        self._kernel.new_actor = new_component
        self._kernel.world = lambda: self
        self._adjustments: tuple[Adjustment, ...] = ()
        self._reloaded = False
        self._specs: Specs = {}
        self._roster = Roster()
        self._checksums = Checksums()
        # Those that were loaded, so that a copied game and its world hold the same objects.
        self._despawned = weakref.WeakValueDictionary[int, Actor]()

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

    def to_data(self, specs: Specs | None = None) -> Plain:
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
        self._despawned.update((key, each) for key, each in actors.items() if not each._alive)
        return actors

    # Copying and pickling. Bodies and host functions come after the world has been made, since
    # they may lead back to it.

    def __reduce__(self) -> tuple[object, ...]:
        arguments = self.to_data(), self._content
        return type(self).from_data, arguments, (self._host(), self._bodies())

    def __setstate__(self, state: tuple[Host, dict[int, object]]) -> None:
        host, bodies = state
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

    def _host(self) -> Host:
        declared = self._kernel.rules.host
        return {name: each for name, each in self._kernel.host.items() if name in declared}

    def _bodies(self) -> dict[int, object]:
        actors = self._kernel.actors | despawned_in_use(self._kernel)
        return {key: actor.body for key, actor in actors.items() if actor.body is not None}

    def _reduce_actor(self, actor: Actor) -> tuple[object, ...]:
        """How to find the same actor in a copy of this world."""
        if member(self._kernel, actor, "what is copied")._alive:
            return getitem, (self, actor.id)
        state = None, {"body": actor.body}
        return despawned_copy, (self, despawned.records_of(actor)), state

    # Moving actors between worlds

    def export_actor(self, actor: Actor) -> Plain:
        """One actor as plain data, for `import_actor` of any world. It stays in this one."""
        return actor_transfer.export(self._kernel, self._content, self._party([actor]))

    def export_actors(self, actors: Iterable[Actor]) -> Plain:
        """A party as plain data, with the links between its members, for `import_actors`."""
        if isinstance(actors, Actor | str) or not isinstance(actors, Iterable):
            raise GasError(f"expected a list of actors to export, got {shown(actors)}")
        party = self._party(actors)
        with in_bulk():
            return actor_transfer.export(self._kernel, self._content, party, len(party))

    def _party(self, actors: Iterable[Actor]) -> list[Actor]:
        party = [living(member(self._kernel, each, "what is exported")) for each in actors]
        if len(set(party)) < len(party):
            raise GasError("an actor is listed twice among those to export")
        return party

    def import_actor(
        self,
        data: Mapping[str, object],
        body: object = None,
        *,
        elapsed: float = 0,
        drop_missing: bool = False,
    ) -> AbilitySystemComponent:
        """Add an exported actor under a new id. Each of its timers has as long to go as it had.

        `elapsed` is as for `import_actors`.
        """
        actor = actor_transfer.checked_actor(data)
        return self.import_actors(actor, elapsed, bodies=[body], drop_missing=drop_missing)[0]

    def import_actors(
        self,
        data: Mapping[str, object],
        elapsed: float = 0,
        *,
        bodies: Sequence[object] | None = None,
        drop_missing: bool = False,
    ) -> list[AbilitySystemComponent]:
        """Add an exported party under new ids, and return its members in the order of export.

        The party first lives through `elapsed` seconds by itself, while this world stands still.
        """
        kernel, flicks = self._kernel, time_step(elapsed)
        kernel.require_rest("import an actor", previews=True)
        party = actor_transfer.checked_party(data)
        count = party.get("members", 1)
        if bodies is not None and (not isinstance(bodies, Sequence) or len(bodies) != count):
            raise GasError(f"bodies must be a list of {count}, one for each member of the party")
        first_id, noted = kernel.spawned, None
        if flicks:
            party, noted = self._after(flicks, party, bodies, drop_missing)
        members = self._arrive(party, bodies, drop_missing)
        if noted is not None:
            moved = (evolve(e, actors=tuple(n + first_id for n in e.actors)) for e in noted)
            kernel.history.put(self, "_adjustments", tuple(moved))
        self._log_adjustments()
        return members

    def _arrive(
        self, party: Plain, bodies: Sequence[object] | None, drop_missing: bool
    ) -> list[AbilitySystemComponent]:
        new = AbilitySystemComponent
        members = self._kernel.operate(
            actor_transfer.arrive, self, party, new, bodies, bool(drop_missing)
        )
        return [each for each in members if isinstance(each, new)]

    def _after(
        self, flicks: int, party: Plain, bodies: Sequence[object] | None, drop_missing: bool
    ) -> tuple[Plain, tuple[Adjustment, ...]]:
        """The party as it is after that long in an empty world, whose time ends at this one's."""
        kernel = self._kernel
        away = type(self)(self._content, kernel.seed, self._host())
        away._kernel.now, away._kernel.dice = max(kernel.now - flicks, 0), kernel.dice
        members = away._arrive(party, bodies, drop_missing)
        away._kernel.advance(away._kernel.now + flicks, 0.0)
        everyone = [*dict.fromkeys([*members, *away._kernel.actors.values()])]
        aged = actor_transfer.export(away._kernel, self._content, everyone, len(members))
        return aged, away._adjustments

    # Changing the rules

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


def despawned_copy(world: Persistence, records: list[Plain]) -> Actor:
    """Pickles name this function, so it must stay where it is."""
    known = dict(world._despawned)
    actor = despawned.restored(world._kernel, records, AbilitySystemComponent, known)
    world._despawned.update(known)
    return actor
