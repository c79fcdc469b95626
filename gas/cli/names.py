"""`gas names`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from gas.cli._options import tasks_option

if TYPE_CHECKING:
    from gas.loading.content import OwnTasks

_PATH = click.Path(path_type=Path)


@click.command()
@click.argument("packs", metavar="PACK...", nargs=-1, required=True, type=_PATH)
@click.option(
    "-o", "--output", metavar="FILE", type=_PATH, default="names.py", help="[default: names.py]"
)
@tasks_option
def command(packs: tuple[Path, ...], output: Path, tasks: OwnTasks) -> None:
    """Write a Python module that tells editors and type checkers the names in PACK.

    Several paths are loaded as one pack, as gas.load does.
    """
    from gas.authoring import write_names

    write_names(output, *packs, tasks=tasks)
