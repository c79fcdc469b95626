"""Geometry, in metres. The rules never see it: they ask through `Stage.host`."""

import itertools
import math
from dataclasses import dataclass, field

from pygame import Vector2

import gas
from gas import AbilitySystemComponent as Fighter

WIDTH, HEIGHT = 19.0, 8.4


@dataclass
class Body:
    position: Vector2
    radius: float
    facing: Vector2 = field(default_factory=lambda: Vector2(1, 0))
    stick: Vector2 = field(default_factory=Vector2)

    def face(self, direction: Vector2) -> None:
        if direction:
            self.facing = direction.normalize()


def gap(body: Body, other: Body) -> float:
    """From the middle of one body to the edge of another."""
    return body.position.distance_to(other.position) - other.radius


class Stage:
    """A floor on which every fighter is against every other."""

    def __init__(self) -> None:
        self.host = {"in_reach": self.in_reach, "distance": self.distance}
        self._world: gas.World

    def attach(self, world: gas.World) -> None:
        """Take the bodies from a world that was made with `host`."""
        self._world = world
        world.on_ability(self._aim)

    def foe_of(self, fighter: Fighter) -> Fighter:
        others = (each for each in fighter.world if each is not fighter)
        return min(others, key=lambda other: self.distance(fighter, other), default=fighter)

    def distance(self, a: Fighter, b: Fighter) -> float:
        return a.body.position.distance_to(b.body.position)

    def in_reach(self, fighter: Fighter, aim: Fighter, reach: float, arc: float) -> list[Fighter]:
        others = (each for each in fighter.world if each is not fighter)
        return [each for each in others if in_arc(fighter.body, each.body, reach, arc)]

    def move(self, seconds: float) -> None:
        """Walk and lunge at the speeds that the rules give, on each fighter's own clock."""
        for fighter in self._world:
            body = fighter.body
            velocity = body.facing * fighter["Lunge"]
            if body.stick:
                velocity += body.stick.normalize() * fighter["Speed"]
            body.position += velocity * seconds * fighter.clock_rate
            if fighter["Speed"] and "State.Dodging" not in fighter.tags:
                self._face_foe(fighter)
        solid = [each.body for each in self._world if _is_solid(each)]
        for body, other in itertools.combinations(solid, 2):
            _push_apart(body, other)
        for body in (each.body for each in self._world):
            body.position.x = min(max(body.position.x, body.radius), WIDTH - body.radius)
            body.position.y = min(max(body.position.y, body.radius), HEIGHT - body.radius)

    def _face_foe(self, fighter: Fighter) -> None:
        fighter.body.face(self.foe_of(fighter).body.position - fighter.body.position)

    def _aim(self, change: gas.AbilityChange) -> None:
        """An action keeps the direction that it starts with: at the foe, or a dodge's own."""
        if change.kind == "activated":
            body = change.actor.body
            self._face_foe(change.actor)
            if change.ability == "dodge":
                body.face(body.stick or -body.facing)


def _is_solid(fighter: Fighter) -> bool:
    return "State.Dead" not in fighter.tags and "State.Invulnerable" not in fighter.tags


def in_arc(body: Body, other: Body, reach: float, arc: float) -> bool:
    offset = other.position - body.position
    off_centre = abs((body.facing.angle_to(offset) + 180) % 360 - 180)
    half_width = math.degrees(math.atan2(other.radius, offset.length()))
    return gap(body, other) <= reach and off_centre <= arc / 2 + half_width


def _push_apart(body: Body, other: Body) -> None:
    """The smaller body gives way more."""
    offset = other.position - body.position
    overlap = body.radius + other.radius - offset.length()
    if overlap > 0:
        push = (offset or body.facing).normalize() * overlap
        share = other.radius**2 / (body.radius**2 + other.radius**2)
        body.position -= push * share
        other.position += push * (1 - share)
