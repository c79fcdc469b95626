"""What one client has been told about actors, and what it must be told next."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Set
from operator import attrgetter

from gas.engine.tooling import Actor, is_alive
from gas.net.secrets.levels import EVERYONE, OWNER, Level
from gas.net.serving.feed import Feed
from gas.net.serving.views import NOTHING, View
from gas.state import Plain

_by_id = attrgetter("id")


def _ids(actors: Iterable[Actor]) -> list[int]:
    return sorted(map(_by_id, actors))


class Sight:
    """Its work follows what the client sees and what has changed, whatever else the world holds."""

    def __init__(self, feed: Feed) -> None:
        self._feed = feed
        self._told: dict[Actor, View] = {}
        self._despawned: set[Actor] = set()  # of those, the ones kept only to be referred to
        self._mentioned_by: dict[Actor, set[Actor]] = {}
        self._visible: Set[Actor] | None = None
        self._levels: Mapping[Actor, Level] = {}
        self._new = True

    def knows(self, actor: Actor) -> bool:
        """Whether the client may hear of the actor. It keeps one that it has seen despawn."""
        visible = self._visible
        return visible is None or actor in visible or actor in self._told

    def level(self, actor: Actor) -> Level:
        return self._levels.get(actor, EVERYONE)

    def update(self, visible: Set[Actor] | None, levels: Mapping[Actor, Level]) -> Plain:
        """The parts of an update about actors. With None for `visible`, the client sees them all.

        `levels` holds the actors that it may see more of than everyone does.
        """
        feed, told = self._feed, self._told
        entered, left = self._enter_and_leave(visible)
        due = feed.changed.keys() & told.keys() | entered
        for actor in (*entered, *left) if visible is not None else ():
            due.update(self._mentioned_by.get(actor, ()))
        if levels != self._levels:
            due.update(each for each, _ in levels.items() ^ self._levels.items() if each in told)
        self._levels, self._new = levels, False

        cues, in_cues = feed.cues.rows(self, None if visible is None else {*visible, *told})
        due.update(each for each in in_cues if each not in told)
        patches, columns = self._send(due)
        unused = [each for each in self._despawned if self._unused(each, due, in_cues)]
        for actor in unused:
            self._forget(actor)
        own = [each for each in entered if levels.get(each) == OWNER]
        older = (each for each in entered.difference(own) if each.id <= feed.spawned_before)
        return {
            "actors": patches,
            "values": columns,
            "appeared": visible is not None and _ids(older),
            "forget": _ids([*left, *unused]),
            "cues": cues,
        }

    def _enter_and_leave(self, visible: Set[Actor] | None) -> tuple[set[Actor], list[Actor]]:
        told, self._visible = self._told, visible
        if visible is None:
            candidates = set[Actor](self._feed.world) if self._new else set(self._feed.changed)
            left = []
        else:
            candidates = set(visible)
            left = [each for each in told.keys() - visible if is_alive(each)]
        for actor in left:
            self._forget(actor)
        return set(filter(is_alive, candidates.difference(told))), left

    def _unused(self, actor: Actor, sent: Collection[Actor], in_cues: Collection[Actor]) -> bool:
        return actor not in self._mentioned_by and actor not in sent and actor not in in_cues

    def _send(self, due: set[Actor]) -> tuple[Plain, list[list[object]]]:
        """Patches, and columns for the actors of which only attributes have changed."""
        feed, told, level = self._feed, self._told, self._levels.get
        patches: Plain = {}
        columns: dict[tuple[str, ...], tuple[list[int], list[float]]] = {}
        queue = sorted(due, key=_by_id)
        for actor in queue:  # It grows: a despawned actor that is referred to may be new here.
            old = told.get(actor, NOTHING)
            change = feed.change(old, feed.view(actor, level(actor, EVERYONE), self.knows))
            told[actor] = view = change.view
            if change.patch:
                patches[str(actor.id)] = change.patch
            elif change.names:
                ids, numbers = columns.get(change.names) or columns.setdefault(
                    change.names, ([], [])
                )
                ids.append(actor.id)
                numbers += change.numbers
            if view.mentions is not old.mentions:
                self._note_mentions(actor, old.mentions, view.mentions)
            if change.patch:
                if not is_alive(actor):
                    self._despawned.add(actor)
                strangers = [each for each in view.mentions if each not in told]
                strangers = [each for each in strangers if each not in due and self.knows(each)]
                due.update(strangers)
                queue += strangers
        return patches, [[list(names), *column] for names, column in columns.items()]

    def _note_mentions(self, actor: Actor, old: Iterable[Actor], new: Iterable[Actor]) -> None:
        for other in old:
            self._mentioned_by[other].remove(actor)
            if not self._mentioned_by[other]:
                del self._mentioned_by[other]
        for other in new:
            self._mentioned_by.setdefault(other, set()).add(actor)

    def _forget(self, actor: Actor) -> None:
        self._despawned.discard(actor)
        self._note_mentions(actor, self._told.pop(actor).mentions, ())
