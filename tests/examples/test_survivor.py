"""The survivor game, with no display and with a bot at the keys."""

import ast
import io
from pathlib import Path

import pygame
import pytest
from babel.messages import pofile
from click.testing import CliRunner
from pygame import K_RETURN, K_d, K_e, K_l, K_p, K_q, Vector2

import gas
from examples.survivor.__main__ import main
from examples.survivor.field import BOUNDS
from examples.survivor.game import Game
from examples.survivor.night import PACK
from examples.survivor.words import LOCALE, Change
from gas.authoring import check_translation, message_catalogue
from gas.cli import main as cli
from tests.examples.survivor_bot import act, tap, walk

WAND = [{"effect": "wand", "params": {"amount": 50}}]


@pytest.fixture
def save(tmp_path):
    return tmp_path / "survivor.save"


@pytest.fixture
def game(save):
    pygame.font.init()
    return Game(save, seed=1)


def picture(game):
    game.draw(screen := pygame.Surface(BOUNDS.size))
    return pygame.image.tobytes(screen, "RGB")


def play_until(game, done):
    for _ in range(30_000):
        if done(game.night):
            return
        act(game)
    pytest.fail(f"the bot is stuck in wave {game.night.hero['Wave']:g}")


def find(game, entries):
    """Kill a monster that drops these entries at the hero's feet."""
    night = game.night
    bat = night.world.spawn("bat", {"DropChance": 1})
    bat.body.at = Vector2(night.hero.body.at)
    bat.emit("Event.Damage", source=night.hero, params={"amount": 100})
    night.field.drops[-1].equip("item", entries)
    game.update([], 0)


def test_a_bot_survives_the_night(game):
    crowds, pictures = [], {}

    def watch(night):
        crowds.append(len(night.field.monsters))
        if (view := (night.phase, crowds[-1] // 100)) not in pictures or len(crowds) % 200 == 0:
            pictures[view] = picture(game)
        return night.phase == "won"

    play_until(game, watch)  # After a defeat, it tries again from the last camp.
    hero = game.night.hero
    assert (hero["Wave"], hero["Kills"], hero["Level"]) == (5, 1403, 14)
    assert max(crowds) > 300 and not game.night.field.monsters
    assert len(hero.equipped["boons"]) == 13
    assert {"hand", "back", "finger"} & hero.equipped.keys()
    assert {phase for phase, _ in pictures} >= {"camp", "fight", "boon", "item", "won"}
    assert len(set(pictures.values())) == len(pictures)

    tap(game, K_RETURN)
    assert (game.night.hero["Wave"], game.night.hero.equipped) == (0, {})


def test_a_saved_game_goes_on_as_the_one_that_saved_it(game, save):
    play_until(game, lambda night: night.phase == "camp" and night.hero["Wave"] == 1)
    resumed = Game(save, seed=1)
    assert resumed.night.world.checksum() == game.night.world.checksum()
    assert resumed.night.hero["Kills"] == 61 and len(resumed.night.hero.equipped["boons"]) == 2

    play_until(resumed, lambda night: night.hero["Kills"] > 70)
    assert resumed.night.hero["Wave"] == 2


def test_a_defeat_leads_back_to_the_last_camp(game):
    play_until(game, lambda night: night.hero["Wave"] == 2)
    game.night.hero.emit("Event.Damage", params={"amount": 10_000})
    game.update([], 0)
    assert game.night.phase == "lost" and picture(game)
    tap(game, K_RETURN)
    assert (game.night.phase, game.night.hero["Wave"], game.night.hero["Kills"]) == ("camp", 1, 61)


def test_a_drop_is_compared_with_what_is_worn(game):
    tap(game, K_RETURN)
    hero = game.night.hero
    find(game, WAND)
    before = hero.world.checksum()
    assert game.words.compare(*game.night.item()) == [Change("Spark: damage", 10, 15, True)]
    assert picture(game) and hero.world.checksum() == before
    tap(game, K_e)

    weaker = [{"effect": "wand", "params": {"amount": 20}}]
    find(game, [*weaker, {"effect": "of_haste", "params": {"amount": 10}}])
    assert game.words.compare(*game.night.item()) == [
        Change("Spark: damage", 15, 12, False),
        Change("Spark: cooldown", 0.6, 0.54, True),
    ]
    tap(game, K_q)
    assert (hero.equipped, game.night.phase, game.night.field.drops) == (
        {"hand": WAND},
        "fight",
        [],
    )


def test_each_drop_is_rolled_once_and_keeps_its_rolls(game):
    world, hero, rolled = game.night.world, game.night.hero, set()
    for _ in range(20):
        drop = world.spawn("drop")
        drop.activate("roll_item", params={"tier": 3})
        entries = drop.equipped["item"]
        hero.equip("hand", entries)
        assert hero.equipped["hand"] == entries and len(entries) == 3
        rolled.add(tuple(map(hero.tooltip, entries)))
    assert len(rolled) == 20


def test_the_language_changes_in_the_middle_of_a_game(game):
    english = picture(game)
    tap(game, K_l)
    assert game.words.tooltip("spark") == "Trifft alle 0.6 s die 3 nächsten Monster mit 10 Schaden."
    assert game.words["choose"] == "Wähle eine Gabe" and picture(game) != english
    tap(game, K_l)
    assert picture(game) == english


@pytest.mark.parametrize("file", sorted(LOCALE.glob("*.po")), ids=lambda file: file.stem)
def test_a_translation_is_whole_and_sound(file):
    content = gas.load(PACK)
    wanted = pofile.read_po(io.StringIO(message_catalogue(content, ["name", "text", "words"])))
    found = pofile.read_po(io.BytesIO(file.read_bytes()))
    assert {each.id for each in found if each.string} == {each.id for each in wanted}
    assert "Choose a boon" in wanted and check_translation(content, file) == []


def test_the_pack_has_no_warnings_and_its_scenarios_pass():
    assert CliRunner().invoke(cli, ["check", "--strict", str(PACK)]).output == "no problems\n"
    assert CliRunner().invoke(cli, ["test", str(PACK)]).output == "11 passed\n"


def test_the_hero_walks_unless_the_game_is_paused(game):
    tap(game, K_RETURN)
    walk(game, Vector2(1, 0))
    tap(game, K_p)
    game.update([], 0.05)
    assert (game.night.hero.body.at.x, game.night.world.now) == (488.5, 0.05)
    tap(game, K_d)
    assert not game.paused


def test_the_program_runs_until_its_window_closes(save, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    frames = iter(
        [[pygame.event.Event(pygame.KEYDOWN, key=K_RETURN)], [pygame.event.Event(pygame.QUIT)]]
    )
    monkeypatch.setattr(pygame.event, "get", frames.__next__)
    main(["--save", str(save), "--language", "de"])
    assert next(frames, None) is None and save.exists()


def test_a_file_that_is_not_a_save_is_reported_and_kept(save, capsys):
    save.write_text("my notes")
    with pytest.raises(SystemExit, match="1"):
        main(["--save", str(save)])
    assert "survivor.save" in capsys.readouterr().err and save.read_text() == "my notes"


def test_the_game_uses_only_the_public_api():
    for file in Path(PACK).parent.glob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert "gas." not in ast.unparse(node), file.name
            elif isinstance(node, ast.Attribute) and node.attr.startswith("_"):
                assert ast.unparse(node.value) == "self", file.name
