from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

import gas
from gas.bundled import bundled_pack
from gas.cli import main
from gas.frames import as_svg, as_text, frame_data
from gas.frames.tree import combo_trees
from tests.actions import fixture

ARENA = str(bundled_pack("arena"))


def frames(*arguments, **options):
    return CliRunner().invoke(main, ["frames", *map(str, arguments)], **options)


def texts(svg):
    return [each.text for each in ElementTree.fromstring(svg).findall("{*}text")]


def test_it_prints_and_draws_every_moveset(tmp_path):
    result = frames(ARENA, "--svg", tmp_path / "moves.svg")
    lines = [" ".join(line.split()) for line in result.output.splitlines()]
    assert result.exit_code == 0
    assert {"light_1 7 3 21 30 -6", "slam 61 6 64 130 -22"} <= set(lines)
    assert "combo ..............============.... [14, 26) Light -> light_2" in lines
    drawn = texts((tmp_path / "moves.svg").read_text(encoding="utf-8"))
    assert {"idle", "any action", "in combo", "backhand", "[6, 9)"} <= set(drawn)


def test_colour_is_for_terminals():
    assert "\x1b[31m" in frames(ARENA, "brute", color=True, env={"NO_COLOR": None}).output
    assert "\x1b" not in frames(ARENA, "brute", color=True, env={"NO_COLOR": "1"}).output


@pytest.mark.parametrize(
    "arguments, message",
    [
        ([ARENA, "swrd"], "did you mean 'sword'"),
        ([ARENA, "--actor", "mage"], "name a moveset"),
        ([ARENA, "brute", "--svg", "no/such/folder.svg"], "folder.svg"),
        (["nowhere"], "nowhere"),
        ([bundled_pack("arena") / "rules.toml"], "no [movesets]"),
    ],
)
def test_a_mistake_is_a_message(arguments, message):
    result = frames(*arguments, catch_exceptions=False)
    assert result.exit_code == 1
    assert message in result.output


def test_the_graph_has_every_route_once_though_it_loops():
    def edges(branch):
        for child in branch.children:
            yield branch.name, child.name, child.repeated
            yield from edges(child)

    content = fixture.content(routes='{ from = "L3", window = "buffer", command = "L", to = "L1" }')
    found = [edge for tree in combo_trees(frame_data(content)) for edge in edges(tree)]
    assert len(found) == len(set(found)) == 10
    assert {("L2", "L3", False), ("L3", "L1", True), ("any action", "Dodge", True)} <= set(found)


def test_names_stay_text():
    name = "<b>&\x1b[2J"
    content = gas.load(
        {
            "commands": {"L": {}},
            "montages": {"m": {"length": 4, "windows": [{"name": name, "frames": [1, 2]}]}},
            "abilities": {"a": {"tasks": [{"play": "m"}]}},
            "movesets": {"s": {"routes": [{"from": "idle", "command": "L", "to": "a"}]}},
            "actors": {"x": {"abilities": ["a"], "moveset": "s"}},
        }
    )
    data = frame_data(content)
    assert "<b>&\\x1b[2J" in texts(as_svg(data))
    assert "<b>&\\x1b[2J" in as_text(data)


def test_the_picture_in_the_manual_is_current():
    picture = Path(__file__).parents[2] / "docs" / "frames.svg"
    assert picture.read_text(encoding="utf-8") == as_svg(frame_data(gas.load(ARENA), "sword"))
