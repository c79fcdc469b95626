"""`gas explain`, and the frame around every command."""

import subprocess
import sys

import click
import pytest

from gas.cli import main


def test_explain_prints_the_timeline_and_the_subjects(gas_command, game):
    result = gas_command("explain game a_stun_interrupts_the_cast ogre.smash mage.Event.Hit")
    lines = result.output.splitlines()
    assert "1.000s  mage  ability fireball ended (interrupted)" in lines
    assert lines[-8:] == [
        "smash is refused for ogre",
        "  cooldown: smash has 2 s left",
        "",
        "Event.Hit on mage from ogre: amount = 20",
        "  Event.Damage on mage from ogre: amount = 20",
        "    Health 100 -> 80 (-20) by ogre",
        "",
        "passed",
    ]


def test_explain_runs_every_case_or_one(gas_command, game):
    assert gas_command("explain game armor_softens_a_hit").output.count("passed") == 3
    output = gas_command("explain game armor_softens_a_hit --case 3").output
    assert output.count("passed") == 1 and "Health 150 -> 100" in output


def test_explain_fails_with_its_scenario(gas_command, game):
    (game / "more.toml").write_text("[scenarios.s]\nactors = ['ogre']\nsteps = ['ogre.Armor == 1']")
    result = gas_command("explain game s")
    assert result.exit_code == 1
    assert "more.toml:3" in result.output and "Armor of ogre" in result.output


def test_explain_finds_the_pack_around_a_file_or_below_a_folder(gas_command, game):
    for path in ("game/scenarios.toml", "."):
        assert "30f  ogre" in gas_command(f"explain {path} fireball_hits_and_burns --fps 60").output
    gas_command("init other")
    assert "name one of game, other" in gas_command("explain . fireball_hits_and_burns").output


def test_explain_lists_the_scenarios(gas_command, game):
    assert "armor_softens_a_hit" in gas_command("explain game").output.split()


@pytest.mark.parametrize(
    "line, message",
    [
        ("explain game armor_softens", "did you mean 'armor_softens_a_hit'"),
        ("explain game armor_softens_a_hit --case 0", "from 1 to 3"),
        ("explain game armor_softens_a_hit Health", "expected ACTOR.NAME"),
        ("explain game armor_softens_a_hit oger.Health", "did you mean 'ogre'"),
        ("explain game armor_softens_a_hit ogre.Helth", "did you mean 'Health'"),
        ("explain game/rules.toml", "no scenario"),
        ("explain nowhere s", "no such file or folder"),
        ("chek", "did you mean 'check'"),
    ],
)
def test_a_mistake_is_a_message(gas_command, game, line, message):
    result = gas_command(line)
    assert result.exit_code and message in result.output


@pytest.mark.parametrize("value, colour", [("1", False), ("", None)])
def test_no_color_reaches_every_command(gas_command, monkeypatch, value, colour):
    @click.command()
    def report():
        click.echo(repr(click.get_current_context().color))

    monkeypatch.setattr("gas.cli.init.command", report)
    assert gas_command("init", env={"NO_COLOR": value}).output == f"{colour}\n"


def test_help_loads_no_tool_and_no_extra():
    script = (
        "import sys; from gas.cli import main\n"
        "main(['--help'], standalone_mode=False); print(*sys.modules)"
    )
    words = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert set(main.list_commands(click.Context(main))) <= set(words)
    heavy = {"rich", "numpy", "matplotlib", "dask", "websockets", "msgpack", "pytest", "asyncio"}
    tools = {f"gas.{name}" for name in ("authoring", "explain", "testing", "sim", "net", "frames")}
    assert (heavy | tools) & set(words) == set()
