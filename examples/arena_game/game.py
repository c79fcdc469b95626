"""What surrounds a fight: pause, slow motion, restart, and new rules when a file is saved."""

import textwrap
from collections.abc import Sequence
from pathlib import Path

import pygame

import gas
from gas.authoring import PackWatcher

from .controls import Keyboard
from .fight import Fight
from .paint import FLOOR, GREEN, NIGHT, RED, bar, write
from .view import View

LONGEST_STEP = 0.05  # After a stall, such as a dragged window, the fight does not leap ahead.
SLOW_MOTION = 0.25
NOTICE_SECONDS = 2


class Game:
    def __init__(self, pack: Path, seed: int = 0) -> None:
        self.running, self.paused, self.slow = True, True, False
        self.watcher = PackWatcher(pack)
        self.problems: list[str] = []
        self._notice_left = 0.0
        self._keyboard, self._seed = Keyboard(), seed
        self._begin(gas.load(pack))

    def _begin(self, content: gas.Content) -> None:
        self.fight = Fight(content, self._seed)
        self.view = View(self.fight.world, self.fight.hero)
        self._seed += 1

    def update(self, events: Sequence[pygame.event.Event], seconds: float) -> None:
        self._notice_left -= seconds
        try:
            for event in events:
                if event.type == pygame.QUIT:
                    self.running = False
                elif event.type == pygame.KEYDOWN:
                    self._key(event.key)
            self._reload_if_saved()
            speed = 0 if self.paused else SLOW_MOTION if self.slow else 1
            self.fight.step(self._keyboard.read(events), min(seconds, LONGEST_STEP) * speed)
        except gas.GasError as error:  # An edit may load and still not suit this game.
            self.problems = str(error).splitlines()

    def _key(self, key: int) -> None:
        if key not in (pygame.K_TAB, pygame.K_t):
            self.paused = key == pygame.K_p and not self.paused
        if key == pygame.K_ESCAPE:
            self.running = False
        elif key == pygame.K_TAB:
            self.view.overlay.visible ^= True
        elif key == pygame.K_t:
            self.slow ^= True
        elif key == pygame.K_r:
            self._begin(self.fight.world.content)

    def _reload_if_saved(self) -> None:
        if self.watcher.poll(self.fight.world):
            self.problems, self._notice_left = [], NOTICE_SECONDS
        elif self.watcher.error:
            self.problems = ["The old rules are still running."]
            error = self.watcher.error
            self.problems += map(str, getattr(error, "problems", [error])[:3])

    def draw(self, screen: pygame.Surface) -> None:
        title = "Slow motion" if self.slow else f"Round {self.fight.round}"
        banner = (
            "Press a key to fight. Dodge through the red." if self.paused else self.fight.banner
        )
        self.view.draw(screen, title, banner)
        notices = self.problems or ["Rules reloaded."] * (self._notice_left > 0)
        lines = [line for each in notices for line in textwrap.wrap(each, 130)]
        for index, line in enumerate(lines):
            rect = pygame.Rect(
                FLOOR.left, FLOOR.bottom - 20 * (len(lines) - index), FLOOR.width, 20
            )
            bar(screen, rect, 1, NIGHT)
            write(screen, line, RED if self.problems else GREEN, 19, midleft=rect.midleft)
