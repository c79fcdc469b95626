"""The `gas` command. Each subcommand is the `command` of the module with its name."""

from __future__ import annotations

import errno
import importlib
import io
import os
import pkgutil
import sys
from contextlib import suppress

import click

from gas.errors import GasError, printable, printable_lines, unknown


class _Commands(click.Group):
    """Imports only the subcommand that is asked for, so that each starts quickly."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(each.name for each in pkgutil.iter_modules(__path__) if each.name[0] != "_")

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        known = self.list_commands(ctx)
        if args[0] not in known and not args[0].startswith("-") and not ctx.resilient_parsing:
            ctx.fail(unknown("command", args[0], known))
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        if os.environ.get("NO_COLOR"):
            ctx.color = False  # Every subcommand's `click.echo` inherits it.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")  # A pipe may not take every letter.
        try:
            return super().invoke(ctx)
        except GasError as error:
            raise click.ClickException(printable_lines(str(error).split("\n"))) from None
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) and not error.filename:
                _discard_output()
            elif not error.filename:
                raise
            place = error.filename or "cannot write the output"
            raise click.ClickException(printable(f"{place}: {error.strerror}")) from None


def _discard_output() -> None:
    """Python flushes standard output as it exits, which would fail once more."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="gameplay-ability-system")
def main() -> None:
    """Write, check, test and balance the rules of a game."""
