"""Who may connect: the greeting, and the limits on players, addresses and reconnecting."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Collection

from gas import limits
from gas.errors import GasError
from gas.net import protocol
from gas.net.protocol import Allowance, Message
from gas.net.serving.connection import Connection


def guest(token: str) -> str:
    """Let anyone in, under a name that only the same token gives again."""
    digest = hashlib.blake2b(token.encode(errors="replace"), digest_size=12)
    return f"guest-{digest.hexdigest()}"


class Admission:
    """Holds the open connections. `digests` are those of the rules that the server has run."""

    def __init__(
        self,
        identify: Callable[[str], str | None],
        digests: set[str],
        max_players: int,
        max_per_address: int,
    ) -> None:
        self.connections: dict[Connection, str | None] = {}  # oldest first, with its address
        self.digests = digests
        self._identify = identify
        self._max_players, self._max_per_address = max_players, max_per_address
        self._joins: dict[tuple[str, str], Allowance] = {}  # by player, and by address

    def open(self, connection: Connection, address: str | None) -> None:
        self.connections[connection] = address
        strangers = [each for each in self.connections if each.player is None]
        if address and [*self.connections.values()].count(address) > self._max_per_address:
            connection.close("too many connections from this address")
        elif len(strangers) > max(self._max_players, limits.NET_STRANGERS):
            # An honest client says hello at once, so the oldest gives way and not the newest.
            strangers[0].close("the client was too slow to say hello")

    def admit(self, connection: Connection, hello: Message, present: Collection[str]) -> str:
        """The player that this is. A `GasError` says why it is turned away."""
        if hello.get("version") != protocol.VERSION:
            raise GasError(f"the server speaks version {protocol.VERSION} of the protocol")
        if hello["content"] not in self.digests:
            raise GasError("the client's content differs from the server's")
        # Before `identify`, so that it also slows the guessing of tokens.
        if address := self.connections[connection]:
            self._count_join(("address", address), self._max_per_address + limits.NET_JOINS)
        player = self._identify(hello["token"])
        if not (player and isinstance(player, str)):
            raise GasError("the server did not accept the token")
        if player not in present and len(present) >= self._max_players:
            raise GasError("the server is full")
        self._count_join(("player", player), limits.NET_JOINS)
        return player

    def _count_join(self, key: tuple[str, str], burst: int) -> None:
        """Each join costs the server a whole first update."""
        if not self._joins.setdefault(key, Allowance(1, burst)).take():
            raise GasError("connecting too often; try again in a second")

    def age(self, step: int) -> None:
        for connection in list(self.connections):
            connection._age(step)
        for allowance in self._joins.values():
            allowance.refill(step)
        self._joins = {key: each for key, each in self._joins.items() if each.left < each.most}
