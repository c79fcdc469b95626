"""The fighting game with peer-to-peer rollback."""

import importlib
import itertools
import os
from contextlib import contextmanager
from pathlib import Path

import pygame
import pytest

import gas
from examples.rollback_game.bot import JAB, KICK, UPPERCUT, WAVE, bot
from examples.rollback_game.bout import Pad, load, new_bout, play_frame
from examples.rollback_game.line import Line
from examples.rollback_game.peer import MOST_GUESSED, Peer

CONTENT = load()
RUNS = int(os.environ.get("GAS_FUZZ_RUNS", 20))
REST = [Pad.NOTHING]
CLOSE_IN = [Pad.FORWARD] * 25 + REST * 15  # When both do it, they end a metre apart.


def cue_log(world):
    played = []
    world.on_cue("Cue", lambda cue: played.append((round(cue.time * 60), cue.tag, cue.target.id)))
    return played


def offline(blue, red, frames):
    """The true fight: one world that knows both pads from the start."""
    world = new_bout(CONTENT)
    played = cue_log(world)
    pads = [*zip(REST + blue + REST * frames, REST + red + REST * frames, strict=False)]
    for before, now in itertools.pairwise(pads[: frames + 1]):
        play_frame(world, before, now)
    return world, played


class Match:
    def __init__(self, seed, latency=0.2, loss=0.2):
        self.peers = [Peer(CONTENT, side) for side in (0, 1)]
        self.line = Line(self.peers, latency, 0.04, loss, seed)
        self.played = [cue_log(each.world) for each in self.peers]
        self.pads = [bot(each, 2 * seed + each.side) for each in self.peers]

    def run_to(self, frame):
        while any(each.confirmed < frame for each in self.peers):
            for peer, pads in zip(self.peers, self.pads, strict=True):
                if peer.frame < frame:
                    peer.advance(next(pads))
            self.line.tick()

    def finish(self):
        """Fight for eight seconds, and let the last moves end. Gives the true fight."""
        self.run_to(480)
        self.pads = [itertools.repeat(Pad.NOTHING)] * 2
        self.run_to(600)
        return offline(self.peers[0].local, self.peers[1].local, 600)


def times_played(hit, played):
    """A wrong guess can show a hit a few frames early or late."""
    return sum(each[1:] == hit[1:] and abs(each[0] - hit[0]) < MOST_GUESSED for each in played)


@pytest.mark.parametrize(
    "motion, health", [(JAB, 94), (KICK, 89), (WAVE, 91), (UPPERCUT, 82), (JAB + WAVE, 85)]
)
def test_buttons_and_motions_give_their_moves(motion, health):
    world, _ = offline(CLOSE_IN + motion, CLOSE_IN, 120)
    assert [each["Health"] for each in world] == [100, health]


def test_holding_back_blocks():
    world, played = offline(CLOSE_IN + JAB, CLOSE_IN + [Pad.BACK] * 10, 60)
    assert played == [(45, "Cue.Block", 2)] and world[2]["Health"] == 100


def test_equal_jabs_trade_and_a_jab_one_frame_late_loses():
    _, played = offline(CLOSE_IN + JAB, CLOSE_IN + JAB, 60)
    assert sorted(played) == [(45, "Cue.Hit", 1), (45, "Cue.Hit", 2)]
    _, played = offline(CLOSE_IN + REST + JAB, CLOSE_IN + JAB, 60)
    assert played == [(45, "Cue.Hit", 1)]


def test_a_hit_stops_both_fighters_for_six_frames():
    world, _ = offline(CLOSE_IN + JAB, CLOSE_IN, 60)
    assert [each.time() * 60 for each in world] == pytest.approx([54, 54])


def test_a_knockout_scores_and_starts_the_next_round():
    world, _ = offline(CLOSE_IN + (UPPERCUT + [Pad.FORWARD] * 70 + REST) * 6, CLOSE_IN, 587)
    assert [(each["Wins"], each["Health"], each["X"]) for each in world] == [
        (1, 100, -1.5),
        (0, 100, 1.5),
    ]


@pytest.mark.parametrize("seed", range(RUNS))
def test_both_peers_end_in_the_true_fight_and_play_each_real_hit_once(seed):
    match = Match(seed)
    world, hits = match.finish()
    assert len(hits) >= 4
    for peer, played in zip(match.peers, match.played, strict=True):
        assert peer.world.checksum() == world.checksum()
        assert peer.desync is None and peer.rollbacks >= 20
        assert [times_played(hit, played) for hit in hits] == [
            times_played(hit, hits) for hit in hits
        ]


def test_a_plain_restore_would_play_hits_again(monkeypatch):
    @contextmanager
    def restore(world, snapshot):
        yield world.restore(snapshot)

    monkeypatch.setattr(gas.World, "resimulate", restore)
    match = Match(0)
    _, hits = match.finish()
    assert max(times_played(hit, match.played[0]) for hit in hits) > 1


def test_both_peers_notice_a_desync():
    match = Match(0)
    match.run_to(100)
    match.peers[1].world[1].set_base("Wins", 1)
    match.run_to(200)
    assert [each.desync for each in match.peers] == [120, 120]


def test_peers_wait_through_an_outage_and_then_go_on():
    match = Match(0, loss=1)
    for _ in range(60):
        moved = [each.advance(Pad.FORWARD) for each in match.peers]
        match.line.tick()
    assert moved == [False, False] and [each.frame for each in match.peers] == [12, 12]
    match.line.loss = 0.5
    world, _ = match.finish()
    assert {each.world.checksum() for each in match.peers} == {world.checksum()}


@pytest.mark.parametrize("arguments", [[], ["--watch"]])
def test_the_window_plays_and_x_causes_a_desync(monkeypatch, arguments):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "examples")
    game, peers = importlib.import_module("pygame_rollback"), []
    keys = {40: pygame.K_x, 100: pygame.K_ESCAPE}
    frames = (
        [pygame.event.Event(pygame.KEYDOWN, key=keys[frame])] if frame in keys else []
        for frame in itertools.count()
    )
    real = game.Line
    monkeypatch.setattr(game, "Line", lambda both, *rest: peers.extend(both) or real(both, *rest))
    monkeypatch.setattr(pygame.event, "get", lambda: next(frames))
    monkeypatch.setattr(game, "FRAME_RATE", 0)
    game.main(arguments)
    assert [each.desync for each in peers] == [60, 60]
