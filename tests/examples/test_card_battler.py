import io

import pytest
from click.testing import CliRunner

import gas
from examples.card_battler.__main__ import main
from examples.card_battler.battle import PACK, Battle
from examples.card_battler.deck import Deck
from gas import cli, replay, sim

CONTENT = gas.load(PACK)


@pytest.fixture
def play(tmp_path, monkeypatch, capsys):
    """Play with these commands typed, and give what was printed."""
    monkeypatch.chdir(tmp_path)

    def run(*commands, options=()):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{each}\n" for each in commands)))
        main(options)
        return capsys.readouterr().out

    return run


def last_table(output):
    return output.rpartition("\nRound")[2]


@pytest.mark.parametrize("command", [["check", "--strict"], ["test"]])
def test_the_pack_is_clean_and_its_scenarios_pass(command):
    result = CliRunner().invoke(cli.main, [*command, str(PACK)])
    assert result.exit_code == 0, result.output


def test_with_no_input_the_game_plays_itself_out(play):
    output = play(options=["--seed", "1"])
    assert "skeleton rises" in output and output.endswith("You win.\n")


def test_a_hero_who_only_passes_loses(play):
    assert play(*"e" * 20).endswith("hero falls\nYou lose.\n")


def test_the_table_shows_intents_statuses_and_energy(play):
    table = last_table(play("5 2", "q"))  # Bash the skeleton.
    assert "1  necromancer 110/110; intends raise dead\n" in table
    assert "2  skeleton 4/12, vulnerable 2; intends bite for 4\nhero 50/50; energy 1\n" in table


def test_bad_commands_change_nothing(play, tmp_path):
    (tmp_path / "cards.save").write_text("{}")
    output = play("0", "9", "1 7", "x y z", "", "u", "l", "q")
    assert output.count("no such card") == 3 and "cards.save is not a saved fight" in output
    assert last_table(output) == last_table(play("q"))


def test_a_card_that_cannot_be_paid_for_stays_in_the_hand(play):
    output = play("1", "1", "3", "q")
    assert "needs 2 Energy, has 1" in output and "3  bash" in last_table(output)


def test_undo_takes_back_a_round_with_its_summon_and_its_draws():
    battle = Battle.new(CONTENT, 0)
    before = battle.world.checksum(), battle.deck
    battle.end_turn()
    after = battle.world.checksum(), battle.deck
    assert len(battle.monsters) == 3 and battle.undo()
    assert (battle.world.checksum(), battle.deck) == before and len(battle.monsters) == 2
    battle.end_turn()
    assert (battle.world.checksum(), battle.deck) == after


def test_a_loaded_fight_goes_on_as_the_saved_one_did(play):
    straight = play("1", "e", "2 2", "s")
    loaded = play("l")
    assert straight.partition("cards.save.\n")[2] == loaded.partition("> l\n")[2] != ""


def test_a_recording_with_an_undo_in_it_plays_back(play):
    play("1", "e", "u", "2", options=["--record", "fight.replay"])
    played = replay.Replay("fight.replay")
    assert played.play() is None
    assert [each.ability for each in played.log.of(gas.AbilityChange)].count("raise_dead") >= 2


def test_a_replay_stops_at_a_round(play):
    play(*"e" * 20, options=["--record", "fight.replay"])
    options = "-q --at 1 --clock round --explain hero.Health".split()
    output = CliRunner().invoke(cli.main, ["replay", "fight.replay", *options]).output
    assert "Health of hero#1 is 50" in output and "Played to round 1, as recorded." in output


def test_the_simulated_hero_wins_in_the_fourth_round():
    report = sim.simulate(CONTENT, "crypt", runs=5)
    assert (report["win.hero"].mean, report["duration"].max) == (1, 3)


def test_a_short_pile_is_drawn_before_the_shuffled_discards():
    deck = Deck(0, discards=("b", "c"), pile=("a",)).drawn(5)
    assert deck.hand[0] == "a" and sorted(deck.hand) == ["a", "b", "c"]
    assert deck.played(0, exhaust=True).played(0, exhaust=False).discards == deck.hand[1:2]
