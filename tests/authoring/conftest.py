import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from gas.authoring import init_pack
from gas.cli import main


@pytest.fixture
def gas_command(tmp_path, monkeypatch):
    """Runs the command in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.delenv("NO_COLOR", raising=False)

    def run(line, **options):
        return CliRunner().invoke(main, line, prog_name="gas", catch_exceptions=False, **options)

    return run


@pytest.fixture
def game(gas_command):
    """The starter pack, in `game`."""
    init_pack("game")
    return Path("game")
