import os
import re
import subprocess
import sys

import pytest
from click.testing import CliRunner

from gas.cli import main


def demo(*arguments, **env):
    result = CliRunner().invoke(main, ["demo", *arguments], env={"FORCE_COLOR": None, **env})
    assert result.exit_code == 0, result.output
    return result.output


def test_a_seed_gives_one_fight():
    assert demo("--seed", "3") == demo("--seed", "3") != demo("--seed", "4")


@pytest.mark.parametrize(
    "sight",
    ["critical!", "shield takes", "burns (x2)", "recovers", "is stunned", "loses sunder", "rage"],
)
def test_the_default_fight_shows_the_mechanics(sight):
    assert sight in demo()


def test_the_bars_end_where_the_fight_does():
    assert re.search(r"The party wins.*ogre +░{16} +0/1000", demo(), re.DOTALL)


def test_colour_is_for_terminals():
    assert "\x1b[" not in demo()
    assert "\x1b[31m" in demo(FORCE_COLOR="1", TERM="xterm", NO_COLOR=None)
    assert "\x1b[31m" not in demo(FORCE_COLOR="1", TERM="xterm", NO_COLOR="1")


def test_it_ends_by_itself_from_any_folder_into_an_ascii_pipe(tmp_path):
    done = subprocess.run(
        [sys.executable, "-m", "gas", "demo"],
        cwd=tmp_path,
        env={**os.environ, "PYTHONIOENCODING": "ascii"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=True,
        timeout=60,
    )
    assert b"################ 1000/1000" in done.stdout
    assert b"ogre dies" in done.stdout
