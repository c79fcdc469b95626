"""The server's picture of what clients have been told, and what has changed since."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from attrs import Factory, define

from gas.api import World
from gas.engine.actors.actor import Actor
from gas.engine.listeners.records import CUES, GameplayCue
from gas.net.changes import Changes
from gas.net.patches import difference
from gas.net.secrecy import EVERYONE, OWNER, Secrecy
from gas.net.views import Viewer
from gas.state import Encoder, Plain, encode_scalars

_Cues = tuple[GameplayCue, "_Cues"] | None  # the newest, and those before it


@define
class News:
    """What one update may say. Actors are named by their ids as text, as on the wire."""

    world: Plain
    patches: dict[str, Plain] = Factory(dict)  # to the views that everyone has
    replaced: dict[str, Plain] = Factory(dict)  # the views that those patches apply to
    forgotten: list[str] = Factory(list)
    cues: list[tuple[int, Any, Any]] = Factory(list)  # the target, for everyone, for its owner


def _news_in(old: Plain, new: Plain) -> Plain:
    patch = difference(old, new)
    # Hidden effects use up ids too. Alone, that would tell a client when one lands.
    return {} if patch.keys() == {"serial"} else patch


class Feed:
    """Encodes each changed actor once, however many clients there are."""

    def __init__(self, world: World, share_rolls: bool) -> None:
        self.content = world.content
        self.secrecy = Secrecy(world.content)
        self.public: dict[str, Plain] = {}
        self.private: dict[str, Plain] = {}  # of the actors that have owners
        self._world = world
        self._everyone = Viewer(self.secrecy, EVERYONE)
        self._owner = Viewer(self.secrecy, OWNER, share_rolls)
        self._changes = Changes(world)
        self._unseen: dict[Actor, None] = dict.fromkeys(world)
        self._mentions: dict[str, list[Actor]] = {}
        self._dead: set[str] = set()
        self._cues: _Cues = None  # journalled, so that a restore takes its cues back
        self._refreshes = self._refreshes_that_stand = 0  # The second is journalled.
        self.subscription = world._listen(CUES, self._hear, lambda cue: cue.instance is None)

    def _hear(self, cue: GameplayCue) -> None:
        self._world._kernel.history.put(self, "_cues", (cue, self._cues))

    def _take_cues(self) -> list[GameplayCue]:
        cues = []
        while self._cues:
            cue, self._cues = self._cues
            cues.append(cue)
        return cues[::-1]

    @property
    def undone(self) -> bool:
        """Whether a restore has taken back something that clients have been told."""
        return self._refreshes_that_stand != self._refreshes

    def look_again(self, actor: Actor) -> None:
        self._unseen[actor] = None

    def refresh(self, owned: Collection[Actor]) -> News:
        touched, self._unseen = self._unseen | self._changes.touched(), {}
        self._changes.learn(touched)
        self._refreshes += 1
        self._world._kernel.history.put(self, "_refreshes_that_stand", self._refreshes)
        self._changes.restart()
        scalars = encode_scalars(self._world._kernel)
        del scalars["seed"]
        news, encoder = News(scalars), Encoder()
        for cue in self._take_cues():
            versions = self._everyone.cue(cue, encoder), self._owner.cue(cue, encoder)
            news.cues.append((cue.actor.id, *versions))
        for actor in touched:
            if actor._alive or str(actor.id) in self.public:
                encoder.ref(actor)
        for actor in encoder.mentioned:  # It grows: a despawned actor may be new to clients.
            if actor in touched or str(actor.id) not in self.public:
                for other in self._look_at(actor, actor in owned, news):
                    encoder.ref(other)
        if self._dead and touched:
            self._forget(encoder.mentioned, news)
        return news

    def _look_at(self, actor: Actor, owned: bool, news: News) -> list[Actor]:
        key, encoder = str(actor.id), Encoder()
        plain = encoder.actor(actor)
        old, new = self.public.get(key, {}), self._everyone.view(actor, plain)
        if patch := _news_in(old, new):
            self.public[key], news.patches[key], news.replaced[key] = new, patch, old
        if not owned:
            self.private.pop(key, None)
        elif _news_in(self.private.get(key, {}), new := self._owner.view(actor, plain)):
            self.private[key] = new
        self._mentions[key] = encoder.mentioned
        if not actor._alive:
            self._dead.add(key)
        return encoder.mentioned

    def _forget(self, just_mentioned: list[Actor], news: News) -> None:
        """Drop the despawned actors that nothing refers to any more."""
        lists = (just_mentioned, *self._mentions.values())
        needed = {str(each.id) for mentioned in lists for each in mentioned if not each._alive}
        news.forgotten = sorted(self._dead - needed)
        for key in news.forgotten:
            self._dead.remove(key)
            self.private.pop(key, None)
            del self.public[key], self._mentions[key]
