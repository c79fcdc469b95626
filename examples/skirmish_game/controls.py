"""Keys and the mouse in, an `Intent` out."""

from collections.abc import Iterable

import pygame
from arena_game.controls import Keyboard
from arena_game.paint import FLOOR, PIXELS
from pygame import Vector2

from .floor import CHAT_LENGTH
from .player import Intent

KEYS = {pygame.K_SPACE: "Command.Dodge", pygame.K_q: "Command.Cloak", pygame.K_e: "Command.Ward"}
CLICKS = {pygame.BUTTON_LEFT: "Command.Light", pygame.BUTTON_RIGHT: "Command.Bolt"}


class Controls:
    """`draft` is the line of chat that is being typed, if one is. `audience` is who will get it."""

    def __init__(self) -> None:
        self.running = True
        self.draft: str | None = None
        self.audience = "team"
        self._keyboard = Keyboard()
        self._aim: Vector2 | None = None

    def read(self, events: Iterable[pygame.event.Event]) -> Intent:
        intent, walking = Intent(), []
        for event in events:
            if event.type == pygame.QUIT:
                self.running = False
            elif event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN):
                self._aim = (Vector2(event.pos) - FLOOR.topleft) / PIXELS
                if event.type == pygame.MOUSEBUTTONDOWN and event.button in CLICKS:
                    intent.commands.append(CLICKS[event.button])
            elif event.type == pygame.KEYUP:
                walking.append(event)
            elif self.draft is not None:
                self._type(event, intent)
            elif event.type == pygame.KEYDOWN:
                walking.append(event)
                self._press(event, intent)
        intent.stick, intent.aim = Vector2(self._keyboard.read(walking).stick), self._aim
        return intent

    def _press(self, event: pygame.event.Event, intent: Intent) -> None:
        if event.key in KEYS:
            intent.commands.append(KEYS[event.key])
        elif event.key == pygame.K_RETURN:
            self.draft, self.audience = "", "all" if event.mod & pygame.KMOD_SHIFT else "team"
        elif event.key == pygame.K_ESCAPE:
            self.running = False

    def _type(self, event: pygame.event.Event, intent: Intent) -> None:
        key = event.key if event.type == pygame.KEYDOWN else None
        if event.type == pygame.TEXTINPUT:
            self.draft = (self.draft + event.text)[:CHAT_LENGTH]
        elif key == pygame.K_BACKSPACE:
            self.draft = self.draft[:-1]
        elif key == pygame.K_RETURN:
            intent.say, self.draft = (self.audience, self.draft), None
        elif key == pygame.K_ESCAPE:
            self.draft = None
