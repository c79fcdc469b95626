"""A player of the survivor game, who keeps away from monsters and takes what looks better."""

import pygame
from pygame import Vector2

from examples.survivor.field import WALKABLE
from examples.survivor.game import BOON_KEYS, DIRECTIONS, LONGEST_STEP

FAVOURITES = "frost starfall forked quickened studious widened frostbite mighty hardy".split()


def tap(game, key):
    presses = [pygame.event.Event(kind, key=key) for kind in (pygame.KEYDOWN, pygame.KEYUP)]
    game.update(presses, 0)


def way_out(night):
    at = night.hero.body.at
    away = (WALKABLE.center - at) / 40000
    for monster, body in night.field.monsters.items():
        gap, reach = at - body.at, monster["Reach"]
        if 0 < (distance := gap.length()) < 110 + reach:
            away += gap / distance / max(distance - reach, 4) ** 2 * 20
            away += gap.rotate(90) / distance**3 * 20  # Circling avoids the corners.
    return away


def walk(game, way):
    """One frame, with the keys held that lead that way."""
    events = []
    for (key, _), direction in DIRECTIONS.items():
        held = way.dot(Vector2(direction)) > 0.38 * way.length()
        events.append(pygame.event.Event(pygame.KEYDOWN if held else pygame.KEYUP, key=key))
    game.update(events, LONGEST_STEP)


def act(game):
    """One frame or one choice, by the keyboard alone."""
    night = game.night
    if night.phase == "fight":
        if (way := way_out(night)).length() > 0.5:
            tap(game, pygame.K_SPACE)
        walk(game, way)
    elif night.phase == "boon":
        best = next((each for each in FAVOURITES if each in night.offer), night.offer[0])
        tap(game, BOON_KEYS[night.offer.index(best)])
    elif night.phase == "item":
        gain = sum(1 if each.better else -1 for each in game.words.compare(*night.item()))
        tap(game, pygame.K_e if gain > 0 else pygame.K_q)
    else:
        tap(game, pygame.K_RETURN)
