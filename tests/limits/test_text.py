"""Whatever a pack calls things, every command shows it as text."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

import gas
from gas import replay
from gas.cli import main
from gas.net.wire import pack, unpack

ODD = '=\x1b[31m\x9b\x07\u202e\ud800\r<script>&"[/bold]$^$\nforged'
PRESS = [{"press": "C<script>"}, {"advance": 0.7}]
PACK = {
    "tags": {"T.<script>[bold]": ODD},
    "attribute_sets": {ODD: {"Health": 100}},
    "effects": {
        ODD: {
            "duration": 1,
            "period": 0.5,
            "grants": ["T.<script>[bold]"],
            "tick_modifiers": [{"attribute": "Health", "add": -30}],
        },
        f"{ODD} unused": {},
    },
    "commands": {"C<script>": {}},
    "montages": {
        ODD: {
            "length": 10,
            "windows": [{"name": ODD, "frames": [1, 5], "on_open": [{"apply": ODD}]}],
            "notifies": [{"name": ODD, "frame": 2}],
        }
    },
    "abilities": {ODD: {"cooldown": 1, "tasks": [{"play": ODD}]}},
    "movesets": {ODD: {"routes": [{"command": "C<script>", "to": ODD}]}},
    "actors": {ODD: {"attribute_sets": [ODD], "abilities": [ODD], "moveset": ODD}},
    "scenarios": {
        ODD: {"actors": {"me": ODD}, "cases": [{"c": ODD}], "steps": [*PRESS, "me.Health == 1"]},
        "refused": {"actors": {"me": ODD}, "steps": [*PRESS, {"activate": ODD, "expect": "true"}]},
        "fine": {"description": ODD, "actors": {"me": ODD}, "steps": [*PRESS, "me.Health == 70"]},
    },
    "simulations": {
        "fight": {
            "description": ODD,
            "fighters": {"one": {"actor": ODD, "priorities": [ODD]}, "two": {"actor": ODD}},
        }
    },
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("pack").mkdir()
    Path("pack/rules.json").write_text(json.dumps(PACK))
    world = gas.World(gas.load("pack"))
    with replay.record(world, "fight.replay"):
        world.spawn(ODD).buffer.press("C<script>")
        world.tick(0.7)


def assert_is_text(text):
    assert "forged" in text
    assert [line for line in text.split("\n") if not line.isprintable()] == []
    assert [line for line in text.split("\n") if line.lstrip().startswith("forged")] == []


def output_of(command):
    return CliRunner().invoke(main, command.split(), catch_exceptions=False, color=False).output


@pytest.mark.parametrize(
    "command",
    [
        "check pack",
        "test pack -v --trace",
        "explain pack",
        "explain pack fine me.Health",
        "explain pack refused",
        "frames pack",
        "sim pack",
        "sim pack fight --runs 2 -j 1",
        "sim pack fight --replay 1",
        "replay fight.replay --explain 1.Health",
        "serve pack --actor nobody",
    ],
)
def test_in_a_terminal(command):
    assert_is_text(output_of(command))


def test_in_a_picture():
    output_of("frames pack --svg frames.svg")
    picture = ElementTree.parse("frames.svg").getroot()
    assert_is_text("\n".join(picture.itertext()))
    assert {each.tag.partition("}")[2] for each in picture.iter()} == {
        "svg",
        "rect",
        "text",
        "path",
    }


def test_on_the_wire():
    assert unpack(pack({ODD: ODD})) == {ODD: ODD}
