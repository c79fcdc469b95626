"""The `gas` command. Each subcommand is the `command` of the module with its name."""

from __future__ import annotations

import importlib
import pkgutil
from typing import Any

import click

from gas.errors import GasError


class _Commands(click.Group):
    """Imports only the subcommand that is asked for, so that each starts quickly."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(each.name for each in pkgutil.iter_modules(__path__) if each.name[0] != "_")

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except GasError as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="gameplay-ability-system")
def main() -> None:
    """Write, check, test and balance the rules of a game."""
