"""The team game, with no display."""

import asyncio
import importlib
from pathlib import Path

import pygame
import pytest
from pygame import Vector2

from gas.net import Link

FRAME = 1 / 60
ASH, EMBER, BIRCH, FLINT = 1, 2, 3, 4  # the actors' ids. Ash and Birch are blue.


@pytest.fixture
def game(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "examples")
    pygame.font.init()
    return importlib.import_module("pygame_skirmish")


class Match:
    """People in the first seats. `sticks` holds the way that each is walking."""

    def __init__(self, game, latency=0.1, people=2):
        self.intent = importlib.import_module("skirmish_game.player").Intent
        self.referee = game.Referee(game.load())
        self.world, self.server = self.referee.world, self.referee.server
        self.players = {each + 1: game.Player(self.world.content) for each in range(people)}
        self.links = [Link(self.server, each.client, latency) for each in self.players.values()]
        self.sticks = {each: Vector2() for each in self.players}
        self.run(60)

    def run(self, frames):
        for _ in range(frames):
            for (number, player), link in zip(self.players.items(), self.links, strict=True):
                player.tick(FRAME)
                if player.client.connected:
                    player.act(self.intent(self.sticks[number]), FRAME)
                link.tick(FRAME)
            self.referee.tick(FRAME)

    def do(self, number, *commands, **more):
        self.players[number].act(self.intent(commands=commands, **more), 0)

    def place(self, positions):
        for number, position in positions.items():
            self.world[number].body.position = Vector2(position)
        self.run(30)

    def seen_by(self, number):
        return sorted(each.id for each in self.players[number].client.world)


def test_walking_shows_at_once_and_ends_where_the_server_says(game):
    match = Match(game, 0.2)
    mine, real = match.players[ASH].me.body, match.world[ASH].body
    match.sticks[ASH] = Vector2(1, 0)
    for frame in range(1, 61):
        match.run(1)
        assert mine.position.x == pytest.approx(1.2 + 3.6 * frame / 60)
    assert real.position.x < 4.5
    match.sticks[ASH] = Vector2()
    match.do(ASH, "Command.Dodge")
    match.run(60)
    assert mine.position.x == real.position.x == pytest.approx(7.8, abs=0.2)


def test_a_client_cannot_outrun_its_speed_and_a_bad_message_costs_its_seat(game):
    match = Match(game)
    for _ in range(60):
        match.players[ASH].client.send({"step": [1e308, 0.0], "facing": 0.0})
        match.players[ASH]._steps.append(Vector2())
        match.run(1)
    match.players[EMBER].client.send({"step": "home"})
    match.run(10)
    assert match.world[ASH].body.position.x == pytest.approx(1.2 + 1 + 3.6 * 1.05, abs=0.1)
    assert match.server.players == ("Ash",)


def test_a_team_sees_what_any_of_it_sees_and_is_sent_no_other_position(game):
    match, bodies = Match(game), set()
    match.players[ASH].client.on_message(lambda data: bodies.update(b[0] for b in data["bodies"]))
    match.place({BIRCH: (10, 4), EMBER: (14.3, 4)})
    assert match.seen_by(ASH) == sorted(bodies) == [ASH, BIRCH]
    match.place({EMBER: (14.1, 4)})
    assert match.seen_by(ASH) == sorted(bodies) == [ASH, EMBER, BIRCH]
    assert match.players[ASH].client.world[EMBER].body.position == (14.1, 4)


def test_a_cloak_hides_from_foes_until_they_are_near_or_it_attacks(game):
    match = Match(game, people=3)
    match.do(ASH, "Command.Cloak")
    match.place({ASH: (10, 4), EMBER: (12, 4)})
    assert ASH not in match.seen_by(EMBER) and ASH in match.seen_by(BIRCH)
    match.place({EMBER: (11.2, 4)})
    assert ASH in match.seen_by(EMBER)
    match.place({EMBER: (12, 4)})
    assert ASH not in match.seen_by(EMBER)
    match.do(ASH, "Command.Light")
    match.run(20)
    assert ASH in match.seen_by(EMBER)


def test_a_bolt_from_the_fog_hurts_foes_only_and_names_nobody(game):
    match, sources = Match(game), []
    victim = match.players[EMBER]
    victim.client.world.on_cue("Cue", lambda cue: sources.append((cue.tag, cue.source.id)))
    match.place({ASH: (5, 4), BIRCH: (6, 4), EMBER: (12, 4)})
    match.do(ASH, "Command.Bolt", aim=Vector2(12, 4))
    match.run(20)
    assert (victim.me["Health"], match.world[BIRCH]["Health"]) == (110, 140)
    assert sources == [("Cue.Hit", 0)]


@pytest.mark.parametrize(
    "latency, rewinds, health", [(0, True, 110), (0.3, True, 110), (0.3, False, 140)]
)
def test_a_bolt_hits_a_runner_where_the_shooter_saw_it(game, latency, rewinds, health):
    match = Match(game, latency)
    if not rewinds:
        match.server.view_time = lambda actor: match.world.now
    match.place({ASH: (8, 4), EMBER: (11, 1)})
    match.sticks[EMBER] = Vector2(0, 1)
    match.run(60)
    match.do(ASH, "Command.Bolt", aim=match.players[ASH].client.world[EMBER].body.position)
    match.run(30)
    assert match.world[EMBER]["Health"] == health


@pytest.mark.parametrize("latency", [0, 0.15])
def test_a_combo_lands_at_any_latency_and_the_fallen_come_back(game, latency):
    match = Match(game, latency)
    match.world[EMBER].set_base("Health", 24 * (1 + 1.25 + 1.75) / 1.25 - 0.1)
    match.place({ASH: (8, 4), EMBER: (9.7, 4)})
    for _ in range(3):
        match.do(ASH, "Command.Light")
        match.run(18)
    match.run(40)
    fallen = match.players[EMBER]
    assert "State.Dead" in fallen.me.tags and fallen.score == {"blue": 1, "red": 0}
    match.run(240)
    assert (fallen.me["Health"], fallen.me.body.position) == (140, (17.8, 2.1))


def test_chat_reaches_the_team_or_everyone_as_one_short_line(game):
    match = Match(game, people=3)
    match.do(ASH, say=("team", "go\0\n left"))
    match.do(ASH, say=("team", "too soon"))
    match.do(EMBER, say=("all", "x" * 500))
    match.run(20)
    heard = [
        sorted((line.name, line.text) for line in each.chat) for each in match.players.values()
    ]
    private, public = ("Ash", "go left"), ("Ember", "x" * 80)
    assert heard == [[private, public], [public], [private, public]]


def test_bots_find_each_other_and_fight_and_give_way_to_people(game, caplog):
    referee = game.Referee(game.load(), team_size=1)
    bots = [game.Bot(referee, token, seed) for seed, token in enumerate(referee.bot_tokens)]
    screen, controls, view = pygame.Surface(game.SIZE), game.Controls(), None

    def run(frames):
        for frame in range(frames):
            for part in (*bots, referee):
                part.tick(FRAME)
            if view and frame % 10 == 0:
                view.draw(screen, controls, "")

    run(5)
    view = game.View(bots[0].player)
    run(900)
    assert referee.score.total() >= 1 and bots[0].player.chat and not caplog.records

    people = [game.Player(referee.world.content) for _ in range(3)]
    links = [Link(referee.server, each.client) for each in people]
    for link in links:
        link.tick(0)
    run(5)
    assert [each.player.client.connected for each in bots] == [False, False]
    assert [each.client.reason for each in people] == [None, None, "both teams are full"]
    links[1].close()
    run(5)
    assert [each.player.client.connected for each in bots] == [False, True]


def test_keys_move_and_cast_except_while_typing(game):
    def key(code):
        return pygame.event.Event(pygame.KEYDOWN, key=code, mod=pygame.KMOD_LSHIFT)

    controls = game.Controls()
    click = pygame.event.Event(pygame.MOUSEBUTTONDOWN, button=3, pos=(120, 124))
    intent = controls.read([key(pygame.K_d), key(pygame.K_q), click])
    assert (intent.stick, intent.aim) == ((1, 0), (2, 1))
    assert intent.commands == ["Command.Cloak", "Command.Bolt"]
    text = pygame.event.Event(pygame.TEXTINPUT, text="qs")
    enter = key(pygame.K_RETURN)
    intent = controls.read([enter, key(pygame.K_q), key(pygame.K_s), text, enter])
    assert (intent.stick, intent.commands, intent.say) == ((1, 0), [], ("all", "qs"))


def test_one_window_hosts_with_bots_and_another_joins(game, monkeypatch, capsys):
    seated, play = [], game.play

    async def watch(player, address, *also):
        if not also:
            seated.append(player.client.player)
            return pygame.event.post(pygame.event.Event(pygame.QUIT))
        assert address in capsys.readouterr().out
        await asyncio.gather(play(player, address, *also), game.join(address, 0.1))

    monkeypatch.setattr(game, "play", watch)
    game.main(["--port", "0", "--latency", "50"])
    assert seated == ["Ember"]
