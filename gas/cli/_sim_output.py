"""The progress bar and the files of `gas sim`."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from attrs import evolve

from gas.outputs import FileKind, writing

if TYPE_CHECKING:
    from gas.loading import Content

CSV = FileKind("a table of runs", r'"?(variant|run)\W+(run|seed)', streams=True)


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


def csv_file(path: Path | None, content: Content) -> AbstractContextManager[TextIO | None]:
    """Excel needs a byte-order mark to read accents. Without accents it only trips up scripts."""
    if path is None:
        return nullcontext()
    return writing(path, CSV if repr(content.pack).isascii() else evolve(CSV, encoding="utf-8-sig"))
