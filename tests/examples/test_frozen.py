import os
import subprocess
import sys

GAME = """
from pathlib import Path

import gas
from gas.bundled import bundled_pack

content = gas.load(Path(__file__).parent / "rules")
world = gas.World(content)
rat = world.spawn("rat")
rat.apply_effect("bite")
world.save("slot.save")
loaded = gas.World.load("slot.save", content)
print(loaded[rat.id]["Health"], loaded.checksum() == world.checksum(), rat.tooltip("bite"))
print(rat.explain("Health"))
print(gas.World(gas.load(bundled_pack("arena"))).spawn("dummy")["Health"])
"""
RULES = """
attribute_sets.Vitals.Health = 12
actors.rat.attribute_sets = ["Vitals"]
effects.bite = { display.text = "Takes {2 + 3}.", modifiers = [{ attribute = "Health", add = -5 }] }
"""


def test_a_game_frozen_with_pyinstaller_runs_with_its_pack(tmp_path):
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules/rules.toml").write_text(RULES)
    (tmp_path / "game.py").write_text(GAME)
    options = ["--add-data", f"rules{os.pathsep}rules", "--exclude-module", "openpyxl"]
    freeze = [sys.executable, "-m", "PyInstaller", *options, "game.py"]
    subprocess.run(freeze, cwd=tmp_path, check=True)

    elsewhere = tmp_path / "player"
    (tmp_path / "dist/game").rename(elsewhere)
    (tmp_path / "rules/rules.toml").unlink()
    output = subprocess.check_output([elsewhere / "game"], cwd=elsewhere, env={}, text=True)
    assert output.startswith("7.0 True Takes 5.\nHealth") and output.endswith("\n1000.0\n")
