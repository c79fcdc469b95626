import pickle

import pytest

import gas
from examples.roguelike import __main__ as terminal
from examples.roguelike.dungeon import draw, new_game, play_turn
from gas import AbilitySystemComponent as Actor


def played(game, turns):
    for _ in range(turns):
        play_turn(game, 1)
    return game


def test_a_dead_spider_leaves_a_corpse_and_its_venom_goes_on():
    game = played(new_game(seed=1), 6)
    assert draw(game) == "...%@....s......  Health 26"


@pytest.mark.parametrize("turns", [0, 3, 4, 12])
def test_a_pickled_game_goes_on_as_the_original_does(turns):
    game = played(new_game(seed=1), turns)
    loaded = pickle.loads(pickle.dumps(game))
    for each in (game, loaded):
        assert draw(played(each, 14 - turns)) == "...%...%..@.....  Health 18"


def test_corpses_and_the_living_keep_their_entities_in_a_pickle():
    loaded = pickle.loads(pickle.dumps(played(new_game(seed=1), 4)))
    actors = {entity: entity.components[Actor] for entity in loaded.Q.all_of([Actor])}
    assert sorted(actor.alive for actor in actors.values()) == [False, True, True]
    assert all(actor.body is entity for entity, actor in actors.items())
    assert {actor.world for actor in actors.values()} == {loaded[None].components[gas.World]}


def test_quitting_saves_and_the_next_start_goes_on(tmp_path, monkeypatch):
    keys, prompts = iter("ddqq"), []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("builtins.input", lambda prompt: prompts.append(prompt) or next(keys))
    terminal.main()
    terminal.main()
    assert prompts[3] == prompts[2] and prompts[3].startswith("..@s.........s..  Health 30")
