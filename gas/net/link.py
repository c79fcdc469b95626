"""A connection within one process: for a host who also plays, and for testing a bad network."""

from __future__ import annotations

import random
from collections import deque
from collections.abc import Callable

from gas.engine.core.values import as_int, number
from gas.errors import GasError, shown
from gas.net.client import Client
from gas.net.protocol import Message
from gas.net.server import Server
from gas.net.serving.connection import Connection

End = Client | Connection
Line = deque[tuple[float, object]]


def span(seconds: float, what: str) -> float:
    if number(seconds, what) < 0:
        raise GasError(f"{what} cannot be negative")
    return seconds


class Link:
    """Joins a client to a server. Call its `tick` each frame, between theirs.

    `latency` is the round trip in seconds, and each message takes up to `jitter` more. Like TCP,
    it loses nothing and keeps the order. Each message is passed through `tap` as it is sent.
    """

    def __init__(
        self,
        server: Server,
        client: Client,
        latency: float = 0.0,
        jitter: float = 0.0,
        *,
        seed: int = 0,
        tap: Callable[[Message], object] = lambda message: message,
    ) -> None:
        if not (isinstance(server, Server) and isinstance(client, Client)):
            raise GasError("a Link takes a Server, then a Client")
        self.latency, self.jitter = span(latency, "the latency"), span(jitter, "the jitter")
        self._client, self._connection, self._tap = client, server.connect(), tap
        if (whole_seed := as_int(seed)) is None:
            raise GasError(f"the seed must be a whole number, not {shown(seed)}")
        self._random = random.Random(whole_seed)
        self._now = self._stalled_until = 0.0
        self._up: Line = deque()
        self._down: Line = deque()
        self._session = client.open()

    def tick(self, seconds: float) -> None:
        """Let time pass on the line, and deliver what has arrived."""
        self._now += span(seconds, "the time to pass")
        client, connection = self._client, self._connection
        if client.session is not self._session:
            return connection.close()
        self._carry(client, self._up, connection)
        self._carry(connection, self._down, client)

    def _carry(self, sender: End, line: Line, receiver: End) -> None:
        for message in sender.outgoing():
            delay = self.latency / 2 + self._random.uniform(0, self.jitter)
            line.append((self._now + delay, self._tap(message)))
        while line and max(line[0][0], self._stalled_until) <= self._now:
            receiver.receive(line.popleft()[1])

    def stall(self, seconds: float) -> None:
        """Deliver nothing, either way, for this long."""
        self._stalled_until = self._now + span(seconds, "a stall")

    def close(self) -> None:
        """Cut the line. What is on its way is lost."""
        self._connection.close()
        if self._client.session is self._session:
            self._client.close()
