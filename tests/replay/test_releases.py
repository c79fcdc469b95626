"""Replays that another release wrote."""

import json
from pathlib import Path

import gas
from gas import replay
from gas.state import files
from tests.kernel.game import duel

# Written by 0.1.0. Its timers are not whole flicks, and a listener and a host function take part.
FIRST = Path(__file__).with_name("first_release.replay")


def test_a_replay_from_the_first_release_plays_as_it_did():
    played = replay.Replay(FIRST)
    assert played.play() is None
    assert [actor["Health"] for actor in played.world] == [472]


def test_it_still_shows_where_a_patch_changes_the_fight():
    rules = json.loads(json.loads(FIRST.read_text())["rules"])
    rules["effects"]["burn"]["period"] = "1 / 11.01"
    divergence = replay.Replay(FIRST, gas.load(rules)).play()
    assert round(divergence.time, 3) == 0.786 and "burn ticked" in divergence.played


def test_checksums_are_compared_only_within_one_release(tmp_path):
    world, hero, _ = duel()
    with replay.record(world, path := tmp_path / "a.replay"):
        hero.apply_effect("hit")
    data = files.read(path, "replay") | {"checksum": "0" * 16}
    files.write(path, data)
    assert "the checksum" in replay.Replay(path).play().recorded
    files.write(path, data | {"release": "0.1.5"})
    assert replay.Replay(path).play() is None
