"""Bots are ordinary clients, so they know only what their team can see."""

import random

from arena_game.stage import HEIGHT, WIDTH, Fighter
from pygame import Vector2

from gas.net import Link

from .player import Intent, Player
from .referee import Referee

THINK_SECONDS = 0.3


class Bot:
    """It keeps one seat warm: it leaves when a person takes it, and returns when they go."""

    def __init__(self, referee: Referee, token: str, seed: int | None = None) -> None:
        self._referee, self._token, self._dice = referee, token, random.Random(seed)
        self._goal, self._strafe = Vector2(WIDTH, HEIGHT) / 2, 90
        self._thinks_at = self._reports_at = 0.0
        self._join()

    def _join(self) -> None:
        self.player = Player(self._referee.world.content, self._token)
        self._link = Link(self._referee.server, self.player.client)
        self._link.tick(0)

    def tick(self, seconds: float) -> None:
        referee, client = self._referee, self.player.client
        self.player.tick(seconds)
        if client.connected:
            self.player.act(self._intent(), seconds)
        self._link.tick(seconds)
        if client.reason and referee.bot_tokens[self._token].name not in referee.server.players:
            self._join()

    def _intent(self) -> Intent:
        me, world = self.player.me, self.player.client.world
        thinks = world.now >= self._thinks_at
        if thinks:
            self._thinks_at = world.now + THINK_SECONDS * self._dice.uniform(0.7, 1.3)
        foes = [each for each in world if each not in self.player.friends]
        if standing := [each for each in foes if "State.Dead" not in each.tags]:
            near = min(standing, key=lambda foe: me.body.position.distance_to(foe.body.position))
            return self._fight(near, thinks)
        if me.body.position.distance_to(self._goal) < 0.5:
            self._goal = Vector2(
                self._dice.uniform(3, WIDTH - 3), self._dice.uniform(1, HEIGHT - 1)
            )
        cloaks = thinks and self._dice.random() < 0.1
        return Intent(self._goal - me.body.position, self._goal, ["Command.Cloak"] * cloaks)

    def _fight(self, foe: Fighter, thinks: bool) -> Intent:
        me, dice = self.player.me, self._dice
        offset, sneaks = foe.body.position - me.body.position, "State.Cloaked" in me.tags
        closes = offset.length() > (1.3 if sneaks or me["Health"] >= foe["Health"] else 3.5)
        intent = Intent(offset if closes else offset.rotate(self._strafe), foe.body.position)
        if not thinks:
            return intent
        self._strafe = dice.choice((self._strafe, self._strafe, -self._strafe))
        if offset.length() < 1.8:
            intent.commands.append(dice.choice(["Command.Light"] * 4 + ["Command.Dodge"]))
        elif not sneaks and dice.random() < 0.5:
            intent.aim = foe.body.position + Vector2(dice.uniform(0, 0.9), 0).rotate(
                dice.random() * 360
            )
            intent.commands.append(
                "Command.Bolt" if me["Health"] > 50 or dice.random() < 0.5 else "Command.Ward"
            )
        if me.world.now >= self._reports_at:
            self._reports_at = me.world.now + 12
            side = "north" if foe.body.position.y < HEIGHT / 2 else "south"
            intent.say = "team", f"{self.player.names[foe]} is to the {side}."
        return intent
