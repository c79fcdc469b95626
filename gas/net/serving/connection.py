"""The server's end of one client, as a transport sees it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, Protocol

from gas import limits
from gas.errors import GasError
from gas.net import protocol
from gas.net.game_data import checked_copy
from gas.net.protocol import Allowance, Message
from gas.state.shapes import check

_GREETING_TIME: Final = protocol.TIMEOUT // 2


class Handler(Protocol):
    """What the server does with a connection's checked messages, and when it ends."""

    def handle(self, connection: Connection, message: Message) -> None:
        ...

    def drop(self, connection: Connection) -> list[object]:
        """Returns the game's messages that the client has yet to be sent."""


class Connection:
    """One client, as a transport sees the server: messages in and messages out.

    `player` is None until the client has been let in. `reason` is None until it is closed.
    `wake`, if a transport sets it, is called whenever there is something new to send.
    """

    def __init__(self, handler: Handler) -> None:
        self.player: str | None = None
        self.reason: str | None = None
        self.wake: Callable[[], object] = lambda: None
        self._handler = handler
        # Room for all that an honest client can have queued when a stall ends.
        self._allowance = Allowance(1.5 * limits.NET_RATE, 2 * limits.NET_PENDING)
        backlog = limits.NET_DATA_RATE * (limits.NET_HORIZON + 2)
        self._data_allowance = Allowance(1.5 * limits.NET_DATA_RATE, backlog)
        self._outbox: list[Message] = []
        self._silent = self._unread = 0

    def receive(self, message: object) -> None:
        """Take a message from the client. A bad one closes this connection and raises nothing."""
        if self.reason is not None:
            return
        self._silent = 0
        try:
            checked = self._checked(message)
        except GasError as error:
            return self.close(str(error))
        self._handler.handle(self, checked)

    def _checked(self, message: object) -> Message:
        check(protocol.FROM_CLIENT, message, "a message")
        assert isinstance(message, dict)
        if (message["kind"] == "hello") != (self.player is None):
            raise GasError("a client must say hello first, and only once")
        is_data = message["kind"] == "message"
        if not (self._data_allowance if is_data else self._allowance).take():
            raise GasError("too many messages")
        if is_data:
            return message | {"data": checked_copy(message["data"], limits.NET_DATA_BYTES)}
        return message

    def outgoing(self) -> list[Message]:
        """Take the messages to send, oldest first. Those of a closed connection end with `bye`."""
        messages, self._outbox, self._unread = self._outbox, [], 0
        return messages

    def close(self, reason: str = "the connection was closed") -> None:
        """End it, and tell the client why. Closing twice does nothing."""
        if self.reason is None:
            self.reason = reason
            unsent = [data for update in self._outbox for data in update.get("messages", ())]
            unsent += self._handler.drop(self)
            self._outbox.clear()
            self._send({"kind": "bye", "reason": reason} | ({"messages": unsent} if unsent else {}))

    def _send(self, message: Message) -> None:
        self._outbox.append(message)
        self.wake()

    def _age(self, step: int) -> None:
        self._allowance.refill(step)
        self._data_allowance.refill(step)
        self._silent += protocol.waited(step)
        self._unread += protocol.waited(step) if self._outbox else 0
        if self._silent > (_GREETING_TIME if self.player is None else protocol.TIMEOUT):
            self.close("the client has gone silent")
        elif self._unread > protocol.TIMEOUT:
            self.close("the client has stopped reading")
