"""Seeds, executors, failures and stopping."""

import os
import signal
import sys
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from functools import partial

import pytest

import gas
from gas import sim
from gas.sim import executors
from gas.sim.batches import Job
from tests.sim import packs
from tests.sim.packs import brawl


def played(**options):
    return sim.simulate(brawl(), "brawl", **{"runs": 150, "keep_rows": True} | options)


def test_results_depend_on_the_seed_alone():
    alone = played()
    with ThreadPoolExecutor(2) as threads:
        for other in (played(jobs=3), played(executor=threads, jobs=2)):
            assert (other.to_json(), other.rows) == (alone.to_json(), alone.rows)
    assert played(seed=1).rows[0]["seed"] != alone.rows[0]["seed"]
    assert played(seed=1)["damage.red"] != alone["damage.red"]


def test_rows_are_kept_only_when_asked_for():
    assert not sim.simulate(brawl(), "brawl", runs=3).rows


def test_a_run_replays_from_its_seed_with_its_log():
    row = played(runs=8).rows[7]
    run = sim.replay(brawl(), "brawl", row["seed"])
    assert (run.winner, run.metrics["damage.red"]) == (row["winner"], row["damage.red"])
    assert (
        str(run).count("activated")
        == run.metrics["uses.red.punch"] + run.metrics["uses.blue.punch"]
    )
    assert str(run).endswith(f"{row['winner']} wins at {row['duration']:.3f} s.")


def test_simulating_leaves_the_callers_content_as_it_was():
    content = brawl()
    change = dict(content._rules.actors["red"].change)
    sim.simulate(content, "brawl", runs=1)
    assert content._rules.actors["red"].change == change


def test_a_run_that_raises_is_reported_with_its_seed_and_not_counted():
    policies = {"red": packs.fail_on_odd_seeds}
    report = played(policies=policies, jobs=2)
    odd = [row for row in report.rows if row["seed"] % 2]
    assert (report.failed, report.runs, report["win.red"].n) == (len(odd), *[150 - len(odd)] * 2)
    assert report.failures[0] == sim.Failure(
        odd[0]["run"], odd[0]["seed"], "ValueError: an odd seed"
    )
    assert {(row["outcome"], row["duration"]) for row in odd} == {("error", None)}
    assert f"seed {odd[0]['seed']}: ValueError" in str(report)
    again = sim.replay(brawl(), "brawl", odd[0]["seed"], policies=policies)
    assert isinstance(again.error, ValueError)


def test_a_failing_formula_names_its_place():
    content = brawl('[simulations.bad]\nextends = "brawl"\nends_when = "1 / (now - 1) > 9"')
    (failure,) = sim.simulate(content, "bad", runs=1).failures
    assert "<text 3>:3" in failure.error and "division by zero" in failure.error


def test_it_stops_at_the_precision_on_the_same_run_with_any_jobs():
    reports = [played(runs=None, precision=0.06, jobs=jobs) for jobs in (1, 2)]
    assert [(each.runs, each.stopped) for each in reports] == [(300, "precision")] * 2
    assert reports[0].to_json() == reports[1].to_json()
    assert reports[0]["win.red"].high - reports[0]["win.red"].low <= 0.12
    assert played(runs=100, precision=0.001).stopped == "runs"


def test_ctrl_c_reports_whole_runs_even_while_they_are_being_added_up():
    class Interrupting:
        rows = 0

        def write(self, row):
            self.rows += 1
            if self.rows == 30:
                os.kill(os.getpid(), signal.SIGINT)

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        report = played(runs=100_000, csv=Interrupting())
    finally:
        signal.signal(signal.SIGINT, previous)
    assert report.stopped == "interrupted" and 29 <= report.runs < 500
    assert report.metrics == played(runs=report.runs).metrics


def test_a_dead_process_leaves_the_runs_before_it():
    report = played(jobs=2, policies={"red": packs.crash_in_run_40})
    assert 0 < report.runs <= 40 and report.stopped.startswith("the workers failed")


@pytest.mark.parametrize(
    "options, message",
    [
        ({"runs": 0}, "runs is a whole number"),
        ({"jobs": 1.5}, "jobs is a whole number"),
        ({"seed": "x"}, "a seed must be"),
        ({"precision": 0}, "above 0"),
        ({"precision": float("nan")}, "the precision"),
        ({"metric": "win.rde"}, "did you mean 'win.red'"),
        ({"metric": "uses.red.pnuch"}, "did you mean 'uses.red.punch'"),
        ({"run": 5}, "did you mean 'runs'"),
        ({"csv": "rows.csv"}, "an open text file"),
        ({"policies": {"rde": packs.punch}}, "did you mean 'red'"),
        ({"policies": {"red": lambda turn: None}, "jobs": 2}, "at the top of a module"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(gas.GasError, match=message):
        played(**options)


def test_a_missing_cluster_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(gas.GasError, match="the `cluster` extra"):
        played(cluster="never dialled")


def test_a_lost_scheduler_ends_the_wait():
    class Silent(Executor):
        def submit(self, *arguments):
            return Future()

    workers = executors.Workers(Silent(), 1, reachable=lambda: False)
    with pytest.raises(gas.GasError, match="the scheduler has gone"):
        next(executors.batches(Job("brawl", [None], {}, {}, 0), 10, workers))


def local_cluster(workers, folder):
    from distributed import LocalCluster

    # A scheduler serves its health checks even with no dashboard, by default on every interface.
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs=scheduler,
        local_directory=str(folder),
    )


def test_a_cluster_gives_the_same_results_though_a_worker_is_killed(tmp_path):
    marker = tmp_path / "crashed"
    policies = {"red": partial(packs.crash_once_in_run_40, marker)}
    with local_cluster(2, tmp_path) as cluster:
        report = played(cluster=cluster.scheduler_address, policies=policies)
    assert marker.exists()
    assert report.to_json() == played(policies=policies).to_json()


def test_a_cluster_with_no_workers_is_a_clear_error(monkeypatch, tmp_path):
    monkeypatch.setattr(executors, "_WORKER_SECONDS", 0.05)
    with local_cluster(0, tmp_path) as cluster, pytest.raises(gas.GasError, match="no workers"):
        played(cluster=cluster.scheduler_address)
