"""The game that `gas serve` runs: each player who joins gets an actor."""

from __future__ import annotations

from collections.abc import Callable

from gas.api import World
from gas.errors import GasError
from gas.net.server import Server, guest

_KEPT = 60.0  # seconds for which an actor waits for its player to come back


class Lobby:
    """Gives each player an actor, and takes it out when the player has been away too long."""

    def __init__(
        self, world: World, kind: str, places: int, rate: int, say: Callable[[str], object]
    ) -> None:
        self._world, self._kind, self._places = world, kind, places
        self._say = say
        self._away_since: dict[str, float] = {}
        self.server = Server(
            world, identify=self._identify, on_join=self._join, on_leave=self._leave, rate=rate
        )

    def _identify(self, token: str) -> str:
        player, seated = guest(token), {*self.server.players, *self._away_since}
        if player not in seated and len(seated) >= self._places:
            raise GasError("the server is full")
        return player

    def _join(self, player: str) -> None:
        self._away_since.pop(player, None)
        if not self.server.actors_of(player):
            self.server.assign(self._world.spawn(self._kind), player)
        self._say(f"{player} joined as {self.server.actors_of(player)[0]}")

    def _leave(self, player: str) -> None:
        self._away_since[player] = self._world.now
        self._say(f"{player} left")

    def tick(self, seconds: float) -> None:
        self.server.tick(seconds)
        for player, since in list(self._away_since.items()):
            if self._world.now - since > _KEPT:
                del self._away_since[player]
                for actor in self.server.actors_of(player):
                    self._world.despawn(actor)
