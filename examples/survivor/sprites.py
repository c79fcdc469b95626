"""Pictures, drawn once from shapes so that the game needs no image files."""

import functools
import random

import pygame
from pygame import SRCALPHA, Color, Surface, draw

from ..arena_game.paint import BLUE, GOLD, NIGHT, ORANGE, RED, VIOLET, WHITE
from .field import BOUNDS

SKINS = {"ghoul": "#7fae7a", "bat": "#a884d9", "brute": "#c9705a", "warden": "#d94f6b"}
SKILL_COLOURS = {"spark": GOLD, "nova": BLUE, "meteor": ORANGE, "dash": VIOLET}


def _shrunk(canvas: Surface, radius: float) -> Surface:
    """Figures are drawn large, with a body of radius 40, for smooth edges."""
    return pygame.transform.smoothscale(canvas, (radius * 4, radius * 4))


@functools.cache
def monster(kind: str, radius: float, tint: str | None) -> Surface:
    canvas, skin = Surface((160, 160), SRCALPHA), Color(SKINS[kind])
    skin = skin.lerp(tint, 0.7) if tint else skin
    dark = skin.lerp(NIGHT, 0.45)
    draw.ellipse(canvas, (0, 0, 0, 90), (42, 108, 76, 26))
    for side in (-1, 1):
        if kind == "bat":
            wing = [(20, 70), (78, 40), (70, 88), (52, 80), (30, 100)]
            draw.polygon(canvas, dark, [(80 + side * x, y) for x, y in wing])
        elif kind == "ghoul":
            draw.circle(canvas, dark, (80 + side * 40, 100), 13)
        else:
            horn = [(14, 48), (46, 14), (36, 64)]
            draw.polygon(canvas, WHITE, [(80 + side * x, y) for x, y in horn])
    draw.circle(canvas, dark, (80, 82), 41)
    draw.circle(canvas, skin, (80, 77), 36)
    for side in (-1, 1):
        eye = [(5, 80), (27, 66), (24, 86)]
        draw.polygon(canvas, NIGHT, [(80 + side * x, y) for x, y in eye])
        draw.circle(canvas, GOLD, (80 + side * 19, 78), 4)
    return _shrunk(canvas, radius)


@functools.cache
def hero(radius: float, hurt: bool) -> Surface:
    canvas, robe = Surface((160, 160), SRCALPHA), RED if hurt else BLUE
    draw.ellipse(canvas, (0, 0, 0, 110), (36, 116, 88, 26))
    draw.polygon(canvas, robe.lerp(NIGHT, 0.25), [(80, 50), (122, 130), (38, 130)])
    draw.circle(canvas, "#ffe0bd", (80, 68), 22)
    draw.polygon(canvas, robe, [(86, 2), (104, 48), (124, 60), (36, 60), (58, 48)])
    draw.line(canvas, "#b98a5a", (128, 134), (134, 56), 7)
    draw.circle(canvas, GOLD, (134, 50), 13)
    return _shrunk(canvas, radius * 1.2)


@functools.cache
def glow(radius: int, colour: tuple[int, int, int]) -> Surface:
    """Blit it with BLEND_RGB_ADD."""
    canvas = Surface((radius * 2, radius * 2))
    for ring in range(radius, 0, -1):
        shade = Color(0, 0, 0).lerp(colour, (1 - ring / radius) ** 2)
        draw.circle(canvas, shade, (radius, radius), ring)
    return canvas


@functools.cache
def ground() -> Surface:
    canvas, dice, soil = Surface(BOUNDS.size), random.Random(0), Color("#151c22")
    canvas.fill(soil)
    for index in range(520):
        x, y = dice.randrange(BOUNDS.width), dice.randrange(BOUNDS.height)
        if index < 120:
            patch = (x - 50, y - 20, dice.randint(40, 130), dice.randint(20, 50))
            draw.ellipse(canvas, soil.lerp("#1b2a28", dice.random() * 0.6), patch)
        elif index < 490:
            for lean in (-3, 0, 3):
                draw.aaline(canvas, "#274037", (x, y), (x + lean, y - dice.randint(3, 7)))
        else:
            draw.ellipse(canvas, "#2a313d", (x, y, dice.randint(8, 16), 7))
    return canvas
