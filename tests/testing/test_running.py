"""`gas test` and the pytest plugin."""

import subprocess
import sys

import pytest
from click.testing import CliRunner

from gas.cli import main

RIGHT = '[scenarios.right]\nactors = ["ogre"]\nsteps = ["ogre.Armor == 25"]\n'
WRONG = '[scenarios.wrong]\nactors = ["ogre"]\nsteps = ["ogre.Armor == 30"]\n'


def gas_test(*arguments):
    result = CliRunner().invoke(main, ["test", *arguments], catch_exceptions=False)
    return result.exit_code, result.output


def run_pytest(*arguments):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:hypothesispytest", *arguments]
    return subprocess.run(command, capture_output=True, text=True).stdout


@pytest.mark.parametrize(
    "rules_file, scenario_file, path",
    [
        ("game/rules.toml", "game/tests.toml", "game"),
        ("game/rules.toml", "game/tests.toml", "."),
        ("game/rules.toml", "game/tests.toml", "game/tests.toml"),
        ("game/rules.toml", "game/tests/a/b.toml", "game/tests/a"),
        ("game/rules/all.toml", "game/tests/all.toml", "game"),
    ],
)
def test_scenarios_find_their_rules(write, rules, rules_file, scenario_file, path):
    write({rules_file: rules, scenario_file: RIGHT})
    assert gas_test(path) == (0, "1 passed\n")


def test_a_broken_or_failing_pack_does_not_stop_the_others(write, rules):
    write({"a/x.toml": "[effects", "b/x.toml": rules + WRONG, "c/x.toml": rules + RIGHT})
    code, output = gas_test()
    assert (code, output.splitlines()[-1]) == (1, "1 passed, 1 failed, 1 could not run")


@pytest.mark.parametrize(
    "neighbours",
    [
        {"near/x.toml": "[effects.e]", "far/" * 50 + "x.toml": ""},
        {"near/x.toml": "[effects.e]", "mine/.git/HEAD": ""},
    ],
    ids=["too deep to be a pack", "outside the project"],
)
def test_the_folders_beside_a_broken_pack_do_not_change_its_report(write, neighbours):
    write({"mine/x.toml": "abilities.a.tasks = [{ apply = 'e' }, { apply = 'f' }]"} | neighbours)
    code, output = gas_test("mine")
    assert code == 1 and "unknown effect 'e'" in output and "unknown effect 'f'" in output


def test_a_scenario_file_reports_the_mistake_in_its_rules(write, rules):
    broken = rules + "[effects.a]\nduraton = 1\n[effects.b]\nduraton = 1\n[effects.c]\nx = 1"
    write({"game/rules.toml": broken, "game/tests.toml": RIGHT})
    assert "did you mean 'duration'" in gas_test("game/tests.toml")[1]


@pytest.mark.parametrize("arguments", [["game"], ["missing"]])
def test_nothing_to_run_is_a_failure(write, rules, arguments):
    write({"game/rules.toml": rules})
    code, output = gas_test(*arguments)
    assert code == 1 and output.startswith("Error: ")


def test_the_plugin_leaves_gas_alone_in_a_project_that_does_not_use_it(write):
    test = """
import sys
def test_fails(): assert 0
def test_unused(): assert "pytest_gas" in sys.modules and "gas" not in sys.modules
"""
    write({"test_it.py": test, "data.toml": "[other]\nscenarios_run = 1"})
    assert "FAILED test_it.py::test_fails" in (output := run_pytest())
    assert "1 failed, 1 passed" in output


def test_pytest_collects_scenarios_and_explains_failures(write, rules):
    test = """
def test_burn(fight):
    victim = fight.spawn("ogre")
    victim.apply_effect("burn")
    fight.tick(2)
    health = victim["Health"]
    assert health == 0
"""
    files = {"game/rules.toml": rules, "game/tests.toml": RIGHT + WRONG, "test_it.py": test}
    write(files | {"pytest.ini": "[pytest]\ngas_content = game", "bad/x.toml": "[scenarios.x]\n="})
    output = " ".join(run_pytest().split())
    assert "3 failed, 1 passed" in output
    assert "game/tests.toml:6: at 0 s: ogre.Armor expected: 30 actual: 25" in output
    assert "bad/x.toml:2" in output
    assert "Health of ogre#1 is 192" in output and "2.000s victim" in output
