"""The server's views of its actors, and what has changed since the last update."""

from __future__ import annotations

from collections.abc import Callable, Collection
from functools import cached_property

from gas.api import World
from gas.engine.core.dice import first_state
from gas.engine.tooling import Actor, is_alive, kernel_of, kind_of, random_state_of
from gas.net.secrets.levels import OWNER, Level
from gas.net.secrets.secrecy import Secrecy
from gas.net.secrets.taint import Taint
from gas.net.serving.cue_feed import CueFeed
from gas.net.serving.views import Change, View, Viewer, change_between
from gas.state import Plain, encode_scalars
from gas.state.replication.attributes import AttributeReader
from gas.state.replication.writes import Writes

_Audience = Level | tuple[Level, tuple[Actor, ...]]
"""A level, with those of the actors that a view mentions which its viewer cannot see."""


class Feed:
    """Encodes an actor only when someone sees it, and then once for all who see it alike.

    `changed` holds the actors that were written to before the latest `refresh`, and
    `spawned_before` is the id of the newest actor at the one before that.
    """

    def __init__(self, world: World, share_rolls: bool) -> None:
        self.world, self.content = world, world.content
        self.secrecy = Secrecy(world.content)
        self._tainted = Taint(self.secrecy).places
        self.cues = CueFeed(world, self.secrecy, self._viewer)
        self._kernel, self._share_rolls = kernel_of(world), share_rolls
        self._writes = Writes(self._kernel, with_dice=share_rolls)
        self.changed: dict[Actor, bool] = {}
        self.scalars = encode_scalars(self._kernel, "everyone")
        self.spawned_before = 0
        self._views: dict[Actor, dict[_Audience, View]] = {}
        self._revalued: dict[Actor, dict[_Audience, View]] = {}  # right but for their attributes
        self._despawned: list[Actor] = []
        self._changes: dict[tuple[View, View], Change] = {}
        self._readers: dict[tuple[object, Level], AttributeReader] = {}
        self._refreshes = self._refreshes_that_stand = 0  # The second is journalled.

    @cached_property
    def rules(self) -> Plain:
        return self.content.to_data()

    def differs_only_in_text(self, other: Feed) -> bool:
        """Whether the two have the same rules, but not the same tooltips, say."""
        return self.content.digest == other.content.digest and self.rules != other.rules

    @property
    def undone(self) -> bool:
        """Whether a restore has taken back something that clients have been told."""
        return self._refreshes_that_stand != self._refreshes

    def refresh(self) -> None:
        self.changed, self._changes = self._writes.since_mark(), {}
        self.cues.refresh()
        self._refreshes += 1
        self._kernel.history.put(self, "_refreshes_that_stand", self._refreshes)
        self._writes.restart()
        self.spawned_before = self.scalars["spawned"]
        self.scalars = encode_scalars(self._kernel, "everyone")
        out_of_sight = [each for each in self._revalued if each not in self._views]
        for actor in (*out_of_sight, *self._despawned):
            self._views.pop(actor, None)
            self._writes.unwatch(actor)
        self._revalued, self._despawned = {}, []
        for actor, deeply in self.changed.items():
            if views := self._views.pop(actor, None):
                self._revalued[actor] = {} if deeply else views

    def view(self, actor: Actor, level: Level, knows: Callable[[Actor], bool]) -> View:
        views = self._views.get(actor) or self._start_viewing(actor)
        view = views.get(level) or self._make(actor, level, ())
        if view.mentions and (unseen := tuple([each for each in view.mentions if not knows(each)])):
            return views.get((level, unseen)) or self._make(actor, level, unseen)
        return view

    def change(self, old: View, new: View) -> Change:
        change = self._changes.get((old, new))
        if change is None:
            change = self._changes[old, new] = change_between(old, new)
        return change

    def _start_viewing(self, actor: Actor) -> dict[_Audience, View]:
        if not is_alive(actor):
            self._despawned.append(actor)
        elif not self._revalued.get(actor):
            self._writes.watch(actor)
        return self._views.setdefault(actor, {})

    def _viewer(self, actor: Actor, level: Level, unseen: Collection[Actor]) -> Viewer:
        return Viewer(self.secrecy, self._tainted, actor, level, unseen)

    def _make(self, actor: Actor, level: Level, unseen: tuple[Actor, ...]) -> View:
        audience: _Audience = (level, unseen) if unseen else level
        earlier = self._revalued.get(actor)
        if earlier and audience in earlier:
            rest, mentions = earlier[audience].rest, earlier[audience].mentions
        else:
            viewer = self._viewer(actor, level, unseen)
            rest = viewer.rest()
            mentions = tuple(each for each in (*viewer.mentioned, *unseen) if each is not actor)
            if self._share_rolls and level >= OWNER:
                drawn = random_state_of(actor)
                rest["random"] = first_state(self.world.seed, actor.id) if drawn is None else drawn
        view = View(rest, mentions, *self._reader(actor, level).read(actor))
        self._views[actor][audience] = view
        return view

    def _reader(self, actor: Actor, level: Level) -> AttributeReader:
        key = kind_of(actor), level
        reader = self._readers.get(key)
        if reader is None:
            levels = self.secrecy.attributes_of(actor)
            told = self.secrecy.kind_as_told(actor, level).layout.attributes
            shown = {name for name in told if levels[name] <= level}
            reader = self._readers[key] = AttributeReader(actor, shown.__contains__)
        return reader
