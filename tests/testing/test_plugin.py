"""The pytest plugin in projects that have nothing to do with `gas`."""

import json
import os
import subprocess
import sys

from gas.testing.pytest_support import _short

USE_CASES = {"scenarios": {"login": {"actors": ["user"], "steps": ["open", "click"]}}}


def test_the_files_of_other_tools_are_left_alone(write):
    write(
        {
            "test_it.py": "def test_it(): pass",
            "pyproject.toml": "",
            "load/k6.json": json.dumps({"scenarios": {"spike": {"vus": 5}}, "thresholds": {}}),
            "cases/uses.json": json.dumps(USE_CASES),
            "cases/with_comments.json": '// ours\n{"scenarios": {}}',
            "plan/plan.toml": "[scenarios.drought]\nrain = 0\n[actors.farmer]\nage = 3",
            "map.json": json.dumps({"scenarios": 0, "map": [["#", "."] * 100] * 200}, indent=0),
        }
    )
    result = subprocess.run([sys.executable, "-m", "pytest", "-q"], capture_output=True, text=True)
    assert result.returncode == 0 and "1 passed" in result.stdout, result.stdout


def test_a_file_on_another_drive_keeps_its_whole_path(tmp_path, monkeypatch):
    def relpath(path):
        raise ValueError("path is on mount 'D:', start on mount 'C:'")

    monkeypatch.setattr(os.path, "relpath", relpath)
    assert _short(tmp_path) == tmp_path
