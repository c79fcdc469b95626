"""Options that several commands share."""

from __future__ import annotations

import importlib
import sys
from pathlib import Path

import click

from gas.definitions import AbilityTask
from gas.errors import printable, shown


def _own_tasks(
    _context: click.Context, _option: click.Parameter, names: tuple[str, ...]
) -> tuple[type[AbilityTask], ...]:
    found: list[type[AbilityTask]] = []
    if names:
        sys.path.insert(0, str(Path.cwd()))  # As `python -m` does.
    for name in names:
        try:
            module = importlib.import_module(name.removesuffix(".py").replace("/", "."))
        except Exception as error:
            problem = printable(f"{type(error).__name__}: {error}")
            raise click.BadParameter(f"cannot import {shown(name)}: {problem}") from None
        tasks = [
            each
            for each in vars(module).values()
            if isinstance(each, type)
            and issubclass(each, AbilityTask)
            and each.run is not AbilityTask.run
        ]
        if not tasks:
            raise click.BadParameter(f"{shown(name)} has no subclass of gas.AbilityTask")
        found += tasks
    return tuple(dict.fromkeys(found))


tasks_option = click.option(
    "--tasks",
    metavar="MODULE",
    multiple=True,
    callback=_own_tasks,
    help="Import the game's own tasks from this Python module.",
)
