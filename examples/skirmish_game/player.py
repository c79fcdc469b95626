"""One player's end of a skirmish. It is the same for the host, a guest and a bot."""

from collections import deque
from dataclasses import dataclass, field
from typing import NamedTuple

from arena_game.stage import Fighter
from pygame import Vector2

import gas
from gas.net import Client

from .floor import TrackedBody, heading, stepped, towards

VIEW_DELAY = 0.05  # Others are drawn this many seconds late, between two known positions.


@dataclass
class Intent:
    """What a player wants during one frame."""

    stick: Vector2 = field(default_factory=Vector2)
    aim: Vector2 | None = None  # a point on the floor
    commands: list[str] = field(default_factory=list)
    say: tuple[str, str] | None = None  # "team" or "all", and the text


class ChatLine(NamedTuple):
    name: str
    team: str
    audience: str
    text: str


class Player:
    def __init__(self, content: gas.Content, token: str | None = None) -> None:
        self.client = Client(
            content,
            # A client predicts its swings and bolts, and leaves it to the server whom they hit.
            host={"in_reach": lambda *_: []},
            token=token,
            make_body=lambda fighter: TrackedBody(),
            view_delay=VIEW_DELAY,
        )
        self.client.on_message(self._hear)
        self.team = ""
        self.score: dict[str, int] = {}
        self.names: dict[Fighter, str] = {}
        self.chat: deque[ChatLine] = deque(maxlen=4)
        self._steps: deque[Vector2] = deque()  # sent, and not yet counted by the server
        self._counted = 0

    @property
    def me(self) -> Fighter:
        return self.client.actors[0]

    @property
    def friends(self) -> tuple[Fighter, ...]:
        return *self.client.actors, *self.client.allies

    def tick(self, seconds: float) -> None:
        """Take the server's news, and put the other bodies where the player is to see them."""
        client = self.client
        client.tick(seconds)
        for fighter in client.world:
            if fighter not in client.actors:
                fighter.body.position = fighter.body.position_at(client.view_time)

    def act(self, intent: Intent, seconds: float) -> None:
        self._move(intent, seconds)
        aim = heading(self.me.body.facing)
        for command in intent.commands:
            params = {"aim": aim} if command == "Command.Bolt" else None
            self.client.press(self.me, command, params=params)
            self.client.let_go(self.me, command)
        if intent.say:
            self.client.send({"to": intent.say[0], "say": intent.say[1]})

    def _move(self, intent: Intent, seconds: float) -> None:
        """Walk at once, at the speed that the predicted rules give, and tell the server."""
        me, body = self.me, self.me.body
        faced, stick = body.facing, intent.stick and intent.stick.normalize()
        if "State.Dodging" in me.tags:
            body.face(stick)
        elif intent.aim is not None and me["Speed"]:
            body.face(intent.aim - body.position)
        step = (stick * me["Speed"] + body.facing * me["Lunge"]) * me.clock_rate * seconds
        message = {"step": [*step], "facing": heading(body.facing)}
        if (step or body.facing != faced) and self.client.send(message):
            self._steps.append(step)
            body.position = stepped(body.position, step)

    def _hear(self, data: object) -> None:
        match data:
            case {"said": text, "by": name, "of": team, "to": audience}:
                self.chat.append(ChatLine(name, team, audience, text))
            case {"time": time, "bodies": bodies, "steps": steps, "team": team, "score": score}:
                self.team, self.score = team, score
                for actor_id, name, x, y, facing in bodies:
                    if actor_id in self.client.world:  # A later update may have hidden it.
                        fighter = self.client.world[actor_id]
                        self.names[fighter] = name
                        if fighter is self.me:
                            self._correct(Vector2(x, y), steps)
                        else:
                            fighter.body.record(time, Vector2(x, y))
                            fighter.body.facing = towards(facing)

    def _correct(self, position: Vector2, counted: int) -> None:
        """Start from the server's position, and take the steps that it has yet to hear of."""
        for _ in range(counted - self._counted):
            self._steps.popleft()
        for step in self._steps:
            position = stepped(position, step)
        self.me.body.position, self._counted = position, counted
