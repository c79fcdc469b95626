"""The files that commands write."""

import errno
import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from gas.bundled import bundled_pack
from gas.cli import main
from gas.errors import GasError
from gas.outputs import FileKind, write_text

COMMANDS = {
    "out.svg": ["frames", "game", "--svg"],
    "out.schema.json": ["schema", "-o"],
    "out.pot": ["pot", "game", "-o"],
}
NOTE = FileKind("a note", "note:")


@pytest.fixture(autouse=True)
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(bundled_pack("starter"), "game")
    Path("game/moves.toml").write_text(
        "[commands.Jab]\n[montages.jab]\nlength = 9\n[abilities.jab]\ntasks = [{ play = 'jab' }]\n"
        "[movesets.m]\nroutes = [{ command = 'Jab', to = 'jab' }]\n"
        "[actors.boxer]\nabilities = ['jab']\nmoveset = 'm'"
    )


def run(*arguments):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    return result.exit_code, result.output


@pytest.mark.parametrize("name", COMMANDS)
def test_a_full_disk_leaves_the_older_file_whole(name, monkeypatch):
    assert run(*COMMANDS[name], name)[0] == run(*COMMANDS[name], name)[0] == 0
    before = Path(name).read_bytes()

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    assert run(*COMMANDS[name], name) == (
        1,
        f"Error: cannot write {name}: No space left on device\n",
    )
    assert (Path(name).read_bytes(), sorted(os.listdir())) == (before, ["game", name])


@pytest.mark.parametrize(
    "command, name, expected",
    [
        ("out.svg", "hero.toml", "it exists and is not an SVG picture"),
        ("out.svg", "game/game.py", "it exists and is not an SVG picture"),
        ("out.svg", "game/rules.toml", "would be loaded as part of the pack"),
        ("out.schema.json", "other.schema.json", "it exists and is not a schema of gas"),
    ],
)
def test_a_file_of_another_kind_is_spared(command, name, expected):
    Path(name).write_text(text := '{"$schema": "x", "title": "Mine"}')
    code, output = run(*COMMANDS[command], name)
    assert (code, Path(name).read_text()) == (1, text) and expected in output


@pytest.mark.parametrize("old", [b"", b"\0" * 4096, "note: x".encode("utf-16"), b" note: x"])
def test_a_file_of_its_own_kind_or_with_nothing_in_it_is_replaced(old):
    Path("n").write_bytes(old)
    write_text("n", "note: new", NOTE)
    assert Path("n").read_text() == "note: new"


def test_a_folder_is_not_replaced():
    with pytest.raises(GasError, match="it is a folder"):
        write_text("game", "note:", NOTE)
