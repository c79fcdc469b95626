"""The authority: it lets clients in, runs their requests at their times, and tells them all."""

from __future__ import annotations

import hashlib
import itertools
import logging
from collections.abc import Callable
from heapq import heappop, heappush
from typing import Any

from gas import limits, state
from gas.api import AbilitySystemComponent, World
from gas.api.checks import check_hooks, checked_world
from gas.engine.core.results import Reason
from gas.engine.core.values import living, member, number, time_step, whole_number
from gas.engine.time.flicks import SECOND
from gas.errors import GasError, shown
from gas.net import protocol, requests
from gas.net.connection import Connection
from gas.net.feed import Feed
from gas.net.protocol import Message
from gas.net.requests import Order, refused

logger = logging.getLogger("gas.net")

_LETTING_GO = {"activate": "release", "press": "let_go"}


def guest(token: str) -> str:
    """Let anyone in, under a name that only the same token gives again."""
    digest = hashlib.blake2b(token.encode(errors="replace"), digest_size=12)
    return f"guest-{digest.hexdigest()}"


def _hard_to_guess(seed: int | str) -> bool:
    return len(seed) >= 16 if isinstance(seed, str) else abs(seed) >= 2**64


class Server:
    """Shares a world with clients. Call its `tick` in place of the world's.

    `identify(token)` gives a connection's player. To turn it away it gives None, or raises a
    `GasError` for the client to read. `on_join(player)` and `on_leave(player)` follow each
    connection. `allow(player, order)` can veto a request.
    `rate` is updates a second. With `share_rolls`, a client gets its own actors' random streams,
    provided that the world's seed is too long to be worked out from them.
    `max_players` may be connected, and one address may hold `max_per_address` connections.
    """

    def __init__(
        self,
        world: World,
        *,
        identify: Callable[[str], str | None] = guest,
        on_join: Callable[[str], object] | None = None,
        on_leave: Callable[[str], object] | None = None,
        allow: Callable[[str, Order], object] | None = None,
        rate: float = 30,
        share_rolls: bool = True,
        max_players: int = limits.NET_PLAYERS,
        max_per_address: int = limits.NET_PER_ADDRESS,
    ) -> None:
        checked_world(world)
        check_hooks(identify=identify, on_join=on_join, on_leave=on_leave, allow=allow)
        if not 1 <= number(rate, "the rate") <= 1000:
            raise GasError(f"the rate must be from 1 to 1000 updates a second, not {rate:g}")
        self.world, self.rate = world, rate
        self._identify, self._allow = identify, allow
        self._on_join, self._on_leave = on_join, on_leave
        self._share_rolls = share_rolls and _hard_to_guess(world.seed)
        self._max_players = whole_number(max_players, "max_players", 1)
        self._max_per_address = whole_number(max_per_address, "max_per_address", 1)
        self._feed = Feed(world, self._share_rolls)
        self._connections: dict[Connection, str | None] = {}  # oldest first, with its address
        self._players: dict[str, Connection] = {}
        self._owners: dict[AbilitySystemComponent, str] = {}
        self._queue: list[tuple[int, int, Connection, Message, bool]] = []
        self._arrivals = itertools.count()
        self._leavers: list[Connection] = []
        self._interval, self._since_update = round(SECOND / rate), 0
        self._latest = world._kernel.now

    # Players

    @property
    def players(self) -> tuple[str, ...]:
        """Those who are connected, in the order that they joined."""
        return tuple(self._players)

    def assign(self, actor: AbilitySystemComponent, player: str | None) -> None:
        """Give an actor to a player, connected or not, or with None to nobody."""
        member(self.world._kernel, actor, "what is assigned")
        if player is None:
            self._owners.pop(actor, None)
        elif isinstance(player, str):
            living(actor)
            self._owners[actor] = player
        else:
            raise GasError(f"a player is named by text, not {shown(player)}")
        self._feed.look_again(actor)

    def actors_of(self, player: str) -> tuple[AbilitySystemComponent, ...]:
        """The player's actors that are in the world."""
        return tuple(each for each, owner in self._owners.items() if owner == player and each.alive)

    def kick(self, player: str, reason: str = "kicked") -> None:
        """End a player's connection, if there is one. The player keeps its actors."""
        if player in self._players:
            self._players[player].close(str(reason))

    def connect(self, address: str | None = None) -> Connection:
        """Open a connection, for a transport to carry. `address` is where it comes from."""
        connection = Connection(self)
        self._connections[connection] = address
        strangers = [each for each in self._connections if each.player is None]
        if address and [*self._connections.values()].count(address) > self._max_per_address:
            connection.close("too many connections from this address")
        elif len(strangers) > max(self._max_players, limits.NET_STRANGERS):
            # An honest client says hello at once, so the oldest gives way and not the newest.
            strangers[0].close("the client was too slow to say hello")
        return connection

    def _drop(self, connection: Connection) -> None:
        del self._connections[connection]
        if connection.player is not None:
            del self._players[connection.player]
            self._leavers.append(connection)
        logger.info("%s is disconnected: %s", connection.player or "a client", connection.reason)

    def _see_off(self) -> None:
        """It waits for a safe moment, since a listener may have closed the connection."""
        while self._leavers:
            connection = self._leavers.pop(0)
            assert connection.player is not None
            for kind, actor_id, name in connection._held:
                message = {"kind": kind, "actor": actor_id, "name": name}
                self._run(connection.player, message, False)
            if self._on_leave:
                self._on_leave(connection.player)

    # Messages

    def _handle(self, connection: Connection, message: Message) -> None:
        now = self.world._kernel.now
        if message["kind"] == "hello":
            self._greet(connection, message)
        if message["kind"] in ("hello", "ping"):
            connection._pong = [message.get("sent", 0), now]
            return
        connection._asked += 1
        if connection._asked - connection._reached > limits.NET_PENDING:
            return connection.close("too many requests at once")
        timely = abs(message["at"] - now) <= protocol.SKEW
        # A request runs when it says, but never in the past or before one that was sent earlier.
        at = connection._last_at = max(message["at"] if timely else 0, now, connection._last_at)
        heappush(self._queue, (at, next(self._arrivals), connection, message, not timely))

    def _greet(self, connection: Connection, hello: Message) -> None:
        if hello.get("version") != protocol.VERSION:
            return connection.close(f"the server speaks version {protocol.VERSION} of the protocol")
        if hello["content"] != state.fingerprint(self.world.content):
            return connection.close("the client's content differs from the server's")
        try:
            player = self._admit(connection, hello["token"])
            if player is None:
                return
            if player not in self._players and len(self._players) >= self._max_players:
                return connection.close("the server is full")
            self.kick(player, "the player has connected again")
            self._see_off()
            connection.player, self._players[player] = player, connection
            logger.info("%s is connected", player)
            if self._on_join:
                self._on_join(player)
        except Exception:
            logger.exception("a hook failed while a client was joining")
            connection.close("the server could not let the client in")

    def _admit(self, connection: Connection, token: str) -> str | None:
        try:
            player, why_not = self._identify(token), "the server did not accept the token"
        except GasError as error:
            player, why_not = None, str(error)
        if player and isinstance(player, str):
            return player
        connection.close(why_not)
        return None

    def _run(self, player: str, message: Message, untimely: bool) -> Any:
        # Letting go is never too late, or a stall would leave a button held for ever.
        if untimely and message["kind"] not in _LETTING_GO.values():
            return refused(Reason("timing", "it reached the server too early or too late"))
        order = requests.read_order(self.world, message)
        if order is None:
            return refused(requests.NO_TARGET)
        if self._owners.get(order.actor) != player:
            return refused(requests.NOT_OWNER)
        try:
            if self._allow and not self._allow(player, order):
                return refused(Reason("forbidden", "the server does not allow it"))
            return requests.carry_out(self.world, order)
        except Exception as error:
            # The game's own code may fail on a client's values too. The text could show secrets.
            level = logging.DEBUG if isinstance(error, GasError) else logging.ERROR
            logger.log(level, "a request from %s failed", player, exc_info=True)
            return refused(Reason("invalid", "the server could not run it"))

    def _reach(self, connection: Connection, message: Message, untimely: bool) -> None:
        assert connection.player is not None
        result = self._run(connection.player, message, untimely)
        connection._reached += 1
        connection._results[connection._reached] = result
        kind, name = message["kind"], message["name"]
        if kind in ("press", "let_go"):
            name = self.world.content.tags.find(name)
        subject = message["actor"], name
        if kind not in _LETTING_GO:
            connection._held.pop((kind, *subject), None)
        elif result.outcome != "refused":
            connection._held[_LETTING_GO[kind], *subject] = None

    # Time

    def tick(self, seconds: float) -> None:
        """Let time pass, run the requests that fall due, and queue an update if one is due."""
        step, kernel = time_step(seconds), self.world._kernel
        kernel.require_rest("tick")
        feed = self._feed
        if self.world.content is not feed.content or feed.undone or kernel.now < self._latest:
            self._start_again()
        self._see_off()
        end = kernel.now + step
        while self._queue and self._queue[0][0] <= end:
            self._advance(self._queue[0][0])
            _, _, connection, message, untimely = heappop(self._queue)
            if connection.reason is None:
                self._reach(connection, message, untimely)
        self._advance(end)
        self._latest = kernel.now
        for connection in list(self._connections):
            connection._age(step)
        self._since_update += step
        if self._since_update >= self._interval:
            self._since_update %= self._interval
            self._send_updates()

    def _advance(self, time: int) -> None:
        try:
            self.world.advance_to(max(time, self.world._kernel.now) / SECOND)
        except GasError as error:  # A client's params can cause one, and the world is still whole.
            logger.error("%s", error)

    def _send_updates(self) -> None:
        self._owners = {actor: player for actor, player in self._owners.items() if actor.alive}
        news = self._feed.refresh(self._owners)
        owned: dict[str, list[AbilitySystemComponent]] = {}
        for actor, player in self._owners.items():
            owned.setdefault(player, []).append(actor)
        for player, connection in list(self._players.items()):
            connection._update(self._feed, news, owned.get(player, ()))

    def _start_again(self) -> None:
        """Nothing that clients hold survives a reload, or a restore to an earlier time."""
        for connection in list(self._connections):
            connection.close("the server's world was reloaded or restored")
        self._queue.clear()
        self._feed.subscription.cancel()
        self._feed = Feed(self.world, self._share_rolls)
