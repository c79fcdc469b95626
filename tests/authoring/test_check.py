import json
from pathlib import Path

import pytest
from click.testing import CliRunner

import gas
from gas.authoring import check, init_pack
from gas.cli import main

UNUSED = "[effects.lost]\nduration = 1\n"
TYPO = "[effects.burn2]\nduraton = 1\n"
OWN_TASK = """
import attrs, gas

@attrs.frozen(kw_only=True)
class Knockback(gas.AbilityTask):
    knockback: gas.Number

    def run(self, context):
        pass
"""


def test_an_error_comes_with_its_line(gas_command, game):
    (game / "more.toml").write_text(TYPO)
    result = gas_command("check game")
    assert result.exit_code == 1
    assert result.output.splitlines() == [
        f"{game / 'more.toml'}:2: error: effects.burn2.duraton: "
        "unknown key 'duraton'; did you mean 'duration'?",
        "     2 | duraton = 1",
        "1 error",
    ]


@pytest.mark.parametrize(
    "encoding, end", [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")]
)
def test_the_line_is_quoted_however_the_file_was_saved(game, encoding, end):
    (game / "more.toml").write_text(TYPO, encoding=encoding, newline=end)
    assert [each.source for each in check(game).errors] == ["duraton = 1"]


@pytest.mark.parametrize(
    "options, code, summary",
    [
        ("", 0, "1 warning"),
        ("--strict", 1, "1 warning"),
        ("--strict --ignore unused", 0, "no problems"),
        ("--ignore unsued", 1, "Error: unknown warning 'unsued'; did you mean 'unused'?"),
    ],
)
def test_a_warning_fails_only_when_strict(gas_command, game, options, code, summary):
    (game / "more.toml").write_text(UNUSED)
    result = gas_command(f"check game {options}")
    assert (result.exit_code, result.output.splitlines()[-1]) == (code, summary)


def test_json_for_editors(gas_command, game):
    (game / "more.toml").write_text(UNUSED)
    assert json.loads(gas_command("check game --json").output) == {
        "errors": 0,
        "warnings": 1,
        "findings": [
            {
                "severity": "warning",
                "code": "unused",
                "file": str(game / "more.toml"),
                "line": 1,
                "path": "effects.lost",
                "message": "nothing applies this effect",
                "source": "[effects.lost]",
            }
        ],
    }


@pytest.mark.parametrize(
    "text",
    [
        "[scenarios.s]\nactors = ['mage']\nsteps = ['mage.Helth == 1']",
        "[simulations.s.fighters]\nogre = {}\nmage = { priorities = ['firebal'] }",
    ],
)
def test_scenarios_and_simulations_are_checked(game, text):
    (game / "more.toml").write_text(text)
    [error] = check(game).errors
    assert error.problem.line == 3 and "did you mean" in error.problem.message


@pytest.mark.parametrize(
    "path, message",
    [("missing", "no such file"), (".", "no content files"), ("notes.md", "expected a file")],
)
def test_a_path_with_no_pack_is_an_error_in_json_too(gas_command, path, message):
    Path("notes.md").touch()
    result = gas_command(f"check {path} --json")
    assert result.exit_code == 1
    assert message in json.loads(result.output)["findings"][0]["message"]


def test_packs_are_checked_apart_unless_merged(gas_command, game):
    init_pack("other")
    assert gas_command("check").output == "no problems in 2 packs\n"
    assert "already defined" in gas_command("check game other --merge").output


def test_one_file_is_checked_with_its_pack(gas_command, game):
    assert gas_command("check game/scenarios.toml").output == "no problems\n"


def test_watching_reports_each_save_until_interrupted(gas_command, game, monkeypatch):
    saves = iter([TYPO, None, None, UNUSED, None, None])
    clock = [0.0]

    def sleep(seconds):
        clock[0] += 2 * seconds
        if (text := next(saves, "stop")) == "stop":
            raise KeyboardInterrupt
        if text:
            (game / "more.toml").write_text(text)

    monkeypatch.setattr("time.sleep", sleep)
    monkeypatch.setattr("time.monotonic", lambda: clock[0])
    result = gas_command("check game --watch --json")
    reports = map(json.loads, result.output.splitlines())
    assert [(each["errors"], each["warnings"]) for each in reports] == [(0, 0), (1, 0), (0, 1)]
    assert result.exit_code == 0


def test_colour_is_for_terminals(gas_command, game):
    assert "\x1b[" in gas_command("check game", color=True).output
    assert "\x1b[" not in gas_command("check game").output


def test_a_line_cannot_drive_the_terminal(gas_command, game):
    (game / "more.toml").write_text("oops \x1b]0;title\x07")
    assert "oops \\x1b]0;title\\x07" in gas_command("check game").output


def test_a_pipe_that_takes_only_some_letters(game):
    (game / "more.toml").write_text('[effects."火"]\nduration = 1', encoding="utf-8")
    result = CliRunner(charset="cp1252").invoke(main, "check game", catch_exceptions=False)
    assert "\\u706b" in result.output


def test_a_games_own_tasks_come_from_a_module(gas_command, game):
    Path("shoving.py").write_text(OWN_TASK)
    (game / "more.toml").write_text("[abilities.shove]\ntasks = [{ knockback = 2 }]")
    assert gas_command("check game").exit_code == 1
    assert gas_command("check game --tasks shoving").exit_code == 0
    assert '"knockback"' in gas_command("schema --tasks ./shoving.py").output
    assert "cannot import 'nowhere'" in gas_command("check game --tasks nowhere").output
    assert "no subclass" in gas_command("check game --tasks json").output


def test_an_inherited_mistake_is_warned_of_once_where_it_is_written():
    family = {"move": {"requires": ["Armed"]}, "jab": {"extends": "move"}}
    report = check({"tags": {"Armed": ""}, "abilities": family}, ignore=["unused"])
    assert [each.problem.path for each in report.warnings] == [("abilities", "move", "requires")]


def test_a_rule_that_gives_a_secret_away_is_a_warning():
    content = gas.loads(
        '[attribute_sets.S]\nHealth = 9\nGuile = { initial = 1, visible_to = "owner" }\n'
        '[abilities.stab]\ntasks = ["target.Health -= owner.Guile"]'
    )
    (warning,) = (each for each in check(content).warnings if each.code == "exposed-secret")
    assert warning.problem.line == 5 and "gives away Guile" in warning.problem.message
