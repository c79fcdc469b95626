"""The server's end of one client: what it has been told, and what it is owed."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Any

from gas import limits
from gas.engine.actors.actor import Actor
from gas.errors import GasError
from gas.net import protocol
from gas.net.feed import Feed, News
from gas.net.patches import difference
from gas.net.protocol import Message
from gas.state import Plain
from gas.state.shapes import check

if TYPE_CHECKING:
    from gas.net.server import Server

_GREETING_TIME = protocol.TIMEOUT // 2


class Connection:
    """One client, as a transport sees the server: messages in and messages out.

    `player` is None until the client has been let in. `reason` is None until it is closed.
    `wake`, if a transport sets it, is called whenever there is something new to send.
    """

    def __init__(self, server: Server) -> None:
        self.player: str | None = None
        self.reason: str | None = None
        self.wake: Callable[[], object] = lambda: None
        self._server = server
        # Room for all that an honest client can have queued when a stall ends.
        self._allowance = protocol.Allowance(1.5 * limits.NET_RATE, 2 * limits.NET_PENDING)
        self._outbox: list[Message] = []
        self._silent = self._unread = 0

        self._asked = self._reached = self._last_at = 0
        self._results: dict[int, Any] = {}
        self._held: dict[tuple[str, int, str], None] = {}  # what it would let go of on leaving
        self._pong: list[int] | None = None

        self._world: Plain | None = None
        self._own: dict[str, Plain] = {}
        self._reached_told = 0

    def receive(self, message: object) -> None:
        """Take a message from the client. A bad one closes this connection and raises nothing."""
        if self.reason is not None:
            return
        self._silent = 0
        if not self._allowance.take():
            return self.close("too many messages")
        try:
            check(protocol.FROM_CLIENT, message, "a message")
        except GasError as error:
            return self.close(str(error))
        assert isinstance(message, dict)
        if (message["kind"] == "hello") != (self.player is None):
            return self.close("a client must say hello first, and only once")
        self._server._handle(self, message)

    def outgoing(self) -> list[Message]:
        """Take the messages to send, oldest first. Those of a closed connection end with `bye`."""
        messages, self._outbox, self._unread = self._outbox, [], 0
        return messages

    def close(self, reason: str = "the connection was closed") -> None:
        """End it, and tell the client why. Closing twice does nothing."""
        if self.reason is None:
            self.reason = reason
            self._outbox.clear()
            self._send({"kind": "bye", "reason": reason})
            self._server._drop(self)

    def _send(self, message: Message) -> None:
        self._outbox.append(message)
        self.wake()

    def _age(self, step: int) -> None:
        self._allowance.refill(step)
        self._silent += protocol.waited(step)
        self._unread += protocol.waited(step) if self._outbox else 0
        if self._silent > (_GREETING_TIME if self.player is None else protocol.TIMEOUT):
            self.close("the client has gone silent")
        elif self._unread > protocol.TIMEOUT:
            self.close("the client has stopped reading")

    def _update(self, feed: Feed, news: News, actors: Collection[Actor]) -> None:
        """Send what has changed for this client, if anything has."""
        first = self._world is None
        own = {str(actor.id): feed.private[str(actor.id)] for actor in actors}
        patches = dict(feed.public if first else news.patches)
        for key in own | self._own:
            # An owner has a view of its own in place of everyone's.
            patches.pop(key, None)
            told = {} if first else news.replaced.get(key, feed.public[key])
            old = self._own.get(key, told)
            new = own[key] if key in own else feed.public[key]
            if new is not old and (patch := difference(old, new)):
                patches[key] = patch
        cues = [mine if str(target) in own else anyone for target, anyone, mine in news.cues]
        parts = {
            "player": first and self.player,
            "actors": patches,
            "forget": not first and news.forgotten,
            "cues": not first and [cue for cue in cues if cue],
            "reached": self._reached != self._reached_told and self._reached,
            "answers": self._answers(feed),
            "pong": self._pong,
        }
        update = {key: part for key, part in parts.items() if part}
        if own.keys() != self._own.keys():
            update["owned"] = sorted(map(int, own))
        world = difference(self._world or {}, news.world)
        if update or "turns" in world:
            self._send({"kind": "update", "world": world, **update})
            self._world, self._reached_told, self._pong = news.world, self._reached, None
        self._own = own

    def _answers(self, feed: Feed) -> list[list[Any]]:
        answers = [
            [number, result.outcome, [feed.secrecy.told(reason) for reason in result.reasons]]
            for number, result in self._results.items()
            if result.outcome is not None
        ]
        for number, *_ in answers:
            del self._results[number]
        return answers
