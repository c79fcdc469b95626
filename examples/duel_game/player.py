"""One side of a duel. It is the same for the host and for the guest."""

from collections.abc import Sequence

import pygame
from arena_game.controls import AIMED_AT_SELF, Keyboard
from arena_game.view import View

import gas
from gas.net import Client, Request

from .floor import Floor, body_of, position

CATCH_UP = 0.5  # of the way to its place that the rival is drawn each frame


class Player:
    def __init__(self, content: gas.Content) -> None:
        self._floor = Floor()
        self.client = Client(content, self._floor.host, make_body=body_of)
        self._floor.attach(self.client.world)
        self.client.on_rejected(self._rejected)
        self.running = True
        self._keyboard = Keyboard()
        self._stick: tuple[float, float] | None = (0, 0)  # as the server will have it
        self._view: View | None = None
        self._drawn_at: dict[gas.AbilitySystemComponent, pygame.Vector2] = {}

    def _rejected(self, request: Request) -> None:
        if request.name == "steer":
            self._stick = None

    def update(self, events: Sequence[pygame.event.Event], seconds: float) -> None:
        client = self.client
        client.tick(seconds)
        for event in events:
            key = event.key if event.type == pygame.KEYDOWN else None
            if event.type == pygame.QUIT or key == pygame.K_ESCAPE:
                self.running = False
            elif key == pygame.K_TAB and self._view:
                self._view.overlay.visible ^= True
        intent = self._keyboard.read(events)
        if not client.connected:
            return
        (me,) = client.actors
        if self._view is None:
            self._view = View(client.world, me)
            self._view.overlay.hint = "WASD move    Tab overlay"
        x, y = intent.stick
        if (x, y) != self._stick and client.activate(me, "steer", params={"x": x, "y": y}):
            self._stick = x, y
        for command, down in intent.buttons:
            if down:
                client.press(
                    me, command, me if command in AIMED_AT_SELF else self._floor.foe_of(me)
                )
            else:
                client.let_go(me, command)

    def draw(self, screen: pygame.Surface, title: str) -> None:
        if self._view is None:
            return
        client = self.client
        for fighter in client.world:
            # News of the rival's turns comes late. Easing hides the jump that corrects them.
            at, share = position(fighter), 1 if fighter in client.actors else CATCH_UP
            fighter.body = body_of(fighter)
            fighter.body.position = self._drawn_at.get(fighter, at).lerp(at, share)
            self._drawn_at[fighter] = fighter.body.position
        self._view.draw(screen, title, self.banner)

    @property
    def banner(self) -> str:
        if self.client.reason:
            return f"Disconnected: {self.client.reason}"
        fallen = [each for each in self.client.world if "State.Dead" in each.tags]
        return "" if not fallen else "You fall." if self.client.actors[0] in fallen else "You win."
