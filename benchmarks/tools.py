"""Start-up, and the commands on the starter pack, alone and with many definitions added."""

from __future__ import annotations

import compileall
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import click

import gas
from benchmarks._harness import Bench, Work, require
from benchmarks._packs import write_pack
from gas.bundled import bundled_pack
from gas.cli import main


class Python:
    """A whole new interpreter, timed by the CPU that it uses."""

    def __init__(self, *arguments: object, folder: Path | None = None) -> None:
        self._command, self._folder = [sys.executable, *map(str, arguments)], folder

    def once(self) -> float:
        before = _children_time()
        result = subprocess.run(self._command, cwd=self._folder, capture_output=True, text=True)
        output = (result.stdout + result.stderr)[-2000:]
        require(result.returncode == 0, f"{' '.join(self._command)} to succeed:\n{output}")
        return _children_time() - before

    def calibrate(self, seconds: float) -> float:
        return self.once()


def _children_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def command(*arguments: object) -> Python:
    return Python("-m", "gas", *arguments)


def run(bench: Bench) -> None:
    compileall.compile_dir(Path(gas.__file__).parent, quiet=1)  # As installing a wheel does.
    start_up(bench)
    with tempfile.TemporaryDirectory() as folder:
        packs(bench, Path(folder))


def start_up(bench: Bench) -> None:
    starts = {"import gas": Python("-c", "import gas"), "gas --help": command("--help")}
    for name in main.list_commands(click.Context(main)):
        starts[f"gas {name} --help"] = command(name, "--help")
    bare, *times = bench.race(Python("-c", ""), *starts.values(), rounds=bench.size(3, quick=0))
    for label, time in zip(starts, times, strict=True):
        bench.row(f"{label}, against a bare interpreter", time, bare)


def packs(bench: Bench, folder: Path) -> None:
    def loading(pack: Path) -> Work:
        return Work("load(pack)", load=gas.load, pack=pack)

    bench.row("gas.load, the arena", *bench.race(loading(bundled_pack("arena")), rounds=5))
    count, small, large = bench.size(10_000, quick=50), folder / "small", folder / "large"
    for pack in (small, large):
        command("init", pack).once()
    write_pack(large / "schools", count)
    for label, pack, rounds in (
        ("the starter pack", small, bench.size(3, quick=0)),
        (f"{count:,} definitions", large, 0),  # Seconds each, so one run must do.
    ):
        works = {
            "gas.load": loading(pack),
            "gas check": command("check", pack),
            "gas test": command("test", pack),
        }
        for name, time in zip(works, bench.race(*works.values(), rounds=rounds), strict=True):
            bench.row(f"{name}, {label}", time)
