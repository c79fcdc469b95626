import pytest
from click.testing import CliRunner

from gas.cli import main
from tests.replay.test_replays import record_duel
from tests.state.game import GAME


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    record_duel("duel.replay").save("duel.save")

    def run(line):
        result = CliRunner().invoke(main, ["replay", *line.split()], catch_exceptions=False)
        return result.exit_code, " ".join(result.output.split())

    return run


def test_it_prints_the_combat_log(run):
    code, output = run("duel.replay")
    assert code == 0 and "1.500s ogre#2 Health 100 -> 70 (-30) by mage#1" in output
    assert output.endswith("Played to 5.000s of 5.000s, as recorded.")


@pytest.mark.parametrize("actor", ["ogre", "ogre#2", "2"])
def test_it_stops_at_a_time_and_explains(run, actor):
    code, output = run(f"duel.replay -q --at 2 --explain {actor}.Health")
    assert code == 0 and output.startswith("Health of ogre#2 is 66")


def test_it_names_what_changed_and_the_first_divergence(run, tmp_path):
    (tmp_path / "game.toml").write_text(GAME.replace("add = -4", "add = -5"))
    code, output = run("duel.replay game.toml")
    assert code == 1 and "Changed since the recording: effects.burn Diverged at 2.000s" in output


@pytest.mark.parametrize(
    "line, message",
    [
        ("none.replay", "cannot read none.replay"),
        ("duel.save", "it holds a saved world"),
        ("duel.replay --at nan", "finite number"),
        ("duel.replay --explain ogre.Helth", "did you mean 'Health'"),
        ("duel.replay --explain oger.Health", "unknown actor 'oger'"),
        ("duel.replay --explain Health", "expected ACTOR.NAME"),
    ],
)
def test_mistakes_get_one_line(run, line, message):
    code, output = run(line)
    assert code == 1 and output.startswith("Error:") and message in output
