"""What cues look like. The rules say when each one starts and stops."""

import itertools
import math
import random
from collections.abc import Callable
from functools import partial

import pygame
from pygame import Color, Surface, Vector2

import gas

from .paint import BLUE, GOLD, GREEN, ORANGE, PIXELS, RED, VIOLET, WHITE, on_screen, sector, write

Look = Callable[[Surface, gas.GameplayCue, float], None]
"""Draws a cue that is so many seconds old."""


class Cues:
    def __init__(self, world: gas.World, player: gas.AbilitySystemComponent) -> None:
        self._world, self._player = world, player
        self._bursts: list[tuple[float, Callable[[Surface, float], None], float]] = []
        self._shake_until = 0.0
        self._columns = itertools.cycle((0, 1.1, -1.1))  # so that numbers do not cover each other
        self.lasting: dict[object, tuple[Look, gas.GameplayCue, float]] = {}
        self.hurt_at: dict[gas.AbilitySystemComponent, float] = {}
        world.on_cue("Cue.Swing", self._swing)
        world.on_cue("Cue.Hit", self._hit)
        world.on_cue("Cue.Heal", lambda cue: self._float(cue, f"+{cue.magnitude:.0f}", GREEN, 22))
        world.on_cue("Cue.Absorb", lambda cue: self._float(cue, f"({cue.magnitude:.0f})", BLUE, 26))
        world.on_cue("Cue.Evade", lambda cue: self._float(cue, "Evaded!", VIOLET, 32))
        for tag, look in LOOKS.items():
            world.on_lasting_cue(tag, partial(_Lasting, self.lasting, look))

    @property
    def shake(self) -> Vector2:
        left = max(self._shake_until - self._world.now, 0)
        return Vector2(40 * left, 0).rotate(self._world.now * 9000)

    def burst(self, draw: Callable[[Surface, float], None], seconds: float) -> None:
        """From now and for so long, call `draw` with the share of that time that has passed."""
        self._bursts.append((self._world.now, draw, seconds))

    def draw_lasting(self, screen: Surface, on_floor: bool) -> None:
        for look, cue, began in self.lasting.values():
            if (look in ON_FLOOR) == on_floor:
                look(screen, cue, cue.target.time() - began)

    def draw_bursts(self, screen: Surface) -> None:
        now = self._world.now
        self._bursts = [each for each in self._bursts if each[0] <= now < each[0] + each[2]]
        for began, draw, seconds in self._bursts:
            draw(screen, (now - began) / seconds)

    def _swing(self, cue: gas.GameplayCue) -> None:
        body, reach, arc = cue.target.body, cue.params["reach"], cue.params["arc"]
        colour = WHITE if cue.target is self._player else ORANGE

        def draw(screen: Surface, done: float) -> None:
            sector(screen, body.position, body.facing, reach, arc, colour, 0.55 * (1 - done))

        self.burst(draw, 0.22)

    def _hit(self, cue: gas.GameplayCue) -> None:
        text, colour = f"{cue.magnitude:.0f}", RED if cue.target is self._player else WHITE
        if "Damage.Periodic" in cue.tags:
            return self._float(cue, text, ORANGE, 22)
        critical = cue.tag == "Cue.Hit.Critical"
        self._float(cue, *((text + "!", GOLD, 46) if critical else (text, colour, 32)))
        self.hurt_at[cue.target] = self._world.now
        self._shake_until = self._world.now + min(cue.magnitude / 250, 0.2)
        body = cue.target.body
        rays = [Vector2(random.uniform(40, 90), 0).rotate(random.random() * 360) for _ in range(12)]

        def draw(screen: Surface, done: float) -> None:
            at = on_screen(body.position)
            for ray in rays:
                pygame.draw.line(
                    screen, GOLD, at + ray * (0.3 + 0.7 * done), at + ray * (0.5 + done / 2), 3
                )

        self.burst(draw, 0.25)

    def _float(self, cue: gas.GameplayCue, text: str, colour: Color, size: int) -> None:
        body, column = cue.target.body, next(self._columns)

        def draw(screen: Surface, done: float) -> None:
            at = on_screen(body.position - (column, body.radius + 0.2))
            write(screen, text, colour, size, center=at - (0, 55 * math.sqrt(done)))

        self.burst(draw, 0.8)


class _Lasting(gas.LastingCue):
    def __init__(self, showing: dict, look: Look) -> None:
        self._showing, self._look = showing, look

    def start(self, cue: gas.GameplayCue) -> None:
        self._showing[self] = self._look, cue, cue.target.time()

    def stop(self, cue: gas.GameplayCue) -> None:
        del self._showing[self]


def _ring(colour: Color, margin: int, screen: Surface, cue: gas.GameplayCue, age: float) -> None:
    body = cue.target.body
    radius = body.radius * PIXELS + margin + 1.5 * math.sin(age * 9)
    pygame.draw.circle(screen, colour, on_screen(body.position), radius, 3)


def _motes(colour: Color, rise: int, screen: Surface, cue: gas.GameplayCue, age: float) -> None:
    body = cue.target.body
    for index in range(7):
        done = (age * 1.5 + index * 0.37) % 1
        start = body.position + Vector2(body.radius * 0.7, 0).rotate(index * 137)
        pygame.draw.circle(screen, colour, on_screen(start) - (0, rise * done), 6 * (1 - done))


def _stars(screen: Surface, cue: gas.GameplayCue, age: float) -> None:
    head = on_screen(cue.target.body.position - (0, cue.target.body.radius + 0.15))
    for index in range(3):
        x, y = Vector2(20, 0).rotate(age * 400 + index * 120)
        pygame.draw.circle(screen, GOLD, head + (x, y / 3), 4)


def _missile(colour: Color, screen: Surface, cue: gas.GameplayCue, age: float) -> None:
    start, end = (on_screen(each.body.position) for each in (cue.source, cue.target))
    for index in range(6):
        done = min(max((age - 0.015 * index) / cue.magnitude, 0), 1)
        pygame.draw.circle(screen, colour, start.lerp(end, done), 12 - 2 * index)


def _blur(screen: Surface, cue: gas.GameplayCue, age: float) -> None:
    body = cue.target.body
    for index in (1, 2, 3):
        at = body.position - body.facing * min(age * 3, 0.35) * index
        sector(screen, at, body.facing, body.radius, 360, BLUE, 0.5 / index)


def _aim(screen: Surface, cue: gas.GameplayCue, age: float) -> None:
    body, drawn = cue.target.body, min(age / cue.magnitude, 1)
    sector(
        screen, body.position, body.facing, 14, 30 - 27 * drawn, GOLD, 0.5 if drawn == 1 else 0.12
    )


def _warning(screen: Surface, cue: gas.GameplayCue, age: float) -> None:
    """The danger zone, which fills as the blow comes closer."""
    actor, at, facing = cue.target, cue.target.body.position, cue.target.body.facing
    run = next((each for each in actor.running if each.name == actor.buffer.action), None)
    if run and (hit := window_frames(actor, "hit")):
        reach, arc, frame = run.vars["reach"], run.vars["arc"], actor.buffer.playhead.frame
        sector(screen, at, facing, reach, arc, RED, 0.2)
        sector(screen, at, facing, reach * min(frame / max(hit[0], 1), 1), arc, RED, 0.35)
        if (charge := window_frames(actor, "run")) and frame < charge[0]:
            sector(screen, at, facing, 7, 14, RED, 0.3)


def window_frames(actor: gas.AbilitySystemComponent, name: str) -> tuple[float, float] | None:
    playhead = actor.buffer.playhead
    return playhead and next((each.frames for each in playhead.windows if each.name == name), None)


ON_FLOOR = (_warning, _aim, _blur)
LOOKS: dict[str, Look] = {
    "Cue.Windup": _warning,
    "Cue.Draw": _aim,
    "Cue.Roll": _blur,
    "Cue.Stun": _stars,
    "Cue.Shield": partial(_ring, BLUE, 10),
    "Cue.Opening": partial(_ring, GOLD, 5),
    "Cue.Rage": partial(_ring, RED, 5),
    "Cue.Burn": partial(_motes, ORANGE, 36),
    "Cue.Missile.Fire": partial(_missile, ORANGE),
    "Cue.Missile.Arrow": partial(_missile, WHITE),
}
