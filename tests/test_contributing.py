"""The edits that CONTRIBUTING.md shows are made to a copy of the package, and then tried."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.test_docs import fences

ROOT = Path(__file__).parents[1]


def apply_diff(diff, folder):
    """Each hunk has one line that is already there, and lines to add around it."""
    files = diff.split("--- ")[1:]
    assert len(files) <= 2
    for part in files:
        name, _, hunks = part.partition("\n")
        text = (folder / name).read_text(encoding="utf-8")
        for hunk in hunks.split("@@\n"):
            lines = hunk.splitlines(keepends=True)
            (old,) = (line[1:] for line in lines if line.startswith(" "))
            assert f"\n{old}" in text, f"{name} no longer has {old!r}"
            text = text.replace(f"\n{old}", "\n" + "".join(line[1:] for line in lines), 1)
        (folder / name).write_text(text, encoding="utf-8")


def test_a_new_field_and_a_new_call_each_take_two_files(tmp_path):
    shutil.copytree(ROOT / "gas", tmp_path / "gas")
    blocks = list(fences((ROOT / "CONTRIBUTING.md").read_text(encoding="utf-8")))
    diffs, trials = ([each.text for each in blocks if each.words == [w]] for w in ("diff", "py"))
    assert len(diffs) == len(trials) == 2
    for diff in diffs:
        apply_diff(diff, tmp_path)
    environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
    command = [sys.executable, "-c", "\n".join(trials)]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
