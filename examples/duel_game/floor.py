"""The arena's geometry, for bodies that only follow the rules' own X, Y and facing."""

from pathlib import Path

from arena_game.stage import Body, Fighter, Stage
from pygame import Vector2

import gas
from gas.bundled import bundled_pack


def load() -> gas.Content:
    return gas.load(bundled_pack("arena"), Path(__file__).with_name("duel.toml"))


def position(fighter: Fighter) -> Vector2:
    return Vector2(fighter["X"], fighter["Y"])


def body_of(fighter: Fighter) -> Body:
    return Body(position(fighter), 0.4, Vector2(fighter["FacingX"], fighter["FacingY"]))


class Floor(Stage):
    """Its answers come from state alone, so a replay gets those that the server did."""

    def __init__(self) -> None:
        super().__init__()
        self.host["rival"] = self.foe_of

    def attach(self, world: gas.World) -> None:
        self._world = world

    def distance(self, a: Fighter, b: Fighter) -> float:
        return position(a).distance_to(position(b))

    def in_reach(self, fighter: Fighter, aim: Fighter, reach: float, arc: float) -> list[Fighter]:
        for each in fighter.world:
            each.body = body_of(each)
        return super().in_reach(fighter, aim, reach, arc)
