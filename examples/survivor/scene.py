"""Draws the field. Cues say when to show a spark, a blast or a number."""

import random
from collections import deque

from pygame import BLEND_RGB_ADD, Rect, Surface, Vector2, draw

import gas

from ..arena_game.paint import BLUE, GOLD, NIGHT, ORANGE, RED, WHITE, bar, write
from . import sprites
from .field import Actor, Field

CUE_SECONDS = {"Cue.Spark": 0.14, "Cue.Nova": 0.35, "Cue.Meteor": 0.4, "Cue.Death": 0.3}
NUMBER_SECONDS = 0.5
TINTS = {"State.Chilled": "#8fd8ff", "State.Burning": "#ff9147"}


class Scene:
    def __init__(self, field: Field) -> None:
        self._field, self._world = field, field.hero.world
        self._cues: deque[tuple[gas.GameplayCue, Vector2]] = deque(maxlen=150)
        self._world.on_cue("Cue", lambda cue: self._cues.append((cue, Vector2(cue.actor.body.at))))

    def draw(self, screen: Surface) -> None:
        hero, now = self._field.hero, self._world.now
        screen.blit(sprites.ground(), (0, 0))
        _light(screen, hero.body.at, 260, (74, 58, 34))
        for drop in self._field.drops:
            _light(screen, drop.body.at, 44, (200, 150, 40))
            corners = [drop.body.at + Vector2(0, 9).rotate(90 * side) for side in range(4)]
            draw.polygon(screen, GOLD, corners)
            draw.aalines(screen, WHITE, True, corners)
        for monster in self._field.monsters:
            _monster(screen, monster)
        _centred(screen, sprites.hero(hero["Size"], bool(hero.stacks("grace"))), hero.body.at)
        for cue, at in self._cues:
            age = (now - cue.time) / CUE_SECONDS.get(cue.tag, NUMBER_SECONDS)
            if age < 1 and "State.Fighting" in hero.tags:
                self._cue(screen, cue, at, age)

    def _cue(self, screen: Surface, cue: gas.GameplayCue, at: Vector2, age: float) -> None:
        hero = self._field.hero
        if cue.tag == "Cue.Spark":
            bends = [hero.body.at.lerp(at, part / 5) + _jitter() for part in range(1, 5)]
            draw.lines(screen, GOLD, False, [hero.body.at, *bends, at], 3)
            draw.aalines(screen, WHITE, False, [hero.body.at, *bends, at])
        elif cue.tag == "Cue.Nova":
            draw.circle(screen, BLUE, at, cue.magnitude * age**0.4, int(9 - 8 * age))
        elif cue.tag == "Cue.Meteor":
            _light(screen, at, int(cue.magnitude * 1.5), (255, 120, 40))
            draw.circle(screen, ORANGE, at, cue.magnitude * age**0.3, int(7 - 6 * age))
        elif cue.tag == "Cue.Death":
            for angle in range(cue.actor.id % 60, 360, 60):
                shard = at + Vector2(4 + 18 * age, 0).rotate(angle)
                draw.circle(screen, sprites.SKINS[cue.actor.kind], shard, 4 - 3 * age)
        else:
            colour, size = (RED, 28) if cue.actor is hero else (WHITE, 18)
            write(screen, f"{cue.magnitude:.0f}", colour, size, center=at - (0, 14 + 22 * age))


def _monster(screen: Surface, monster: Actor) -> None:
    at, size, tags = monster.body.at, monster["Size"], monster.tags
    if "State.WindingUp" in tags:
        (slam,) = monster.running
        draw.circle(screen, RED, at, monster["Reach"], 2)
        share = slam.elapsed / (slam.elapsed + slam.remaining)
        draw.circle(screen, ORANGE, at, monster["Reach"] * share, 2)
    tint = next((colour for tag, colour in TINTS.items() if tag in tags), None)
    _centred(screen, sprites.monster(monster.kind, size, tint), at)
    if size > 12:
        rect = Rect(at.x - size, at.y - 1.9 * size, 2 * size, 4)
        bar(screen, rect, 1, NIGHT)
        bar(screen, rect, monster["Health"] / monster["MaxHealth"], RED)


def _jitter() -> Vector2:
    return Vector2(random.uniform(-6, 6), random.uniform(-6, 6))


def _centred(screen: Surface, image: Surface, at: Vector2, flags: int = 0) -> None:
    screen.blit(image, image.get_rect(center=at), special_flags=flags)


def _light(screen: Surface, at: Vector2, radius: int, colour: tuple[int, int, int]) -> None:
    _centred(screen, sprites.glow(radius, colour), at, BLEND_RGB_ADD)
