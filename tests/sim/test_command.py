import csv
import json
import os
import pty
import re
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from click.testing import CliRunner

from gas.cli import main
from gas.cli._sim_options import numbers
from tests.processes import hear_ctrl_c
from tests.sim.packs import BASE, BRAWL


@pytest.fixture(autouse=True)
def pack(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    Path("pack").mkdir()
    Path("pack/rules.toml").write_text(BASE + BRAWL)


def gas_sim(line, code=0):
    result = CliRunner().invoke(main, ["sim", *line.split()], catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.output


def test_with_no_name_it_lists_the_simulations():
    assert gas_sim("pack") == "brawl  Two of a kind.\nbag\n"


def test_json_is_all_that_is_printed_and_is_the_same_for_any_jobs():
    one, two = (gas_sim(f"pack brawl --runs 30 --seed 4 --json --jobs {jobs}") for jobs in (1, 2))
    assert one == two and json.loads(one)["metrics"]["win.red"]["n"] == 30


def test_a_row_of_the_csv_replays():
    report = gas_sim("pack brawl --runs 12 -j 1 --csv runs.csv")
    assert "brawl: 12 runs, seed 0" in report and "Damage by effect" in report
    rows = list(csv.DictReader(Path("runs.csv").read_text().splitlines()))
    assert [row["run"] for row in rows] == [str(run) for run in range(12)]
    log = gas_sim(f"pack brawl --replay {rows[5]['seed']}")
    assert f"{rows[5]['winner']} wins at {float(rows[5]['duration']):.3f} s" in log


def test_sweeps_comparisons_and_weights():
    power = "actors.red.attributes.Power"
    swept = json.loads(gas_sim(f"pack bag --runs 3 -j 1 --json --vary {power}=10:20:5"))
    gaps = [each["differences"]["damage.red"] for each in swept["changes"]]
    assert [(round(gap["mean"]), gap["within_noise"]) for gap in gaps] == [
        (0, True),
        (15, False),
        (30, False),
    ]
    compared = gas_sim(f"pack bag --runs 3 -j 1 --set {power}=12 --compare pack")
    assert "+6 +6 to +6 higher" in " ".join(compared.split())
    weighed = gas_sim("pack bag --runs 3 -j 1 --weights red --step Power=2")
    assert "Power +2 +6 +3 +3 to +3 higher" in " ".join(weighed.split())


@pytest.mark.parametrize(
    "text, values",
    [
        ("1,5", [1, 5]),
        ("0:0.3:0.1", [0, 0.1, 0.2, 0.3]),
        ("3:-3:3", [3, 0, -3]),
        ("0:10", list(range(11))),
    ],
)
def test_ranges_include_both_ends(text, values):
    assert numbers(text) == values


def test_failed_runs_fail_the_command():
    output = gas_sim("pack brawl --runs 9 -j 1 --policy red=tests.sim.packs:fail_on_odd_seeds", 1)
    assert "not counted" in output and "ValueError: an odd seed" in output


@pytest.mark.parametrize(
    "line, code, message",
    [
        ("pack brwal", 1, "did you mean 'brawl'"),
        ("nowhere brawl", 1, "no such file or folder"),
        ("pack brawl --runs 0", 1, "runs is a whole number"),
        ("pack brawl --vary x", 2, "expected PATH=VALUES"),
        ("pack brawl --vary x=1:2:0", 2, "a step above 0"),
        ("pack brawl --vary x=0:1e300:1e-300", 2, "at most 200"),
        ("pack brawl --set x=nan", 2, "expected a number"),
        ("pack brawl --vary x=1 --weights red", 2, "cannot be used together"),
        ("pack brawl --step Power=1", 2, "--step needs --weights"),
        ("pack brawl --replay 1 --weights rde --step Power=1", 1, "did you mean 'red'"),
        ("pack brawl --replay 1 --weights red --step Powr=1", 1, "did you mean 'Power'"),
        ("pack brawl --policy red=nothing:here", 1, "cannot import"),
        ("pack --runs 5 --csv runs.csv", 2, "give the NAME of a simulation"),
        ("pack brawl --csv out --html out", 2, "name the same file"),
        ("pack brawl --cluster 127.0.0.1:port", 1, "expected an address such as"),
        ("pack brawl --html gone/page.html", 1, "its folder does not exist"),
        ("pack brawl --csv pack/runs.csv", 1, "would be loaded as part of the pack"),
    ],
)
def test_mistakes(line, code, message):
    assert message in gas_sim(line, code)


@pytest.mark.parametrize("option", ["--csv", "--html"])
def test_a_file_of_another_kind_is_never_overwritten(option):
    Path("game.py").write_text("import gas")
    assert "it exists and is not a" in gas_sim(f"pack brawl --runs 2 {option} game.py", 1)
    assert Path("game.py").read_text() == "import gas"


def test_a_csv_with_accents_starts_with_the_mark_that_excel_needs():
    bout = '[simulations.bout.fighters]\n"Zoé" = { actor = "red" }'
    Path("pack/bout.toml").write_text(bout, encoding="utf-8")
    gas_sim("pack bout --runs 1 --csv runs.csv")
    assert Path("runs.csv").read_bytes().startswith(b"\xef\xbb\xbfrun,seed")
    assert "dps.Zoé" in Path("runs.csv").read_text(encoding="utf-8-sig")


def test_the_process_pool_stays_within_what_windows_allows(monkeypatch):
    from gas.sim import executors

    sizes = []
    monkeypatch.setattr("sys.platform", "win32")
    monkeypatch.setattr(
        "concurrent.futures.ProcessPoolExecutor",
        lambda size, **_: sizes.append(size) or executors._InProcess(),
    )
    gas_sim("pack brawl --runs 100 -j 96")
    assert sizes == [61]


def test_a_mistake_leaves_an_earlier_csv():
    Path("runs.csv").write_text("run,seed\n0,1")
    gas_sim("pack brwal --csv runs.csv", 1)
    assert Path("runs.csv").read_text() == "run,seed\n0,1"


def test_it_works_on_the_plain_install_and_names_the_extra_for_a_page():
    script = (
        "import sys; sys.modules.update(numpy=None, matplotlib=None, distributed=None, dask=None)\n"
        "from gas.cli import main\n"
        "main('sim pack brawl --runs 2 --csv runs.csv'.split(), standalone_mode=False)\n"
        "main('sim pack brawl --html page.html'.split())"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "brawl: 2 runs" in done.stdout
    assert done.stderr.count("\n") == 1 and "the `plots` extra" in done.stderr


def test_a_terminal_shows_progress_and_ctrl_c_reports_the_runs_so_far():
    screen, terminal = pty.openpty()
    process = subprocess.Popen(
        [sys.executable, "-m", "gas", *"sim pack brawl --runs 9000000 -j 2 --json".split()],
        stdout=subprocess.PIPE,
        stderr=terminal,
        env={**os.environ, "TERM": "xterm", "NO_COLOR": "1"},
        start_new_session=True,
        preexec_fn=hear_ctrl_c,
    )
    os.close(terminal)
    shown = b""
    try:
        while not re.search(rb"\d{3}/9000000 runs, [\d:]+ left", shown):
            shown += os.read(screen, 4096)
    finally:
        os.killpg(process.pid, signal.SIGINT)  # A terminal sends it to the workers too.
    with suppress(OSError):  # Linux ends a terminal's output with an error.
        while more := os.read(screen, 4096):
            shown += more
    os.close(screen)
    report = json.loads(process.communicate(timeout=60)[0])
    assert (process.returncode, report["stopped"]) == (130, "interrupted")
    assert report["runs"] >= 100 and b"Traceback" not in shown
