"""`gas recipes`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from gas.cli._options import tasks_option
from gas.errors import printable

if TYPE_CHECKING:
    from gas.loading.content import OwnTasks


@click.group(invoke_without_command=True)
@click.pass_context
def command(context: click.Context) -> None:
    """List ready-made mechanics, or add one to a pack."""
    if context.invoked_subcommand is None:
        from gas.recipes import list_recipes

        recipes = list_recipes()
        width = max(len(each.name) for each in recipes)
        for each in recipes:
            click.echo(f"{click.style(each.name.ljust(width), bold=True)}  {each.summary}")


@command.command()
@click.argument("name")
@click.argument("pack", metavar="DIR", type=click.Path(path_type=Path))
@tasks_option
def add(name: str, pack: Path, tasks: OwnTasks) -> None:
    """Copy the recipe NAME into the pack DIR, as DIR/NAME.

    It overwrites nothing. Where the pack already has a definition, the pack's is used.
    """
    from gas.recipes import add_recipe

    added = add_recipe(name, pack, tasks)
    for file in added.files:
        click.echo(printable(f"Wrote {file}"))
    for each in added.kept:
        click.echo(f"Kept the pack's own {each}, which differs from the recipe's")
    for each in added.failing:
        click.secho(f"The scenario {each} fails in this pack; `gas test` says why", fg="yellow")
    for each in added.advice:
        click.echo(printable(f"Next: {each}"))
