"""`gas init`."""

from __future__ import annotations

import shlex
from pathlib import Path

import click

from gas.errors import printable_lines


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
def command(folder: Path) -> None:
    """Start a new pack in DIR.

    It gets rules, scenarios, a Python test, a game loop, and a schema for your editor.
    Nothing is ever overwritten.
    """
    from gas.authoring import init_pack

    lines = [f"wrote {path}" for path in init_pack(folder)]
    pack, game = shlex.quote(str(folder)), shlex.quote(str(folder / "game.py"))
    lines += ["", "Next:", f"  gas check {pack}", f"  gas test {pack}", f"  python {game}"]
    click.echo(printable_lines(lines))
