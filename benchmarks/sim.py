"""The simulator: fights a second, two processes against one, and memory over many runs."""

from __future__ import annotations

import multiprocessing
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor

import gas
from benchmarks._arena import load as load_arena
from benchmarks._harness import Bench, Staged, at_least, at_most, memory, require
from gas import sim

# The arena's duel, between fighters who cannot fall within the minute.
MINUTE = {
    "extends": "duel",
    "time_limit": 60,
    "fighters": {
        name: {"priorities": f"duel.{name}", "attributes": {"MaxHealth": 100_000}}
        for name in ("warrior", "mage")
    },
}

# Short, so that 100,000 are soon played, and with figures that differ in every run.
SKIRMISH = """
[attribute_sets.Vitals]
Health = { initial = 100, min = 0 }

[abilities.strike]
cooldown = 1
tasks = ["target.Health -= rand(30, 70)"]

[actors.fighter]
attribute_sets = ["Vitals"]
abilities = ["strike"]

[simulations.skirmish]
reaction = "rand(0, 1)"
fighters.fighter = { priorities = ["strike"] }
fighters.rival = { actor = "fighter", priorities = ["strike"] }
"""


def run(bench: Bench) -> None:
    footprint(bench)  # First, since a new process inherits this one's peak.
    arena = load_arena({"simulations": {"minute": MINUTE}})
    speed(bench, arena)
    processes(bench, arena)


def playing(arena: gas.Content, name: str, runs: int) -> Staged:
    def play() -> None:
        report = sim.simulate(arena, name, runs=runs)
        require(report.runs == runs, f"{runs} results of {name}")
        require(name != "minute" or report["duration"].min == 60, "duels of a whole minute")

    return Staged(lambda: None, play, runs)


def speed(bench: Bench, arena: gas.Content) -> None:
    sizes = {"duel": 1_000, "party": 200, "dummy": 200, "minute": 200}
    works = [playing(arena, name, bench.size(runs, quick=1)) for name, runs in sizes.items()]
    *times, minute = bench.race(*works, rounds=bench.size(2, quick=0))
    for name, each in zip(sizes, times, strict=False):
        bench.row(f"the arena's {name}, fights a second on one core", 1 / each, unit=_count)
    bench.row("a 60 s duel, against real time", minute, 60, at_least(2_000), faster=True)


def processes(bench: Bench, arena: gas.Content) -> None:
    multiprocessing.set_start_method(None, force=True)  # The system's own, as `gas sim` uses.
    runs, best, answers = bench.size(3_000, quick=4), {1: float("inf"), 2: float("inf")}, set()
    for jobs in bench.size([1, 2] * 3, quick=[1, 2]):
        started = time.perf_counter()
        report = sim.simulate(arena, "duel", runs=runs, jobs=jobs)
        best[jobs] = min(best[jobs], time.perf_counter() - started)
        answers.add(report.to_json())
    require(len(answers) == 1, "the same results from one process and from two")
    label = "duels a second on two processes, against one (wall time)"
    bench.row(label, runs / best[2], runs / best[1], at_least(1.7), unit=_count)


def footprint(bench: Bench) -> None:
    few, many = bench.size((1_000, 100_000), quick=(5, 50))

    def peak(runs: int, keep_rows: bool = False) -> int:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            return fresh.submit(_peak_memory, runs, keep_rows).result()

    start = peak(few)
    label = f"peak memory of {many:,} runs, against {few:,}"
    bench.row(label, peak(many), start, at_most(1.1), unit=memory)
    label = f"peak memory of {many // 10:,} runs with rows kept, against {few:,}"
    bench.row(label, peak(many // 10, keep_rows=True), start, unit=memory)


def _peak_memory(runs: int, keep_rows: bool) -> int:
    report = sim.simulate(gas.loads(SKIRMISH), "skirmish", runs=runs, keep_rows=keep_rows)
    require(report.runs == runs, f"{runs} results")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else peak * 1024


def _count(value: float) -> str:
    return f"{value:,.0f}"
