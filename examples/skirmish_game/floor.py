"""The geometry that the server and its clients share, in metres."""

import itertools
from collections import deque
from pathlib import Path

from arena_game.stage import HEIGHT, WIDTH, Body
from pygame import Vector2

import gas
from gas import limits
from gas.bundled import bundled_pack

RADIUS = 0.4
TEAMS = ("blue", "red")
CHAT_LENGTH = 80


def load() -> gas.Content:
    return gas.load(bundled_pack("arena"), Path(__file__).with_name("skirmish.toml"))


def heading(direction: Vector2) -> float:
    """In degrees, from -180 to 180."""
    return direction.as_polar()[1]


def towards(degrees: float) -> Vector2:
    return Vector2(1, 0).rotate(degrees)


def stepped(position: Vector2, step: Vector2) -> Vector2:
    """Where a step ends. The walls stop it."""
    x, y = position + step
    return Vector2(min(max(x, RADIUS), WIDTH - RADIUS), min(max(y, RADIUS), HEIGHT - RADIUS))


class TrackedBody(Body):
    """A body that remembers where it was, for as far back as a player can be looking."""

    def __init__(self) -> None:
        super().__init__(Vector2(), RADIUS)
        self._trail: deque[tuple[float, Vector2]] = deque()

    def record(self, time: float, position: Vector2) -> None:
        self._trail.append((time, position))
        while self._trail[0][0] < time - 2 * limits.NET_REWIND:
            self._trail.popleft()

    def position_at(self, time: float) -> Vector2:
        for (start, here), (end, there) in itertools.pairwise(self._trail):
            if time < end:
                return here.lerp(there, (time - start) / (end - start)) if time > start else here
        return self._trail[-1][1] if self._trail else self.position
