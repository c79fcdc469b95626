import json
import runpy
from pathlib import Path

import pytest

from gas.authoring import json_schema


def test_the_starter_pack_checks_and_passes(gas_command):
    assert "gas check 'my games/one'" in gas_command("init 'my games/one'").output
    assert gas_command("check --strict 'my games/one'").output == "no problems\n"
    assert gas_command("test 'my games/one'").output == "5 passed\n"


def test_its_game_runs(game, capsys):
    runpy.run_path(str(game / "game.py"), run_name="__main__")
    assert capsys.readouterr().out.endswith("The mage wins.\n")


def test_its_python_tests_pass(game):
    names = runpy.run_path(str(game / "test_rules.py"))
    assert [test() for name, test in names.items() if name.startswith("test_")] == [None, None]


def test_each_file_names_the_schema(game):
    for file in ("rules.toml", "scenarios.toml"):
        schema = (game / file).read_text().splitlines()[0].removeprefix("#:schema ")
        assert json.loads((game / schema).read_text()) == json_schema()


@pytest.mark.parametrize("name", ["rules.toml", "game.py", "gas.schema.json", "mine.toml"])
def test_with_a_file_in_the_way_nothing_is_written(gas_command, name):
    Path(name).write_text("mine")
    result = gas_command("init .")
    assert result.exit_code == 1 and f"already has '{name}'" in result.output
    assert {each.name: each.read_text() for each in Path().iterdir()} == {name: "mine"}


def test_a_dangling_link_is_not_written_through(gas_command):
    Path("game.py").symlink_to("elsewhere")
    assert gas_command("init .").exit_code == 1
    assert not Path("elsewhere").exists()


def test_other_files_are_left_alone(gas_command):
    Path("README.md").write_text("mine")
    assert gas_command("init .").exit_code == 0
    assert Path("README.md").read_text() == "mine"


@pytest.mark.parametrize("path, message", [("file", "not a folder"), ("file/in", "cannot write")])
def test_a_file_is_no_folder(gas_command, path, message):
    Path("file").touch()
    result = gas_command(f"init {path}")
    assert result.exit_code == 1 and message in result.output


def test_a_starter_is_not_put_inside_another(gas_command, game):
    result = gas_command("init game/mods/one")
    assert result.exit_code == 1 and "would become part of the pack" in result.output
    assert not (game / "mods").exists()
