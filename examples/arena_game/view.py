"""Drawing a world from one fighter's side. It only reads, so it need not own the world."""

import pygame
from pygame import Color, Surface

import gas

from .cues import Cues, window_frames
from .hud import Hud
from .overlay import Overlay
from .paint import (
    FLOOR,
    GOLD,
    GREY,
    MORTAR,
    NIGHT,
    PIXELS,
    SIZE,
    STONE,
    WHITE,
    bar,
    on_screen,
    write,
)

PLAYER, OGRE = Color("#4f9de0"), Color("#7a9a4a")


class View:
    def __init__(self, world: gas.World, player: gas.AbilitySystemComponent) -> None:
        self._world, self._player = world, player
        self.cues = Cues(world, player)
        self.overlay = Overlay(player)
        self.huds = {player: Hud(player)}

    def draw(self, screen: Surface, title: str = "", banner: str = "") -> None:
        self.huds = {each: self.huds.get(each) or Hud(each) for each in self._world}
        screen.fill(NIGHT)
        self._draw_floor(screen)
        for fighter, hud in self.huds.items():
            mine = fighter is self._player
            hud.draw_vitals(screen, 24 if mine else SIZE[0] - 404, 380, everything=mine)
            if mine:
                hud.draw_slots(screen, FLOOR.bottom + 10)
        write(screen, title, GREY, 24, center=(SIZE[0] / 2, 21))
        if (combo := self._player.buffer.combo) > 1:
            write(screen, f"Combo {combo}", GOLD, 34, center=(SIZE[0] / 2, 52))
        self.overlay.draw(screen, FLOOR.bottom + 48)
        if banner:
            draw_banner(screen, banner)

    def _draw_floor(self, screen: Surface) -> None:
        screen.set_clip(FLOOR)
        draw_tiles(screen)
        self.cues.draw_lasting(screen, on_floor=True)
        for fighter in self._world:
            draw_fighter(screen, fighter, PLAYER if fighter is self._player else OGRE, self.cues)
        self.cues.draw_lasting(screen, on_floor=False)
        self.cues.draw_bursts(screen)
        screen.scroll(*map(round, self.cues.shake))
        screen.set_clip(None)


def draw_banner(screen: Surface, banner: str) -> None:
    bar(screen, pygame.Rect(FLOOR.left, FLOOR.top + 40, FLOOR.width, 48), 1, NIGHT)
    write(screen, banner, WHITE, 32, center=(FLOOR.centerx, FLOOR.top + 64))


def draw_tiles(screen: Surface) -> None:
    screen.fill(STONE)
    for offset in range(0, FLOOR.width, 2 * PIXELS):
        screen.fill(MORTAR, (FLOOR.left + offset, 0, 2, SIZE[1]))
        screen.fill(MORTAR, (0, FLOOR.top + offset, SIZE[0], 2))


def draw_fighter(
    screen: Surface, fighter: gas.AbilitySystemComponent, skin: Color, cues: Cues
) -> None:
    body = fighter.body
    at, radius = on_screen(body.position), body.radius * PIXELS
    if "State.Dead" in fighter.tags:
        pygame.draw.circle(screen, skin.lerp(STONE, 0.7), at, radius)
        return
    if fighter.world.now - cues.hurt_at.get(fighter, -1) < 0.08:
        skin = skin.lerp(WHITE, 0.7)
    pygame.draw.circle(screen, NIGHT.lerp(STONE, 0.5), at + (3, 5), radius)
    weapon = body.facing.rotate(_weapon_angle(fighter))
    hand = at + weapon * radius
    pygame.draw.line(screen, GREY, hand, hand + weapon * (20 + radius / 2), int(radius / 4))
    pygame.draw.circle(screen, skin.lerp(NIGHT, 0.3), hand, radius / 3.5)
    pygame.draw.circle(screen, skin, at, radius)
    for side in (-28, 28):
        eye = at + body.facing.rotate(side) * radius * 0.62
        pygame.draw.circle(screen, WHITE, eye, radius / 5)
        pygame.draw.circle(screen, NIGHT, eye + body.facing * radius / 12, radius / 9)


def _weapon_angle(fighter: gas.AbilitySystemComponent) -> float:
    """Drawn back until the montage's hit window, and swept across during it."""
    hit = window_frames(fighter, "hit")
    if not hit or "State.Attacking" not in fighter.tags:
        return 55
    (opens, closes), playhead = hit, fighter.buffer.playhead
    if playhead.frame < opens:
        return 55 + 65 * playhead.frame / opens
    return 120 - 190 * min((playhead.frame - opens + 2) / (closes - opens + 2), 1)
