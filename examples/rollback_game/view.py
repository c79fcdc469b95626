"""One peer's screen. Poses are read from the world on each frame, and sparks come from cues."""

import math

import pygame
from arena_game.cues import window_frames
from arena_game.paint import BLUE, GOLD, GREEN, GREY, NIGHT, PANEL, RED, STONE, WHITE, bar, write
from pygame import Color, Rect, Surface, Vector2

import gas
from gas import AbilitySystemComponent as Fighter

from .peer import Peer

SIZE = (960, 304)
PIXELS, GROUND = 88, 262
SPARK_FRAMES = 18
SKINS = (BLUE, RED)
DUSK, GLOW, HILLS = map(Color, ("#1c1b33", "#7a4a5e", "#2a2440"))

# Metres forward and up: the head, the hips, two hands and two feet.
STANCE = [(0.08, 1.55), (0, 0.8), (0.42, 1.3), (0.25, 1.1), (0.28, 0), (-0.3, 0)]
POSES = {
    "jab": [(0.25, 1.5), (0.08, 0.78), (1.05, 1.32), (0.2, 1.1), (0.4, 0), (-0.35, 0)],
    "kick": [(-0.2, 1.5), (0.2, 0.85), (0.25, 1.35), (-0.45, 1), (1.4, 1.1), (0.05, 0)],
    "wave": [(0.25, 1.38), (0, 0.68), (0.8, 1.2), (0.8, 1), (0.5, 0), (-0.55, 0)],
    "uppercut": [(0.2, 1.85), (0.15, 1.1), (0.7, 2.25), (0, 1.2), (0.5, 0.7), (0, 0.25)],
}
STATES = {
    "State.Down": [(-1, 0.2), (-0.25, 0.12), (-0.5, 0.1), (-1.3, 0.08), (0.5, 0.05), (0.4, 0.1)],
    "State.Reeling": [(-0.35, 1.48), (0, 0.8), (0.25, 1.1), (-0.5, 0.9), (0.35, 0), (-0.3, 0)],
    "State.Guarding": [(-0.08, 1.45), (-0.05, 0.75), (0.25, 1.6), (0.28, 1.4), (0.3, 0), (-0.4, 0)],
}


def on_screen(x: float, height: float) -> Vector2:
    return Vector2(SIZE[0] / 2 + x * PIXELS, GROUND - height * PIXELS)


class View:
    def __init__(self, peer: Peer, title: str) -> None:
        self._peer, self._title = peer, title
        self._backdrop = _backdrop()
        self._sparks: list[tuple[int, Vector2, gas.GameplayCue]] = []
        peer.world.on_cue("Cue", self._spark)

    def _spark(self, cue: gas.GameplayCue) -> None:
        at = on_screen(cue.target["X"] + 0.2 * cue.target["Facing"], 1.25)
        self._sparks.append((self._peer.frame, at, cue))

    def draw(self, screen: Surface) -> None:
        peer = self._peer
        screen.blit(self._backdrop, (0, 0))
        for fighter, skin in zip(peer.world, SKINS, strict=True):
            _draw_fighter(screen, fighter, skin)
            _draw_health(screen, fighter, skin)
        self._sparks = [each for each in self._sparks if peer.frame - each[0] < SPARK_FRAMES]
        for frame, at, cue in self._sparks:
            _draw_spark(screen, at, cue, (peer.frame - frame) / SPARK_FRAMES)
        write(screen, self._title, WHITE, 24, center=(SIZE[0] / 2, 24))
        if any("State.Down" in each.tags for each in peer.world):
            write(screen, "K.O.", GOLD, 90, center=(SIZE[0] / 2, 90))
        status = f"frame {peer.frame}    {peer.frame - peer.confirmed} guessed"
        write(screen, f"{status}    {peer.rollbacks} rollbacks", GREY, 19, midleft=(24, 287))
        verdict = ("in sync", GREEN) if peer.desync is None else (f"DESYNC by {peer.desync}", RED)
        write(screen, *verdict, 19, midright=(SIZE[0] - 24, 287))


def _backdrop() -> Surface:
    image = Surface(SIZE)
    for y in range(GROUND):
        image.fill(DUSK.lerp(GLOW, (y / GROUND) ** 2), (0, y, SIZE[0], 1))
    pygame.draw.circle(image, GLOW.lerp(GOLD, 0.45), (700, 170), 46)
    ridge = [(x, 200 + 22 * math.sin(x / 90) + 9 * math.sin(x / 31)) for x in range(0, 961, 12)]
    pygame.draw.polygon(image, HILLS, [*ridge, SIZE, (0, SIZE[1])])
    image.fill(STONE, (0, GROUND - 6, SIZE[0], 16))
    image.fill(NIGHT, (0, GROUND + 10, SIZE[0], SIZE[1]))
    return image


def _pose(fighter: Fighter) -> list[Vector2]:
    """A move is at full stretch during its hit window."""
    for tag, pose in STATES.items():
        if tag in fighter.tags:
            return [Vector2(each) for each in pose]
    if hit := window_frames(fighter, "hit"):
        playhead, pose = fighter.buffer.playhead, POSES[fighter.buffer.action]
        left = (playhead.length - playhead.frame) / (playhead.length - hit[1])
        stretch = max(min(playhead.frame / hit[0], left, 1), 0) ** 2
        return [Vector2(rest).lerp(full, stretch) for rest, full in zip(STANCE, pose, strict=True)]
    bob, stride = 0.025 * math.sin(fighter.time() * 7), 0.12 * math.sin(fighter["X"] * 7)
    sway = [(0, bob)] * 4 + [(stride, 0), (-stride, 0)]
    return [Vector2(rest) + offset for rest, offset in zip(STANCE, sway, strict=True)]


def _draw_fighter(screen: Surface, fighter: Fighter, skin: Color) -> None:
    facing = fighter["Facing"]
    head, hips, *ends = (on_screen(fighter["X"] + x * facing, y) for x, y in _pose(fighter))
    if fighter.clock_rate == 0 and "State.Reeling" in fighter.tags:
        skin = skin.lerp(WHITE, 0.6)
    chest, shade = head.lerp(hips, 0.35), skin.lerp(NIGHT, 0.35)
    _draw_limb(screen, shade, chest, ends[1], 0.3, facing)
    _draw_limb(screen, shade, hips, ends[3], 0.45, -facing)
    _draw_bone(screen, skin, chest, hips, 13)
    _draw_limb(screen, skin, hips, ends[2], 0.45, -facing)
    pygame.draw.circle(screen, skin, head, 16)
    pygame.draw.circle(screen, WHITE, head + (8 * facing, -2), 4)
    _draw_limb(screen, skin, chest, ends[0], 0.3, facing)
    for hand in ends[:2]:
        pygame.draw.circle(screen, WHITE, hand, 8)
    if "State.Wave" in fighter.tags:
        for index in range(5, -1, -1):
            at = on_screen(fighter["WaveX"] - 0.1 * index * facing, 1.1)
            pygame.draw.circle(screen, skin.lerp(WHITE, 0.8 - 0.16 * index), at, 19 - 3 * index)


def _draw_limb(
    screen: Surface, colour: Color, root: Vector2, end: Vector2, bone: float, bend: float
) -> None:
    """Two bones of `bone` metres. `bend` is 1 or -1, for the side that the joint is on."""
    half = (end - root) / 2
    out = math.sqrt(max((bone * PIXELS) ** 2 - half.length_squared(), 0))
    joint = root + half + half.rotate(90 * bend) * out / max(half.length(), 1)
    _draw_bone(screen, colour, root, joint, 8)
    _draw_bone(screen, colour, joint, end, 6)


def _draw_bone(screen: Surface, colour: Color, start: Vector2, end: Vector2, radius: int) -> None:
    for step in range(17):
        pygame.draw.circle(screen, colour, start.lerp(end, step / 16), radius)


def _draw_health(screen: Surface, fighter: Fighter, skin: Color) -> None:
    rect = Rect(24 if fighter["Facing"] > 0 else SIZE[0] - 384, 14, 360, 18)
    bar(screen, rect, 1, PANEL)
    bar(screen, rect, fighter["Health"] / 100, skin)
    write(screen, f"wins {fighter['Wins']:.0f}", GREY, 19, topleft=(rect.left, 38))
    write(screen, fighter.buffer.action or "", GOLD, 22, topright=(rect.right, 38))


def _draw_spark(screen: Surface, at: Vector2, cue: gas.GameplayCue, done: float) -> None:
    hit = cue.tag == "Cue.Hit"
    for angle in range(10, 370, 36):
        ray = Vector2(52 if hit else 30, 0).rotate(angle)
        start, end = at + ray * (0.2 + 0.8 * done), at + ray * (0.6 + 0.4 * done)
        pygame.draw.line(screen, GOLD if hit else WHITE, start, end, 3)
    text = f"{cue.magnitude:.0f}" if hit else "block"
    write(screen, text, GOLD if hit else WHITE, 30, center=at - (0, 60 + 25 * done))
