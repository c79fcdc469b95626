"""Joins the keyboard and the screen to a playthrough."""

from collections.abc import Sequence
from pathlib import Path

import pygame
from pygame import Vector2

import gas

from . import screens
from .night import PACK, Night
from .scene import Scene
from .words import LANGUAGES, Words

LONGEST_STEP = 0.05  # After a stall, such as a dragged window, the monsters do not leap ahead.
DIRECTIONS = {
    (pygame.K_w, pygame.K_UP): (0, -1),
    (pygame.K_a, pygame.K_LEFT): (-1, 0),
    (pygame.K_s, pygame.K_DOWN): (0, 1),
    (pygame.K_d, pygame.K_RIGHT): (1, 0),
}
BOON_KEYS = [pygame.K_1, pygame.K_2, pygame.K_3]
PANELS = {"boon": screens.boons, "item": screens.item, "camp": screens.camp}


class Game:
    def __init__(self, save: Path, seed: int = 0, language: str = "en") -> None:
        self.running, self.paused = True, False
        self._content, self._save, self._seed = gas.load(PACK), save, seed
        self._language, self._held = language, set[int]()
        self._start(resume=save.exists())

    def _start(self, resume: bool) -> None:
        start = Night.resume if resume else Night.begin
        self.night = start(self._content, self._save, self._seed)
        self._scene = Scene(self.night.field)
        self.words = Words(self.night.hero, self._language)

    def update(self, events: Sequence[pygame.event.Event], seconds: float) -> None:
        for event in events:
            if event.type == pygame.QUIT:
                self.running = False
            elif event.type == pygame.KEYUP:
                self._held.discard(event.key)
            elif event.type == pygame.KEYDOWN:
                self._held.add(event.key)
                self._key(event.key)
        held = (way for keys, way in DIRECTIONS.items() if self._held.intersection(keys))
        if not self.paused:
            self.night.step(sum(held, Vector2()), min(seconds, LONGEST_STEP))

    def _key(self, key: int) -> None:
        night, phase = self.night, self.night.phase
        self.paused = key == pygame.K_p and phase == "fight" and not self.paused
        if key == pygame.K_ESCAPE:
            self.running = False
        elif key == pygame.K_l:
            self._language = LANGUAGES[LANGUAGES.index(self._language) - 1]
            self.words = Words(night.hero, self._language)
        elif phase == "fight" and key == pygame.K_SPACE:
            night.hero.activate("dash")
        elif phase == "boon" and key in BOON_KEYS:
            night.choose(night.offer[BOON_KEYS.index(key)])
        elif phase == "item" and key in (pygame.K_e, pygame.K_q):
            night.decide(wear=key == pygame.K_e)
        elif phase == "camp" and key == pygame.K_RETURN:
            night.leave_camp()
        elif phase in ("won", "lost") and key == pygame.K_RETURN:
            self._seed += 1
            self._start(resume=phase == "lost")

    def draw(self, screen: pygame.Surface) -> None:
        phase, words = self.night.phase, self.words
        self._scene.draw(screen)
        if phase in PANELS:
            PANELS[phase](screen, self.night, words)
        elif phase != "fight":
            screens.banner(screen, words[phase], words["again" if phase == "won" else "retry"])
        elif self.paused:
            screens.banner(screen, words["paused"], words["help"])
        screens.hud(screen, self.night.hero, words)
