"""Colours and shapes that the drawing modules share."""

import functools

import pygame
from pygame import Color, Rect, Surface, Vector2

from .stage import HEIGHT, WIDTH

SIZE = (960, 640)
PIXELS = 48  # to a metre
FLOOR = Rect(24, 76, WIDTH * PIXELS, HEIGHT * PIXELS)

NIGHT, PANEL, STONE, MORTAR = map(Color, ("#12131a", "#232634", "#33364a", "#2c2f41"))
WHITE, GREY, RED, GREEN = map(Color, ("#f2f0e9", "#9298b0", "#ef5350", "#7bd389"))
BLUE, GOLD, ORANGE, VIOLET = map(Color, ("#5ab0f2", "#ffd166", "#ff9147", "#b79cff"))


def on_screen(position: Vector2) -> Vector2:
    return position * PIXELS + FLOOR.topleft


@functools.cache
def font(size: int) -> pygame.font.Font:
    pygame.register_quit(font.cache_clear)  # Using a font after pygame.quit() crashes Python.
    return pygame.font.Font(None, size)


def write(screen: Surface, text: str, colour: Color = WHITE, size: int = 20, **anchor) -> Rect:
    """`anchor` is one attribute of a rectangle, such as `center=(x, y)`."""
    image = font(size).render(text, True, colour)
    return screen.blit(image, image.get_rect(**anchor))


def bar(screen: Surface, rect: Rect, share: float, colour: Color) -> None:
    filled = Rect(rect.topleft, (rect.width * min(max(share, 0), 1), rect.height))
    pygame.draw.rect(screen, colour, filled, border_radius=3)


def sector(
    screen: Surface,
    at: Vector2,
    facing: Vector2,
    reach: float,
    arc: float,
    colour: Color,
    alpha: float,
) -> None:
    """A see-through slice of a circle, in the world's metres."""
    rim = [on_screen(at + facing.rotate(arc * (i / 40 - 0.5)) * reach) for i in range(41)]
    points = rim if arc >= 360 else [on_screen(at), *rim]
    xs, ys = zip(*points, strict=True)
    corner = Vector2(min(xs), min(ys))
    layer = Surface(Vector2(max(xs), max(ys)) - corner + (2, 2), pygame.SRCALPHA)
    pygame.draw.polygon(layer, (*colour[:3], int(255 * alpha)), [each - corner for each in points])
    screen.blit(layer, corner)
