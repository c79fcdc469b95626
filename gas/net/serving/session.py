"""What the server keeps for one connected player: what it has asked, and what it is owed."""

from __future__ import annotations

from collections.abc import Mapping, Set

from gas.engine.tooling import Actor
from gas.net.patches import difference
from gas.net.protocol import Message
from gas.net.requests import Result, write_reason
from gas.net.secrets.levels import OWNER, TEAM, Level
from gas.net.serving.connection import Connection
from gas.net.serving.feed import Feed
from gas.net.serving.sight import Sight
from gas.state import Plain


class Session:
    """`digest` is that of the rules which the client has or has been sent, or None to send them."""

    def __init__(self, connection: Connection, player: str, digest: str) -> None:
        self.connection, self.player = connection, player
        self.digest: str | None = digest
        self.asked = self.reached = 0  # requests that have come, and that have been run
        self.last_at = 0  # when the latest of its requests and messages is to run
        self.lag = 0  # how far in the past the player was looking, at the latest to have run
        self.results: dict[int, Result] = {}  # by number, until they are answered
        self.held: dict[tuple[str, int, str], None] = {}  # what it would let go of on leaving
        self.pong: list[int] | None = None
        self.messages: list[object] = []
        self._feed: Feed | None = None
        self._reached_told = 0
        self._world: Plain = {}
        self._levels: Mapping[Actor, Level] = {}
        self._scale: float | None = None

    def send_update(
        self, feed: Feed, visible: Set[Actor] | None, levels: Mapping[Actor, Level], clock: Plain
    ) -> None:
        """Send what has changed for this client, if anything has."""
        parts = {} if feed is self._feed else self._start(feed) | {"fog": visible is not None}
        parts |= self._sight.update(visible, levels)
        parts["answers"], parts["messages"] = self._answers(feed), self.messages
        parts["reached"] = self.reached != self._reached_told and self.reached
        parts["pong"] = self.pong
        update: Message = {key: part for key, part in parts.items() if part}
        if "player" in update:
            update.pop("cues", None)  # They were played before the client came.
        if self.pong or clock["scale"] != self._scale:
            update["clock"] = [clock["real"], feed.scalars["now"], clock["scale"]]
        if levels != self._levels:
            update |= self._changed_ids(levels)
        world = difference(self._world, feed.scalars)
        if update or "turns" in world:
            self.connection._send({"kind": "update", "world": world, **update})
            self._world, self._scale, self._reached_told = (
                feed.scalars,
                clock["scale"],
                self.reached,
            )
            self.pong, self.messages = None, []

    def _start(self, feed: Feed) -> Plain:
        """The parts of a first update, after which the client has been told nothing else."""
        self._feed, self._sight = feed, Sight(feed)
        self._world, self._levels, self._scale = {}, {}, None
        outdated, self.digest = self.digest != feed.content.digest, feed.content.digest
        return {"player": self.player, "content": self.digest, "rules": outdated and feed.rules}

    def _changed_ids(self, levels: Mapping[Actor, Level]) -> Plain:
        def ids(table: Mapping[Actor, Level], wanted: Level) -> list[int]:
            return sorted(actor.id for actor, level in table.items() if level == wanted)

        before, self._levels = self._levels, levels
        lists = {"owned": OWNER, "allied": TEAM}.items()
        return {key: new for key, each in lists if (new := ids(levels, each)) != ids(before, each)}

    def _answers(self, feed: Feed) -> list[list[object]]:
        ended = [number for number, result in self.results.items() if result.outcome is not None]
        answers: list[list[object]] = []
        for number in ended:
            result = self.results.pop(number)
            reasons = [write_reason(feed.secrecy.told(each)) for each in result.reasons]
            answers.append([number, result.outcome, reasons])
        return answers
