"""The game that `gas serve` runs: each player who joins gets an actor."""

from __future__ import annotations

from collections.abc import Callable

from gas.api import World
from gas.errors import GasError
from gas.net.server import Server
from gas.net.serving.admission import guest

_KEPT = 60.0  # the most seconds for which an actor waits for its player to come back


class Lobby:
    """Gives each player an actor, and takes it out when the player has been away too long.

    Time away is earned by time connected, so that joining and leaving cannot reserve every place.
    """

    def __init__(
        self, world: World, kind: str, places: int, rate: int, say: Callable[[str], object]
    ) -> None:
        self._world, self._kind, self._places = world, kind, places
        self._say = say
        self._earned: dict[str, float] = {}  # for everyone who has a place
        self.server = Server(
            world, identify=self._identify, on_join=self._join, on_leave=self._leave, rate=rate
        )

    def _identify(self, token: str) -> str:
        player = guest(token)
        if player not in self._earned and len(self._earned) >= self._places:
            raise GasError("the server is full")
        return player

    def _join(self, player: str) -> None:
        self._earned.setdefault(player, 0.0)
        if not self.server.actors_of(player):
            self.server.assign(self._world.spawn(self._kind), player)
        self._say(f"{player} joined as {self.server.actors_of(player)[0]}")

    def _leave(self, player: str) -> None:
        self._say(f"{player} left")

    def tick(self, seconds: float) -> None:
        self.server.tick(seconds)
        present = set(self.server.players)
        for player, earned in list(self._earned.items()):
            self._earned[player] = min(earned + (seconds if player in present else -seconds), _KEPT)
            if self._earned[player] < 0:
                del self._earned[player]
                for actor in self.server.actors_of(player):
                    self._world.despawn(actor)
