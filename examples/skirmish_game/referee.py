"""The server of a skirmish. It believes nothing that a client says until it has checked it."""

import math
import secrets
from collections import Counter
from collections.abc import Iterator, Sequence

from arena_game.stage import HEIGHT, WIDTH, Body, Fighter, in_arc
from pygame import Vector2

import gas
from gas.net import Server

from .floor import CHAT_LENGTH, RADIUS, TEAMS, TrackedBody, heading, stepped, towards

NAMES = {"blue": ("Ash", "Birch", "Cedar"), "red": ("Ember", "Flint", "Garnet")}
CLOAK_RANGE = 1.3  # metres from which a cloaked foe shows
SPARE_METRES = 1.0  # of walking that a player can save up, since steps come unevenly
RESPAWN_SECONDS = 4
CHAT_SECONDS = 0.5  # between two lines from one player


class Seat:
    """A place in a team. Its name is also the name of the player who sits in it."""

    def __init__(self, world: gas.World, team: str, index: int) -> None:
        self.name, self.team = NAMES[team][index], team
        self.home = Vector2(1.2 if team == TEAMS[0] else WIDTH - 1.2, HEIGHT * (index + 1) / 4)
        self.fighter = world.spawn("scout", body=TrackedBody())
        self.fighter.body.position = self.home
        self.token: str | None = None
        self.steps = 0  # taken on this connection
        self.metres = 0.0  # that it may still walk
        self.fell_at: float | None = None
        self.spoke_at = -math.inf


class Referee:
    """A bot's token is a key of `bot_tokens`. Any other takes a free seat, or else a bot's."""

    def __init__(self, content: gas.Content, team_size: int = 2) -> None:
        host = {"in_reach": self._in_reach, "in_line": self._in_line}
        self.world = world = gas.World(content, seed=secrets.token_hex(), host=host)
        seats = [Seat(world, team, index) for index in range(team_size) for team in TEAMS]
        self.seats = {seat.name: seat for seat in seats}
        self.bot_tokens = {secrets.token_hex(): seat for seat in seats}
        self.score = Counter(dict.fromkeys(TEAMS, 0))
        self.server = server = Server(
            world, identify=self._identify, on_join=self._join, sees=self._sees, rate=60
        )
        for seat in seats:
            server.assign(seat.fighter, seat.name)
            server.set_team(seat.name, seat.team)
        server.on_message(self._hear)
        server.on_update(self._report)

    def tick(self, seconds: float) -> None:
        for seat in self.seats.values():
            fighter = seat.fighter
            speed = (fighter["Speed"] + fighter["Lunge"]) * fighter.clock_rate
            seat.metres = min(seat.metres, SPARE_METRES) + 1.05 * speed * seconds
            if "State.Dead" in fighter.tags:
                self._count_down(seat)
        self.server.tick(seconds)
        for fighter in self.world:
            fighter.body.record(self.world.now, fighter.body.position)

    def _count_down(self, seat: Seat) -> None:
        fighter = seat.fighter
        if seat.fell_at is None:
            seat.fell_at = self.world.now
            self.score.update(team for team in TEAMS if team != seat.team)
        elif self.world.now > seat.fell_at + RESPAWN_SECONDS:
            seat.fell_at, fighter.body.position = None, seat.home
            for name in ("Health", "Mana", "Stamina"):
                fighter.set_base(name, fighter["MaxHealth"])  # Each stops at its own most.

    # Seats

    def _identify(self, token: str) -> str:
        """A player's second connection replaces the first, which is how a person ousts a bot."""
        seats, connected = self.seats.values(), self.server.players
        free = [seat for seat in seats if seat.name not in connected]
        if token in self.bot_tokens:
            choices = [seat for seat in free if seat is self.bot_tokens[token]]
        else:
            own = [seat for seat in seats if seat.token == token]
            bots = [seat for seat in seats if seat.token in self.bot_tokens]
            choices = own + free + bots
        if not choices:
            raise gas.GasError("both teams are full")
        choices[0].token = token
        return choices[0].name

    def _join(self, player: str) -> None:
        self.seats[player].steps = 0

    def _side(self, team: str | None, allied: bool) -> list[Fighter]:
        return [seat.fighter for seat in self.seats.values() if (seat.team == team) == allied]

    # Sight

    def _sees(self, player: str) -> list[Fighter]:
        team = self.server.team_of(player)
        allies, foes = self._side(team, allied=True), self._side(team, allied=False)
        return allies + [foe for foe in foes if any(_spots(ally, foe) for ally in allies)]

    def _report(self, player: str, seen: Sequence[Fighter]) -> None:
        """The library cannot hide what the game sends, so send only the bodies that are seen."""
        bodies = [
            [each.id, self.server.owner_of(each), *each.body.position, heading(each.body.facing)]
            for each in seen
        ]
        seat = self.seats[player]
        state = {"time": self.world.now, "bodies": bodies, "steps": seat.steps}
        self.server.send(player, state | {"team": seat.team, "score": dict(self.score)})

    # Hits are judged by where the attacker's player saw the foes.

    def _foes_as_seen_by(self, fighter: Fighter) -> Iterator[tuple[Fighter, Vector2]]:
        then, team = self.server.view_time(fighter), self.seats[self.server.owner_of(fighter)].team
        for foe in self._side(team, allied=False):
            if "State.Dead" not in foe.tags:
                yield foe, foe.body.position_at(then)

    def _in_reach(self, fighter: Fighter, aim: Fighter, reach: float, arc: float) -> list[Fighter]:
        foes = self._foes_as_seen_by(fighter)
        return [foe for foe, at in foes if in_arc(fighter.body, Body(at, RADIUS), reach, arc)]

    def _in_line(self, fighter: Fighter, aim: float, reach: float) -> list[Fighter]:
        foes = self._foes_as_seen_by(fighter)
        offsets = ((foe, (at - fighter.body.position).rotate(-aim)) for foe, at in foes)
        return [
            foe for foe, (along, aside) in offsets if 0 <= along <= reach and abs(aside) <= RADIUS
        ]

    # The game's own messages

    def _hear(self, player: str, data: object) -> None:
        match data:
            case {"step": [float(x), float(y)], "facing": float(facing)} if abs(facing) <= 180:
                self._step(self.seats[player], x, y, facing)
            case {"say": str(text), "to": "all" | "team" as audience}:
                self._chat(self.seats[player], text, audience)
            case _:
                self.server.kick(player, "the server did not understand a message")

    def _step(self, seat: Seat, x: float, y: float, facing: float) -> None:
        """A step that is longer than the rules allow is cut short."""
        body, length = seat.fighter.body, min(math.hypot(x, y), seat.metres)
        body.position = stepped(body.position, towards(math.degrees(math.atan2(y, x))) * length)
        body.facing = towards(facing)
        seat.metres -= length
        seat.steps += 1

    def _chat(self, seat: Seat, text: str, audience: str) -> None:
        text = "".join(filter(str.isprintable, text[:CHAT_LENGTH])).strip()
        if text and self.world.now >= seat.spoke_at + CHAT_SECONDS:
            seat.spoke_at = self.world.now
            line = {"said": text, "by": seat.name, "of": seat.team, "to": audience}
            for other in self.seats.values():
                if audience == "all" or other.team == seat.team:
                    self.server.send(other.name, line)


def _spots(scout: Fighter, foe: Fighter) -> bool:
    reach = CLOAK_RANGE if "State.Cloaked" in foe.tags else scout["Vision"]
    return scout.body.position.distance_to(foe.body.position) <= reach
