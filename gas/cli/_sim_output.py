"""The progress bar and the files of `gas sim`."""

from __future__ import annotations

import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from gas.errors import GasError
from gas.loading.formats import READERS


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None] | None]:
    """On standard error, and only if that is a terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich import progress
    from rich.console import Console

    columns = progress.BarColumn(), progress.MofNCompleteColumn(), "runs,"
    # With no refreshing thread: workers are forked while the bar is up.
    with progress.Progress(
        *(*columns, progress.TimeRemainingColumn(), "left"),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    ) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total, refresh=True)


def check_destination(file: Path, packs: list[Path]) -> None:
    """Before any run, so that none is wasted."""
    if not file.parent.is_dir():
        raise GasError(f"cannot write {file}: there is no folder {file.parent}")
    real = file.resolve()
    for pack in packs:
        if real.suffix.lower() in READERS and real.is_relative_to(pack.resolve()):
            inside = real.relative_to(pack.resolve()).parts
            if not any(part.startswith(".") for part in inside):
                raise GasError(f"{file} would be loaded as part of the pack; write it outside")


@contextmanager
def spooled(file: Path | None) -> Iterator[TextIO | None]:
    """`file` is written only if the block succeeds, so a mistake spares an earlier one."""
    if file is None:
        yield None
        return
    with tempfile.TemporaryFile("w+", encoding="utf-8", newline="") as spool:
        yield spool  # type: ignore[misc]
        spool.seek(0)
        with file.open("w", encoding="utf-8", newline="") as destination:
            shutil.copyfileobj(spool, destination)
