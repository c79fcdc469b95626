"""The authority: it lets clients in, runs their requests at their times, and tells them all."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from gas import limits
from gas.api import AbilitySystemComponent, World
from gas.api.checks import check_hooks, checked_world
from gas.engine.core.values import member, number, time_step, whole_number
from gas.engine.listeners.subscriptions import Subscription
from gas.engine.time.flicks import SECOND
from gas.engine.tooling import kernel_of
from gas.errors import GasError
from gas.net.game_data import checked_copy
from gas.net.hooks import Hooks
from gas.net.predicting.presenter import Presenter
from gas.net.requests import Order
from gas.net.serving.admission import Admission, guest
from gas.net.serving.connection import Connection
from gas.net.serving.feed import Feed
from gas.net.serving.players import Players, checked_player
from gas.net.serving.referee import Referee
from gas.net.serving.sessions import Sessions
from gas.state.roster import roster_of

Actor = AbilitySystemComponent


def _hard_to_guess(seed: int | str) -> bool:
    return len(seed) >= 16 if isinstance(seed, str) else abs(seed) >= 2**64


class Server:
    """Shares a world with clients. Call its `tick` in place of the world's.

    `identify(token)` gives a connection's player. To turn it away it gives None, or raises a
    `GasError` for the client to read. `on_join(player)` and `on_leave(player)` follow each
    connection. `allow(player, order)` can veto a request. `sees(player)` gives the actors that a
    player can see now, besides its own; without it, every player sees every actor.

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
        sees: Callable[[str], Iterable[Actor]] | None = None,
        rate: float = 30,
        share_rolls: bool = False,
        max_players: int = limits.NET_PLAYERS,
        max_per_address: int = limits.NET_PER_ADDRESS,
    ) -> None:
        if isinstance(kernel_of(checked_world(world)).dispatcher, Presenter):
            raise GasError("a client's world cannot be served; give the server a World of its own")
        check_hooks(identify=identify, on_join=on_join, on_leave=on_leave, allow=allow, sees=sees)
        if not 1 <= number(rate, "the rate") <= 1000:
            raise GasError(f"the rate must be from 1 to 1000 updates a second, not {rate:g}")
        self.world, self.rate = world, rate
        self._kernel = kernel_of(world)
        self._share_rolls = share_rolls and _hard_to_guess(world.seed)
        self._feed = Feed(world, self._share_rolls)
        self._players = Players(world, sees)
        self._referee = Referee(world, self._players, allow)
        self._admission = Admission(
            identify,
            roster_of(world).digests,
            whole_number(max_players, "max_players", 1),
            whole_number(max_per_address, "max_per_address", 1),
        )
        self._admission.digests.add(world.content.digest)
        self._sessions = Sessions(world, self._admission, self._referee, on_join, on_leave)
        self._update_listeners: Hooks[str, tuple[Actor, ...]] = Hooks()
        self._interval, self._since_update = round(SECOND / rate), 0
        self._latest = self._kernel.now

    # Players

    @property
    def players(self) -> tuple[str, ...]:
        """Those who are connected, in the order that they joined."""
        return tuple(self._sessions.by_player)

    def assign(self, actor: Actor, player: str | None) -> None:
        """Give an actor to a player, connected or not, or with None to nobody."""
        self._players.assign(actor, player)

    def actors_of(self, player: str) -> tuple[Actor, ...]:
        """The player's actors that are in the world, with those that they have summoned."""
        return self._players.actors_of(checked_player(player))

    def owner_of(self, actor: Actor) -> str | None:
        """The player who owns an actor, if one does."""
        return self._players.owner_of(member(self._kernel, actor, "what a player owns"))

    def set_team(self, player: str, team: str | None) -> None:
        """Put a player, connected or not, in a team, or with None in none."""
        self._players.set_team(player, team)

    def team_of(self, player: str) -> str | None:
        """The team that a player is in, if any."""
        return self._players.team_of(checked_player(player))

    def kick(self, player: str, reason: str = "kicked") -> None:
        """End a player's connection, if there is one. The player keeps its actors."""
        self._sessions.kick(checked_player(player), str(reason))

    def connect(self, address: str | None = None) -> Connection:
        """Open a connection, for a transport to carry. `address` is where it comes from."""
        connection = Connection(self._sessions)
        self._admission.open(connection, address)
        return connection

    # The game's own messages

    def send(self, player: str, data: object) -> bool:
        """Send plain data with the next update. It is False if the player is not connected."""
        self._kernel.require_real("send a message")
        copy = checked_copy(data, limits.NET_SERVER_DATA_BYTES)
        if session := self._sessions.by_player.get(checked_player(player)):
            session.messages.append(copy)
        return session is not None

    def on_message(self, listener: Callable[[str, Any], object]) -> Subscription:
        """Call `listener(player, data)` with what a client sends, in order with its requests."""
        return self._referee.message_listeners.add(listener)

    def on_update(self, listener: Callable[[str, tuple[Actor, ...]], object]) -> Subscription:
        """Call `listener(player, actors)` before each update, with the actors that it shows.

        What the listener sends to that player goes with the update. It should not change the world.
        """
        return self._update_listeners.add(listener)

    # Time

    @property
    def time_scale(self) -> float:
        """Seconds of the world's time in each real second, for the clients too. 0 pauses."""
        return self._referee.time_scale

    @time_scale.setter
    def time_scale(self, scale: float) -> None:
        if not 0 <= number(scale, "the time scale") <= limits.NET_TIME_SCALE:
            raise GasError(f"the time scale must be from 0 to {limits.NET_TIME_SCALE}, not {scale}")
        self._referee.set_time_scale(float(scale))

    def view_time(self, actor: Actor) -> float:
        """The moment, as `world.now` counts, that the player who owns this actor is looking at.

        A host function can judge a hit by where the targets were then. It is never more than
        `NET_REWIND` ago. For an actor with no connected player it is the present.
        """
        session = self._sessions.by_player.get(self.owner_of(actor) or "")
        return max(self._kernel.now - (session.lag if session else 0), 0) / SECOND

    def tick(self, seconds: float) -> None:
        """Let real time pass, run the requests that fall due, and queue an update if one is due."""
        step = time_step(seconds)
        self._kernel.require_rest("tick")
        self._follow_the_world()
        self._sessions.see_off()
        self._sessions.clock += step
        self._referee.play(step)
        self._admission.age(step)
        self._since_update += step
        if self._since_update >= self._interval:
            self._since_update %= self._interval
            self._follow_the_world()  # A hook may have reloaded it.
            self._send_updates()
        self._latest = self._kernel.now

    def _send_updates(self) -> None:
        self._feed.refresh()
        clock = {"real": self._sessions.clock, "scale": self.time_scale}
        for session in list(self._sessions.by_player.values()):
            visible, levels = self._players.outlook(session.player)
            if self._update_listeners:
                shown = self._players.in_order(visible)
                self._update_listeners.call_safely(session.player, shown)
            if session.connection.reason is None:  # A hook may have kicked it.
                session.send_update(self._feed, visible, levels, clock)
        self._players.forget_despawned()

    def _follow_the_world(self) -> None:
        """After a reload, clients are told everything again. After a restore they must rejoin."""
        restored = self._feed.undone or self._kernel.now < self._latest
        if restored:
            for connection in list(self._admission.connections):
                connection.close("the server's world was restored")
            self._latest = 0
        if restored or self.world.content is not self._feed.content:
            former, self._feed = self._feed, Feed(self.world, self._share_rolls)
            former.cues.subscription.cancel()
            if self.players and self._feed.differs_only_in_text(former):
                for session in self._sessions.by_player.values():
                    session.digest = None
            self._admission.digests.add(self.world.content.digest)
