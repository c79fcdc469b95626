"""A client's copy of what the server has told it, as plain data, and what of that is new."""

from __future__ import annotations

from operator import itemgetter
from typing import Any

from attrs import Factory, define

from gas.errors import GasError
from gas.net.patches import patched
from gas.net.protocol import KEYED_BY_ID, Message
from gas.net.secrets.levels import EVERYONE, OWNER, TEAM, Level
from gas.state import Plain


def as_state(view: Plain) -> Plain:
    """What a client has been told of an actor, in the shape that `gas.state` decodes."""
    tables = (key for key in KEYED_BY_ID if key in view)
    return view | {key: sorted(view[key].values(), key=itemgetter("age")) for key in tables}


class BadUpdate(GasError):
    """The client cannot go on with what the server sent."""


@define
class Backlog:
    """What has arrived since the last correction. Actors are named by their ids."""

    patched: set[int] = Factory(set)
    values: dict[int, dict[str, float]] = Factory(dict)  # where only attributes changed
    forgotten: set[int] = Factory(set)
    appeared: set[int] = Factory(set)
    despawned: dict[int, Plain] = Factory(dict)  # the last views of those now forgotten
    cues: list[list[Any]] = Factory(list)
    first: bool = False  # The server has begun again from nothing.
    rules: Plain | None = None


class Inbox:
    def __init__(self) -> None:
        self.views: dict[int, Plain] = {}
        self.scalars: Plain = {"now": 0}
        self.owned: frozenset[int] = frozenset()
        self.allied: frozenset[int] = frozenset()
        self.digest = ""
        self.fog = False  # whether the server shows only the actors in sight
        self._backlog: Backlog | None = None

    @property
    def now(self) -> int:
        return int(self.scalars["now"])

    @property
    def stale(self) -> bool:
        return self._backlog is not None

    def level(self, actor_id: int) -> Level:
        return OWNER if actor_id in self.owned else TEAM if actor_id in self.allied else EVERYONE

    def doubt(self) -> Backlog:
        """Make a correction due."""
        self._backlog = self._backlog or Backlog()
        return self._backlog

    def drain(self) -> Backlog:
        backlog, self._backlog = self.doubt(), None
        return backlog

    def take(self, update: Message) -> None:
        """Note an update. Any number of them cost one correction."""
        if "player" in update:
            # The server sends rules once, and may begin again before the client has loaded them.
            waiting = self.doubt().rules if self.digest == update["content"] else None
            self.views, self.scalars, self.digest = {}, {}, update["content"]
            self.owned = self.allied = frozenset()
            self.fog = update.get("fog", False)
            self._backlog = Backlog(first=True, rules=update.get("rules", waiting))
        backlog, views = self.doubt(), self.views
        self.scalars = patched(self.scalars, update["world"])
        for key, patch in update.get("actors", {}).items():
            if not (key.isascii() and key.isdecimal() and len(key) < 20):
                raise GasError("an actor's id is not a number")
            views[int(key)] = patched(views.get(int(key), {}), patch)
            backlog.patched.add(int(key))
        for names, ids, numbers in update.get("values", ()):
            if len(numbers) != len(names) * len(ids):
                raise GasError("a column has too many numbers, or too few")
            rest = iter(numbers)
            for actor_id in ids:
                values, view = dict(zip(names, rest, strict=False)), views[actor_id]
                views[actor_id] = view | {"values": view["values"] | values}
                backlog.values.setdefault(actor_id, {}).update(values)
        for actor_id in update.get("forget", ()):
            if not (view := views.pop(actor_id)).get("alive", True):
                backlog.despawned[actor_id] = view
            backlog.forgotten.add(actor_id)
        backlog.appeared.update(update.get("appeared", ()))
        backlog.cues += update.get("cues", ())
        self.owned = frozenset(update.get("owned", self.owned))
        self.allied = frozenset(update.get("allied", self.allied))
