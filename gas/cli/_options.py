"""Options that several commands share."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gas.errors import GasError
from gas.outputs import FileKind, check_writable

if TYPE_CHECKING:
    from gas.definitions import AbilityTask


def check_output(file: Path, kind: FileKind, packs: Iterable[Path]) -> None:
    """Refuse a file that cannot be written, or that would become part of one of the packs."""
    from gas.loading.files import is_loaded_with

    if any(is_loaded_with(file, pack) for pack in packs):
        raise GasError(f"{file} would be loaded as part of the pack; write it outside")
    check_writable(file, kind)


def import_from_here() -> None:
    """Let the user's modules be found in the current folder, as `python -m` does."""
    sys.path.insert(0, str(Path.cwd()))


def _own_tasks(
    _context: click.Context, _option: click.Parameter, names: tuple[str, ...]
) -> tuple[type[AbilityTask], ...]:
    if not names:
        return ()
    from gas.testing.importing import import_tasks

    import_from_here()
    return import_tasks(names)


tasks_option = click.option(
    "--tasks",
    metavar="MODULE",
    multiple=True,
    callback=_own_tasks,
    help="Import the game's own tasks from this Python module.",
)
