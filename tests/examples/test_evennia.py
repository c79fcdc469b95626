import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from tests.test_docs import ROOT, fences

# Making the tables at once is much quicker than running each of Evennia's migrations.
NO_MIGRATIONS = "MIGRATION_MODULES = {app.rpartition('.')[2]: None for app in INSTALLED_APPS}\n"


def evennia(*arguments, folder):
    programs = Path(sys.executable).parent
    env = {**os.environ, "PATH": os.pathsep.join([str(programs), os.environ["PATH"]])}
    command = [programs / "evennia", *arguments]
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)


def test_the_example_passes_its_tests_in_a_new_game_with_the_manuals_settings(tmp_path):
    evennia("--init", "mud", folder=tmp_path)
    game = tmp_path / "mud"
    shutil.copytree(ROOT / "examples/evennia_game", game / "evennia_game")
    page = (ROOT / "docs/engines.md").read_text(encoding="utf-8")
    (settings,) = (each.text for each in fences(page) if "GLOBAL_SCRIPTS =" in each.text)
    with (game / "server/conf/settings.py").open("a") as file:
        file.write(settings + NO_MIGRATIONS)
    evennia("migrate", "--run-syncdb", folder=game)

    done = evennia("test", "--settings", "settings.py", "evennia_game", folder=game)
    assert re.search(r"Ran 5 tests in \S+\s+OK\n", done.stderr), done.stderr
