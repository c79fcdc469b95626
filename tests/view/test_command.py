"""`gas view`, the pages that `gas sim` links to, and the page's own checks."""

import base64
import gzip
import json
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import gas
from gas import replay, sim
from gas.cli import main
from tests.browser import wait_for
from tests.processes import hear_ctrl_c
from tests.view.fights import RULES, new_world, play

NODE = Path(__file__).parents[1] / "node"
FIGHTS = """
[scenarios.jabs]
actors = { knight = "hero", foe = "orc" }
cases = [{ left = 180 }, { left = 1 }]
steps = [
  { press = "Command.Light", by = "knight", target = "foe" },
  { at = 1, expect = "foe.Health == left" },
]

[simulations.brawl]
reaction = "rand(0.1, 0.9)"
fighters.hero = { priorities = ["ignite", "jab"] }
fighters.orc = {}
"""


@pytest.fixture(autouse=True)
def world(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("pack").mkdir()
    world, *_ = new_world(Path("pack"))
    with replay.record(world, "fight.replay"):
        list(play(world))
    Path("pack/fights.toml").write_text(FIGHTS)


def run(line, code=0):
    result = CliRunner().invoke(main, line.split(), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.output


def fight_in(file):
    packed = re.search(r'id="fight">([^<]*)', Path(file).read_text("utf-8"))[1]
    return json.loads(gzip.decompress(base64.b64decode(packed)))


def viewed(line):
    run(f"view {line} --html out.html")
    return fight_in("out.html")


def hits(fight):
    return [row[4]["amount"] for step in fight["steps"] for row in step[2] if row[0] == "hit"]


def test_a_replay_becomes_one_page_that_names_no_other_file_or_site():
    assert hits(viewed("fight.replay")) == [-30, -20, -6, 7]
    html = Path("out.html").read_text("utf-8")
    assert "connect-src 'none'" in html
    assert re.findall(r'(?:src|href)="([^"]*)|https?://', html) == ["data:,"]


def test_a_replay_has_the_lines_of_its_rules_when_given_their_pack():
    def place(line):
        return next(
            each["place"] for each in viewed(line)["rules"] if each["name"] == "effects.cut"
        )

    assert (place("fight.replay"), place("fight.replay pack")) == (None, "pack/rules.toml:17")


def test_a_replay_under_other_rules_ends_where_it_diverges():
    Path("pack/rules.toml").write_text(RULES.replace("2 * source", "3 * source"))
    fight = viewed("fight.replay pack")
    (note,) = fight["header"]["notes"]
    assert (note["level"], note["time"]) == ("error", 1.2)
    assert note["text"] in run("replay fight.replay pack", 1)
    assert hits(fight) == [-45]


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:40] + data[60:], bytes.hex]
)
def test_a_damaged_replay_gets_the_error_of_gas_replay(damage):
    damaged = damage(Path("fight.replay").read_bytes())
    Path("fight.replay").write_bytes(damaged if isinstance(damaged, bytes) else damaged.encode())
    assert run("view fight.replay --html out.html", 1) == run("replay fight.replay", 1)
    assert run("view fight.replay --no-browser", 1) == run("replay fight.replay", 1)
    assert not Path("out.html").exists()


def test_a_pack_alone_lists_what_can_be_viewed():
    assert run("view pack") == "jabs\nbrawl\n"


def test_of_a_scenarios_cases_it_shows_the_first_that_fails():
    failing, passing = (viewed(f"pack jabs {more}")["header"] for more in ("", "--case 1"))
    assert failing["title"].endswith(": failed") and failing["notes"][0]["time"] == 1
    assert passing["title"].endswith(": passed") and passing["notes"] == []


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("pack jab", 1, "did you mean 'jabs'"),
        ("pack jabs --case 3", 1, "expected a case from 1 to 2"),
        ("pack jabs --seed 1", 2, "--seed is not for a scenario"),
        ("pack brawl --case 1", 2, "--case is not for a simulation"),
        ("pack --html out.html", 2, "give the NAME of one scenario or simulation"),
        ("pack jabs --health Helth", 1, "did you mean 'Health'"),
        ("fight.replay --html fight.replay", 1, "cannot write fight.replay"),
        ("missing.replay", 1, "missing.replay"),
    ],
)
def test_a_mistake_is_a_clear_error(line, code, message):
    assert message in run(f"view {line}", code)


def test_it_serves_a_replay_until_interrupted(reader, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(NODE.parents[1]))
    command = [sys.executable, "-m", "gas", "view", "fight.replay", "--no-browser"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, preexec_fn=hear_ctrl_c
    ) as process:
        try:
            reader.open(process.stdout.readline().strip())
            wait_for(lambda: reader.text("#status") == "")
            assert reader.click(1.2, 2, "hits").text("h2") == "jab hits orc#2 for 30"
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0


def test_a_report_links_to_its_shortest_typical_and_longest_fights(reader, tmp_path):
    pytest.importorskip("matplotlib")
    run("sim pack brawl --runs 9 -j 1 --html report.html")
    rows = sim.simulate(gas.load("pack"), "brawl", runs=9, keep_rows=True).rows
    lengths = sorted(row["duration"] for row in rows)
    for kind, length in {
        "shortest": lengths[0],
        "typical": lengths[4],
        "longest": lengths[8],
    }.items():
        assert fight_in(f"report-{kind}.html")["header"]["end"] == pytest.approx(length)
    reader.driver.get((tmp_path / "report.html").as_uri())
    reader.choose('a[href$="longest.html"]')
    seed = reader.text("#title").removeprefix("brawl, seed ")
    assert viewed(f"pack brawl --seed {seed}") == fight_in("report-longest.html")
    run(f"sim pack brawl --replay {seed} --html again.html")
    assert fight_in("again.html") == fight_in("report-longest.html")


def test_a_report_replaces_no_page_that_it_did_not_write():
    pytest.importorskip("matplotlib")
    Path("report-typical.html").write_text("<!DOCTYPE html>mine")
    assert "report-typical.html" in run("sim pack brawl --runs 2 -j 1 --html report.html", 1)
    assert Path("report-typical.html").read_text() == "<!DOCTYPE html>mine"


@pytest.mark.skipif(not (NODE / "node_modules").exists(), reason="run `npm ci --prefix tests/node`")
def test_the_script_passes_eslint_and_prettier():
    done = subprocess.run(["npm", "run", "-s", "lint"], cwd=NODE, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
