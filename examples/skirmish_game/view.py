"""Drawing what one player knows. The fog hides nothing: what is in it was never sent."""

import functools

import pygame
from arena_game.cues import Cues
from arena_game.hud import Hud
from arena_game.paint import (
    FLOOR,
    GOLD,
    GREY,
    NIGHT,
    PANEL,
    PIXELS,
    SIZE,
    STONE,
    VIOLET,
    WHITE,
    bar,
    on_screen,
    write,
)
from arena_game.stage import HEIGHT, WIDTH, Fighter
from arena_game.view import draw_banner, draw_fighter, draw_tiles
from pygame import Color, Rect, Surface, Vector2

import gas

from .controls import Controls
from .floor import TEAMS, towards
from .player import Player

COLOURS = {"blue": Color("#4f9de0"), "red": Color("#e8695f")}
SLOTS = {
    "light_1": "Click  sword",
    "bolt": "Right click  bolt",
    "dodge": "Space  dodge",
    "cloak": "Q  cloak",
    "ward": "E  ward",
}
HINT = "WASD move     Enter team chat     Shift+Enter chat to all"
FOG, LAST_SEEN_SECONDS = 205, 2.5


class View:
    def __init__(self, player: Player) -> None:
        self._player, self._world = player, player.client.world
        self._cues, self._hud = Cues(self._world, player.me), Hud(player.me)
        self._floor = _floor()
        self._last_seen: dict[Fighter, tuple[Vector2, float]] = {}
        self._world.on_cue("Cue.Bolt", self._bolt)
        self._world.on_actor(self._sight)

    def _colour(self, fighter: Fighter) -> Color:
        allied = fighter in self._player.friends
        return next(COLOURS[team] for team in TEAMS if (team == self._player.team) == allied)

    def _sight(self, change: gas.ActorChange) -> None:
        if change.kind == "appeared":
            self._last_seen.pop(change.actor, None)
        elif change.kind == "disappeared" and change.actor.body:
            self._last_seen[change.actor] = change.actor.body.position, self._world.now

    def _bolt(self, cue: gas.GameplayCue) -> None:
        body, colour = cue.target.body, self._colour(cue.target)
        beam = towards(cue.params["aim"]) * cue.params["reach"]
        start = functools.cache(lambda: body.position)  # The position arrives after the cue.

        def draw(screen: Surface, done: float) -> None:
            ends = [on_screen(start() + beam * share) for share in (0.06 + done**2 / 2, 1)]
            pygame.draw.line(screen, colour, *ends, round(11 * (1 - done)))
            pygame.draw.line(screen, WHITE, *ends, round(4 * (1 - done)))

        self._cues.burst(draw, 0.3)

    def draw(self, screen: Surface, controls: Controls, address: str) -> None:
        player = self._player
        screen.fill(NIGHT)
        self._draw_field(screen)
        self._hud.draw_vitals(screen, 24, 300, everything=True)
        self._hud.draw_slots(screen, FLOOR.bottom + 10, SLOTS)
        for side, team in zip((-1, 1), TEAMS, strict=True):
            plate = Rect(SIZE[0] / 2 - 36 + 40 * side, 12, 72, 50)
            bar(screen, plate, 1, COLOURS[team].lerp(NIGHT, 0.7))
            write(screen, str(player.score[team]), COLOURS[team], 52, center=plate.center)
        you = f"{player.client.player}, of the {player.team} team"
        write(screen, you, COLOURS[player.team], 24, topright=(FLOOR.right, 16))
        write(screen, address, GREY, 19, topright=(FLOOR.right, 42))
        self._draw_chat(screen, controls)
        if player.client.reason:
            draw_banner(screen, f"Disconnected: {player.client.reason}")
        elif "State.Dead" in player.me.tags:
            draw_banner(screen, "You fall. Back in a moment...")

    def _draw_field(self, screen: Surface) -> None:
        screen.set_clip(FLOOR)
        screen.blit(self._floor, (0, 0))
        fog = Surface(FLOOR.size, pygame.SRCALPHA)
        fog.fill((*NIGHT[:3], FOG))
        for friend in self._player.friends:
            light = _light(round(friend["Vision"] * PIXELS))
            at = light.get_rect(center=friend.body.position * PIXELS)
            fog.blit(light, at, special_flags=pygame.BLEND_RGBA_MIN)
        screen.blit(fog, FLOOR)
        for fighter, (position, when) in self._last_seen.items():
            if (age := (self._world.now - when) / LAST_SEEN_SECONDS) < 1:
                colour = self._colour(fighter).lerp(PANEL, max(age, 0))
                pygame.draw.circle(screen, colour, on_screen(position), 17, 2)
                write(screen, "?", colour, 28, center=on_screen(position))
        self._cues.draw_lasting(screen, on_floor=True)
        for fighter in sorted(self._world, key=lambda each: "State.Dead" not in each.tags):
            self._draw_scout(screen, fighter)
        self._cues.draw_lasting(screen, on_floor=False)
        self._cues.draw_bursts(screen)
        screen.set_clip(None)

    def _draw_scout(self, screen: Surface, fighter: Fighter) -> None:
        at, colour = on_screen(fighter.body.position), self._colour(fighter)
        cloaked, mine = "State.Cloaked" in fighter.tags, fighter is self._player.me
        if mine and "State.Dead" not in fighter.tags:
            for metres in range(2, 9):
                pygame.draw.circle(screen, GREY, at + fighter.body.facing * metres * PIXELS / 2, 2)
        draw_fighter(screen, fighter, colour.lerp(STONE, 0.75) if cloaked else colour, self._cues)
        if cloaked:
            for angle in range(0, 360, 30):
                spot = at + towards(angle + 60 * self._world.now) * 26
                pygame.draw.circle(screen, VIOLET, spot, 2)
        if "State.Dead" not in fighter.tags:
            health = Rect(at + (-22, -36), (44, 6))
            bar(screen, health, 1, NIGHT)
            bar(screen, health, fighter["Health"] / fighter["MaxHealth"], colour)
            name = self._player.names[fighter]
            write(screen, name, GOLD if mine else WHITE, 18, midbottom=health.midtop)

    def _draw_chat(self, screen: Surface, controls: Controls) -> None:
        panel = Rect(FLOOR.left, FLOOR.bottom + 46, FLOOR.width, 106)
        bar(screen, panel, 1, PANEL.lerp(NIGHT, 0.4))
        for index, line in enumerate(self._player.chat):
            corner = panel.left + 10, panel.top + 7 + 19 * index
            name = write(
                screen, f"[{line.audience}] {line.name}", COLOURS[line.team], topleft=corner
            )
            write(screen, line.text, topleft=(name.right + 8, name.top))
        if controls.draft is None:
            write(screen, HINT, GREY, 18, midbottom=(panel.centerx, panel.bottom - 6))
        else:
            typed = f"To {controls.audience}: {controls.draft}_"
            write(screen, typed, GOLD, bottomleft=(panel.left + 10, panel.bottom - 6))


def _floor() -> Surface:
    image = Surface(SIZE)
    draw_tiles(image)
    for team, left in zip(TEAMS, (FLOOR.left, FLOOR.right - 2 * PIXELS), strict=True):
        tint = COLOURS[team].lerp("black", 0.8)
        image.fill(tint, (left, 0, 2 * PIXELS, SIZE[1]), pygame.BLEND_RGB_ADD)
    middle = on_screen(Vector2(WIDTH, HEIGHT) / 2)
    for radius in (24, 96):
        pygame.draw.circle(image, STONE.lerp(GREY, 0.25), middle, radius, 3)
    return image


@functools.cache
def _light(radius: int) -> Surface:
    """Fog with a soft hole in it."""
    image = Surface((2 * radius, 2 * radius), pygame.SRCALPHA)
    image.fill((*NIGHT[:3], FOG))
    for step in range(31):
        clear = (*NIGHT[:3], round(FOG * (1 - step / 30) ** 2))
        pygame.draw.circle(image, clear, (radius, radius), radius - step)
    return image
