"""Where everything stands. This is all that the rules leave to the game: space and movement."""

import random
from dataclasses import dataclass, field

from pygame import Rect, Vector2
from pygame.math import clamp

import gas

BOUNDS = Rect(0, 0, 960, 640)
WALKABLE = Rect(16, 60, 928, 510)
CELL = 22  # Monsters in one square of this size push each other apart.
PICKUP_DISTANCE = 26

Actor = gas.AbilitySystemComponent


@dataclass
class Body:
    at: Vector2 = field(default_factory=lambda: Vector2(WALKABLE.center))
    in_reach: bool = False


def monsters_near(actor: Actor, distance: float) -> list[Actor]:
    """The host function."""
    away = actor.body.at.distance_to
    near = [each for each in actor.world if each.body and away(each.body.at) <= distance]
    monsters = (each for each in near if "Team.Monster" in each.tags)
    return sorted(monsters, key=lambda each: away(each.body.at))


class Field:
    def __init__(self, hero: Actor, seed: str) -> None:
        self.hero, self._random = hero, random.Random(seed)
        self.monsters: dict[Actor, Body] = {}
        self.drops: list[Actor] = []
        self.facing = Vector2(1, 0)
        hero.body = Body()  # A save holds no bodies.
        hero.world.on_actor(self._come_or_go)
        hero.world.on_event("Event.Dropped", self._drop)

    def _come_or_go(self, change: gas.ActorChange) -> None:
        actor = change.actor
        if change.kind == "spawned" and "Team.Monster" in actor.tags:
            rim = Vector2(1, 0).rotate(self._random.uniform(0, 360))
            beyond = max(abs(rim.x) / (BOUNDS.centerx + 30), abs(rim.y) / (BOUNDS.centery + 30))
            self.monsters[actor] = actor.body = Body(BOUNDS.center + rim / beyond)
        elif change.kind == "despawned":
            self.monsters.pop(actor, None)
            if actor in self.drops:
                self.drops.remove(actor)

    def _drop(self, event: gas.GameplayEvent) -> None:
        event.source.body = Body(_inside(event.target.body.at))
        self.drops.append(event.source)

    def move(self, steer: Vector2, seconds: float) -> None:
        hero = self.hero.body
        if steer:
            self.facing = steer.normalize()
        if steer or self.hero.stacks("dashing"):
            hero.at = _inside(hero.at + self.facing * self.hero["Speed"] * seconds)
        size, squares = self.hero["Size"], {}
        for monster, body in self.monsters.items():
            at, step = body.at, monster["Speed"] * seconds
            gap = at.distance_to(hero.at)
            at.move_towards_ip(hero.at, min(step, max(gap - size - monster["Size"], 0)))
            square = (at.x // CELL, at.y // CELL)
            if square in squares:
                at.move_towards_ip(squares[square], -step)
            squares[square] = at
            if body.in_reach != (gap <= monster["Reach"]):
                body.in_reach = not body.in_reach
                (monster.tags.add if body.in_reach else monster.tags.remove)("State.InReach")

    def drop_underfoot(self) -> Actor | None:
        away = self.hero.body.at.distance_to
        return next((each for each in self.drops if away(each.body.at) < PICKUP_DISTANCE), None)


def _inside(at: Vector2) -> Vector2:
    x = clamp(at.x, WALKABLE.left, WALKABLE.right)
    return Vector2(x, clamp(at.y, WALKABLE.top, WALKABLE.bottom))
