"""Options that several commands share."""

from __future__ import annotations

import sys
from pathlib import Path

import click

from gas.definitions import AbilityTask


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
