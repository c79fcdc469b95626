"""The server of a duel."""

import secrets

from arena_game.stage import HEIGHT, WIDTH

import gas
from gas.net import Server, guest

from .floor import Floor

CORNERS = (0.3 * WIDTH, 0.7 * WIDTH)
BREAK_SECONDS = 3


class Referee:
    def __init__(self, content: gas.Content) -> None:
        floor = Floor()
        self.world = gas.World(content, seed=secrets.token_hex(), host=floor.host)
        floor.attach(self.world)
        self.server = Server(
            self.world, identify=self._identify, on_join=self._seat, on_leave=self._unseat, rate=60
        )
        self._free = [self.world.spawn("duelist") for _ in CORNERS]
        self._next_round()

    def _identify(self, token: str) -> str:
        player = guest(token)
        if not self._free and player not in self.server.players:
            raise gas.GasError("the duel already has two players")
        return player

    def _seat(self, player: str) -> None:
        self.server.assign(self._free.pop(0), player)

    def _unseat(self, player: str) -> None:
        (fighter,) = self.server.actors_of(player)
        fighter.activate("steer", params={"x": 0, "y": 0})
        self.server.assign(fighter, None)
        self._free.append(fighter)

    def _next_round(self) -> None:
        self._decided_at: float | None = None
        for fighter, x in zip(self.world, CORNERS, strict=True):
            fighter.remove_effect("Debuff")
            full = {"Health": fighter["MaxHealth"], "Mana": 100, "Stamina": 100}
            for name, value in (full | {"X": x, "Y": HEIGHT / 2}).items():
                fighter.set_base(name, value)

    def tick(self, seconds: float) -> None:
        self.server.tick(seconds)
        if any("State.Dead" in fighter.tags for fighter in self.world):
            self._decided_at = self._decided_at or self.world.now
            if self.world.now > self._decided_at + BREAK_SECONDS:
                self._next_round()
