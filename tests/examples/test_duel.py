"""The networked duel, with no display and with scripted keys."""

import asyncio
import importlib
from pathlib import Path

import pygame
import pytest
from pygame import K_SPACE, K_a, K_d, K_j

from gas.net import Link

FRAME = 1 / 60


@pytest.fixture
def duel(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "examples")
    pygame.font.init()
    return importlib.import_module("pygame_duel")


def key(code, down=True):
    return pygame.event.Event(pygame.KEYDOWN if down else pygame.KEYUP, key=code)


class Match:
    def __init__(self, duel, latency):
        content = duel.load()
        self.referee = duel.Referee(content)
        self.players = [duel.Player(content), duel.Player(content)]
        self.links = [Link(self.referee.server, each.client, latency) for each in self.players]
        self.screen = pygame.Surface(duel.SIZE)
        for fighter in self.referee.world:
            fighter.set_base("CritChance", 0)
        self.run(90)

    def run(self, frames, *left_keys):
        for frame in range(frames):
            for index, (player, link) in enumerate(zip(self.players, self.links, strict=True)):
                player.update(left_keys if frame == index == 0 else (), FRAME)
                link.tick(FRAME)
            self.referee.tick(FRAME)
        for player in self.players:
            player.draw(self.screen, "")

    def everywhere(self, actor_id, name):
        worlds = [self.referee.world, *(each.client.world for each in self.players)]
        (value,) = {round(world[actor_id][name], 6) for world in worlds}
        return value


@pytest.mark.parametrize("latency", [0, 0.15])
def test_walking_up_and_landing_a_combo_is_the_same_at_any_latency(duel, latency):
    match = Match(duel, latency)
    match.run(2, key(K_d))
    assert match.players[0].client.actors[0]["X"] == pytest.approx(5.775)
    match.run(83)
    match.run(30, key(K_d, False))
    assert match.everywhere(1, "X") == 12.075
    for _ in range(3):
        match.run(18, key(K_j), key(K_j, False))
    match.run(90)
    assert match.everywhere(2, "Health") == 240 - 24 * (1 + 1.25 + 1.75) / 1.25

    before = match.everywhere(1, "X")
    match.run(1, key(K_a), key(K_SPACE))
    match.run(60, key(K_a, False))
    assert match.everywhere(1, "X") == pytest.approx(before - 3, abs=0.2)


def test_a_fallen_duelist_comes_back_and_a_third_player_waits_for_a_seat(duel):
    match = Match(duel, 0.05)
    match.referee.world[2].set_base("Health", 0)
    match.run(20)
    assert [each.banner for each in match.players] == ["You win.", "You fall."]
    match.run(180)
    assert match.everywhere(2, "Health") == 240 and match.players[0].banner == ""

    third = duel.Player(match.referee.world.content)
    Link(match.referee.server, third.client).tick(0)
    assert third.banner == "Disconnected: the duel already has two players"
    match.links[1].close()
    match.run(1)
    Link(match.referee.server, third.client).tick(0)
    assert len(match.referee.server.players) == 2


def test_one_window_hosts_and_another_joins(duel, monkeypatch, capsys):
    seated, play = [], duel.play

    async def watch(player, title, *also):
        if not also:
            seated.append(player.client.actors[0].id)
            return pygame.event.post(pygame.event.Event(pygame.QUIT))
        assert title in capsys.readouterr().out
        await asyncio.gather(play(player, title, *also), duel.join(title, 0.1))

    monkeypatch.setattr(duel, "play", watch)
    duel.main(["--host", "--port", "0", "--latency", "50"])
    assert seated == [2]
