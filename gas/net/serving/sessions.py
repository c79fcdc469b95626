"""The players who are connected: greeting them, passing on what they send, and seeing them off."""

from __future__ import annotations

import logging
from collections.abc import Callable

from gas.api import World
from gas.errors import GasError
from gas.net.protocol import Message
from gas.net.serving.admission import Admission
from gas.net.serving.connection import Connection
from gas.net.serving.referee import Referee
from gas.net.serving.session import Session

logger = logging.getLogger("gas.net")

Hook = Callable[[str], object] | None


class Sessions:
    """`clock` is the server's real time: the sum of its steps, whatever the time scale."""

    def __init__(
        self, world: World, admission: Admission, referee: Referee, on_join: Hook, on_leave: Hook
    ) -> None:
        self.by_player: dict[str, Session] = {}
        self.clock = 0
        self._world, self._admission, self._referee = world, admission, referee
        self._on_join, self._on_leave = on_join, on_leave
        self._leavers: list[Session] = []

    def handle(self, connection: Connection, message: Message) -> None:
        if connection.player is None:
            self._greet(connection, message)
        if connection.player is None or connection.reason is not None:
            return
        session = self.by_player[connection.player]
        if message["kind"] in ("hello", "ping"):
            session.pong = [message["sent"], self.clock]
        else:
            self._referee.queue(session, message)

    def _greet(self, connection: Connection, hello: Message) -> None:
        self._admission.digests.add(self._world.content.digest)
        try:
            try:
                player = self._admission.admit(connection, hello, self.by_player)
            except GasError as error:
                return connection.close(str(error))
            self.kick(player, "the player has connected again")
            self.see_off()
            connection.player = player
            self.by_player[player] = Session(connection, player, hello["content"])
            logger.info("%s is connected", player)
            if self._on_join:
                self._on_join(player)
        except Exception:
            logger.exception("a hook failed while a client was joining")
            connection.close("the server could not let the client in")

    def kick(self, player: str, reason: str) -> None:
        if player in self.by_player:
            self.by_player[player].connection.close(reason)

    def drop(self, connection: Connection) -> list[object]:
        del self._admission.connections[connection]
        logger.info("%s is disconnected: %s", connection.player or "a client", connection.reason)
        if connection.player is None:
            return []
        self._leavers.append(session := self.by_player.pop(connection.player))
        return session.messages

    def see_off(self) -> None:
        """It waits for a safe moment, since a listener may have closed the connection."""
        while self._leavers:
            session = self._leavers.pop(0)
            self._referee.let_go_for(session)
            if self._on_leave:
                self._on_leave(session.player)
