"""`gas names` lets type checkers catch a misspelt name."""

import json
import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import gas
from gas.authoring import check_packs
from gas.bundled import bundled_pack
from gas.cli import main

ROOT = Path(__file__).parents[2]
PYRIGHT = ROOT / "tests/node/node_modules/.bin/pyright"
GAME = """
import gas
import names


def show(change: gas.AttributeChange) -> None:
    print(change.new / names.typed(change.actor)["MaxHealth"])


def play(world: names.World) -> float:
    mage, ogre = world.spawn("mage", {"Mana": 5}), world.spawn("ogre")
    mage.on_attribute("Health", show)
    world.on_cue("Cue", lambda cue: print(cue.magnitude))
    if run := mage.activate("fireball", target=ogre):
        run.cancel()
    if burn := ogre.apply_effect("burn", source=mage):
        print(burn.remaining, "State.Stunned" in ogre.tags)
    world.spawn("hero").buffer.press("Command.Light")
    return sum(actor["Health"] for actor in world)


def what_it_gives_can_be_passed_back(mage: names.Actor) -> None:
    for ability in mage.abilities:
        print(mage.tooltip(ability), mage.can_activate(ability))
    for effect in mage.effects:
        print(mage.tooltip(effect), mage.stacks(effect.name))
    for run in mage.running:
        print(mage.cooldown(run.name), run.target.world.spawn(mage.kind))
    print([mage.base(each) for each in mage.attributes])
    mage.equip("ring", [*mage.equipped["ring"], *mage.unequip("neck"), "burn"])


def mistakes(world: names.World, mage: names.Actor) -> None:
    print(mage["Helth"])  # wrong
    print(world.actors[0].base("Helth"))  # wrong
    print("State.Stuned" in mage.tags)  # wrong
    mage.activate("firebal")  # wrong
    mage.apply_effect("fireball")  # wrong
    mage.buffer.press("Command.Lihgt")  # wrong
    print(mage.running[0].target["Helth"])  # wrong
    world.spawn("gobiln")  # wrong
    world.on_cue("State.Stunned", print)  # wrong


plain: gas.World = gas.World(gas.load("pack"))
print(plain.spawn("mage")["Hea" + "lth"], play(names.World(gas.load("pack"))))
"""
WRONG = [n for n, line in enumerate(GAME.splitlines(), 1) if line.endswith("# wrong")]


@pytest.fixture(autouse=True)
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(bundled_pack("arena"), "pack")
    Path("game.py").write_text(GAME)
    assert gas_names("pack").exit_code == 0


def gas_names(*arguments):
    return CliRunner().invoke(main, ["names", *arguments])


def stale():
    return [
        each.problem.file for each in check_packs("pack").warnings if each.code == "stale-names"
    ]


def test_strict_mypy_finds_each_misspelt_name_and_nothing_else():
    cache = ["--cache-dir", str(ROOT / ".mypy_cache")]
    command = [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", *cache]
    environment = {**os.environ, "MYPYPATH": str(ROOT)}
    done = subprocess.run(
        [*command, "game.py", "names.py"], capture_output=True, text=True, env=environment
    )
    errors = re.findall(r"^(\w+)\.py:(\d+): error", done.stdout, re.M)
    assert errors == [("game", str(line)) for line in WRONG], done.stdout


@pytest.mark.skipif(not PYRIGHT.exists(), reason="run `npm ci --prefix tests/node`")
def test_strict_pyright_finds_each_misspelt_name_and_nothing_else():
    settings = {"typeCheckingMode": "strict", "extraPaths": [str(ROOT)], "include": ["*.py"]}
    Path("pyrightconfig.json").write_text(json.dumps(settings))
    command = [PYRIGHT, "--outputjson", "--pythonpath", sys.executable]
    found = json.loads(subprocess.run(command, capture_output=True).stdout)["generalDiagnostics"]
    errors = {(Path(each["file"]).name, each["range"]["start"]["line"] + 1) for each in found}
    assert errors == {("game.py", line) for line in WRONG}, found


def test_at_run_time_its_classes_are_the_librarys_own(monkeypatch):
    monkeypatch.syspath_prepend(Path.cwd())
    names = runpy.run_path("game.py")["names"]
    del sys.modules["names"]
    assert names.World is gas.World and names.Actor is gas.AbilitySystemComponent


def test_check_notices_a_module_that_lacks_a_name_but_not_a_changed_number():
    rules = Path("pack/mage.toml")
    rules.write_text(re.sub(r"Mana = \d+", "Mana = 1", rules.read_text()))
    assert stale() == []
    Path("pack/new.toml").write_text("[effects.new]")
    assert stale() == ["names.py"]
    gas_names("pack")
    assert stale() == []


def test_names_stay_text():
    Path("odd").mkdir()
    Path("odd/rules.toml").write_text("""effects."x']; raise SystemExit #\\n" = {}""")
    gas_names("odd", "-o", "odd_names.py")
    assert runpy.run_path("odd_names.py")["Effect"].__args__ == ("x']; raise SystemExit #\n",)


def test_it_never_overwrites_the_games_own_code():
    assert "is not a module from `gas names`" in gas_names("pack", "-o", "game.py").output
    assert Path("game.py").read_text() == GAME
