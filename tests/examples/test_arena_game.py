"""The playable fight, with no display and with scripted keys."""

import runpy
import shutil
from pathlib import Path

import pygame
import pytest
from pygame import K_SPACE, K_TAB, K_d, K_i, K_j, K_k, K_l, K_o, K_p, K_r, K_t, K_u

from examples.arena_game import paint
from examples.arena_game.game import Game
from gas.bundled import bundled_pack

EXAMPLES = Path(__file__).parents[2] / "examples"


class Player:
    def __init__(self, pack):
        self.pack, self.game = pack, Game(pack)
        self.game.watcher.interval = 0
        self.screen = pygame.Surface(paint.SIZE)
        self.hero, self.ogre = self.game.fight.hero, self.game.fight.ogre
        self.hero.set_base("CritChance", 0)
        self.started = []
        self.hero.on_command(lambda change: change.ability and self.started.append(change.ability))
        self.game.draw(self.screen)

    def key(self, key, down):
        event = pygame.event.Event(pygame.KEYDOWN if down else pygame.KEYUP, key=key)
        self.game.update([event], 0)

    def tap(self, key, then=0, held=0):
        self.key(key, True)
        self.wait(held)
        self.key(key, False)
        self.wait(then)

    def wait(self, frames):
        for frame in range(frames):
            self.game.update([], 1 / 60)
            if frame % 10 == 4:
                self.game.draw(self.screen)

    def face_a_still_ogre(self, metres=1.5):
        self.ogre.apply_effect("stun", params={"seconds": 100})
        self.hero.body.position = self.ogre.body.position - (metres, 0)

    def pixels(self, colour, area):
        self.game.draw(self.screen)
        return pygame.mask.from_threshold(self.screen.subsurface(area), colour, (1, 1, 1)).count()

    def edit(self, old, new):
        file = self.pack / "hero.toml"
        file.write_text(file.read_text().replace(old, new, 1))
        self.wait(2)


@pytest.fixture
def player(tmp_path):
    pygame.font.init()
    pack = tmp_path / "arena"
    shutil.copytree(bundled_pack("arena"), pack, ignore=shutil.ignore_patterns("scenarios"))
    return Player(pack)


def test_the_combo_ends_in_the_finisher_and_the_hud_follows(player):
    player.face_a_still_ogre()
    for key in (K_j, K_j, K_j, K_k):
        player.tap(key, then=16)
    player.wait(40)
    assert player.started == ["light_1", "light_2", "light_3", "finisher"]
    assert player.game.view.huds[player.ogre].values["Health"] == pytest.approx(1200 - 144)


def test_a_sword_misses_from_afar_and_a_bow_does_not(player):
    player.face_a_still_ogre(metres=6)
    player.tap(K_j, then=30)
    assert player.ogre["Health"] == 1200
    player.tap(K_l, held=45, then=30)
    assert player.ogre["Health"] == pytest.approx(1200 - 57.6)


def test_spells_go_to_the_right_fighter_and_their_cues_stop(player):
    player.face_a_still_ogre()
    for key in (K_u, K_i, K_o):
        player.tap(key, then=30)
    view = player.game.view
    assert set(view.huds[player.hero].effects) == {"shield", "renewal"}
    assert set(view.huds[player.hero].cooldowns) == {"fireball", "ward", "renew"}
    assert {cue.tag for _, cue, _ in view.cues.lasting.values()} >= {"Cue.Burn", "Cue.Shield"}
    player.game.fight.world.tick(11)
    assert {cue.tag for _, cue, _ in view.cues.lasting.values()} == {"Cue.Stun"}
    assert view.huds[player.hero].cooldowns == view.huds[player.hero].effects == {}


@pytest.mark.parametrize("dodges", [True, False])
def test_a_roll_through_the_sweep_evades_it(player, dodges):
    player.hero.body.position = player.ogre.body.position - (2.5, 0)
    player.ogre.buffer.press("Command.Light", target=player.hero)
    player.tap(K_p, then=34)
    if dodges:
        player.key(K_d, True)
        player.tap(K_SPACE)
    player.wait(10)
    assert (player.hero["Health"] == 240) == (player.hero.stacks("opening") == 1) == dodges


def test_the_overlay_drains_a_buffered_press(player):
    ttl_bars = (520, 520, 160, 100)
    player.tap(K_k)
    player.tap(K_j)
    widths = []
    for _ in range(4):
        widths.append(player.pixels(paint.GOLD, ttl_bars))
        player.wait(6)
    assert widths[0] > widths[1] > widths[2] > widths[3] == 0
    assert player.game.view.overlay.outcomes[0] == "Light: expired, busy"
    player.tap(K_j)
    player.tap(K_TAB)
    assert player.pixels(paint.GOLD, ttl_bars) == 0


def test_it_waits_for_a_key_and_can_pause_and_slow(player):
    world = player.game.fight.world
    player.wait(6)
    player.tap(K_d, then=6)
    player.tap(K_p, then=6)
    player.tap(K_t)
    player.tap(K_p, then=24)
    assert world.now == pytest.approx(0.2)


def test_the_ogre_kills_a_hero_who_stands_still_and_r_restarts(player):
    player.tap(K_p)
    for _ in range(600):
        player.game.update([], 0.05)
    player.game.draw(player.screen)
    assert player.game.fight.banner.startswith("You fell in round 1")
    player.tap(K_r, then=5)
    assert player.game.fight.hero["Health"] == 240


def test_a_win_brings_a_quicker_ogre(player):
    player.face_a_still_ogre()
    player.ogre.set_base("Health", 1)
    player.tap(K_j, then=200)
    fight = player.game.fight
    assert (fight.round, fight.ogre["Health"], fight.ogre.clock_rate) == (2, 1200, 1.15)
    assert set(player.game.view.huds) == {fight.hero, fight.ogre}


def test_a_saved_window_takes_effect_and_a_broken_save_does_not(player):
    player.face_a_still_ogre(metres=6)
    player.tap(K_j, then=2)
    player.edit("frames = [14, 26]", "frames = [10, 26]")
    player.edit("length = 30", "lenth = 30")
    assert "did you mean 'length'" in player.game.problems[1]
    player.wait(30)
    player.tap(K_j, then=5)
    player.tap(K_j, then=5)
    assert player.hero.buffer.action == "light_2"
    player.edit("lenth", "length")
    assert player.game.problems == []


@pytest.mark.filterwarnings("ignore:no fast renderer")
def test_the_script_opens_a_window_and_closes_it(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.syspath_prepend(EXAMPLES)
    script = iter(
        [[pygame.event.Event(pygame.KEYDOWN, key=K_j)], [], [pygame.event.Event(pygame.QUIT)]]
    )
    shown = []
    monkeypatch.setattr(pygame.event, "get", lambda: next(script))
    monkeypatch.setattr(
        pygame.display, "flip", lambda: shown.append(pygame.display.get_surface().get_at((30, 90)))
    )
    runpy.run_path(str(EXAMPLES / "pygame_arena.py"))["main"]([])
    assert shown == [paint.STONE] * 3
