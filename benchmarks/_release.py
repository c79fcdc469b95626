"""Timing one piece of work under this source and under the last release, in the same run."""

from __future__ import annotations

import compileall
import io
import multiprocessing
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from benchmarks._harness import Timed

RELEASE, COMMIT = "0.1.0", "47faeca"
HERE = Path(__file__).parent.parent
_work: Timed  # In a worker process, the work that it times.


class Worker:
    """A process that imports `gas` from one folder. This module must not import it first."""

    def __init__(self, root: Path, arena: Path) -> None:
        compileall.compile_dir(root / "gas", quiet=1)  # As installing a wheel does.
        context = multiprocessing.get_context("spawn")
        self._process = ProcessPoolExecutor(1, context, _import_from, (root, arena))

    def __enter__(self) -> Worker:
        return self

    def __exit__(self, *error: object) -> None:
        self._process.shutdown()

    def stage(self, scene: Callable[[], Timed]) -> None:
        self._process.submit(_stage, scene).result()

    def once(self) -> float:
        return self._process.submit(_once).result()

    def calibrate(self, seconds: float) -> float:
        return self._process.submit(_calibrate, seconds).result()


def _import_from(root: Path, arena: Path) -> None:
    sys.path.insert(0, str(root))
    import gas
    from benchmarks import _arena

    _arena.folder = arena
    assert Path(gas.__file__).is_relative_to(root), gas.__file__


def _stage(scene: Callable[[], Timed]) -> None:
    global _work
    _work = scene()


def _once() -> float:
    return _work.once()


def _calibrate(seconds: float) -> float:
    return _work.calibrate(seconds)


@contextmanager
def released_source() -> Iterator[Path]:
    """The release's files, from this repository's history."""
    command = ["git", "archive", COMMIT, "gas", "content"]
    archive = subprocess.run(command, cwd=HERE, stdout=subprocess.PIPE, check=True).stdout
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        tar.extractall(folder)
        yield Path(folder)
