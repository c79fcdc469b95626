"""Keys in, intents out."""

from collections.abc import Iterable
from dataclasses import dataclass

import pygame

import gas

COMMANDS = {
    pygame.K_j: "Command.Light",
    pygame.K_k: "Command.Heavy",
    pygame.K_SPACE: "Command.Dodge",
    pygame.K_l: "Command.Shoot",
    pygame.K_u: "Command.Fireball",
    pygame.K_i: "Command.Ward",
    pygame.K_o: "Command.Renew",
}
AIMED_AT_SELF = ("Command.Ward", "Command.Renew")
LEFT, RIGHT = {pygame.K_a, pygame.K_LEFT}, {pygame.K_d, pygame.K_RIGHT}
UP, DOWN = {pygame.K_w, pygame.K_UP}, {pygame.K_s, pygame.K_DOWN}


@dataclass(frozen=True)
class Intent:
    """What one fighter wants during one frame, as plain data."""

    stick: tuple[float, float] = (0, 0)
    buttons: tuple[tuple[str, bool], ...] = ()  # in order: a command, and whether it went down

    def send(self, actor: gas.AbilitySystemComponent, foe: gas.AbilitySystemComponent) -> None:
        """Hand the buttons to the action buffer, which decides when each one fires."""
        for command, down in self.buttons:
            if down:
                actor.buffer.press(command, target=actor if command in AIMED_AT_SELF else foe)
            else:
                actor.buffer.release(command)


class Keyboard:
    def __init__(self) -> None:
        self._held: set[int] = set()

    def read(self, events: Iterable[pygame.event.Event]) -> Intent:
        buttons = []
        for event in events:
            if event.type in (pygame.KEYDOWN, pygame.KEYUP):
                down = event.type == pygame.KEYDOWN
                (self._held.add if down else self._held.discard)(event.key)
                if event.key in COMMANDS:
                    buttons.append((COMMANDS[event.key], down))
        left, right, up, down = (bool(self._held & keys) for keys in (LEFT, RIGHT, UP, DOWN))
        return Intent((right - left, down - up), tuple(buttons))
