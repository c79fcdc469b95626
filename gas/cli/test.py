"""`gas test`."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gas.cli._options import tasks_option
from gas.errors import ContentError, printable

if TYPE_CHECKING:
    from gas.loading.content import OwnTasks


@click.command()
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(path_type=Path))
@click.option("-k", "--match", default="", metavar="TEXT", help="Only scenarios named with TEXT.")
@click.option("-v", "--verbose", is_flag=True, help="List the scenarios that pass too.")
@click.option("--trace", is_flag=True, help="Show a failure's whole trace, not only its end.")
@tasks_option
def command(
    paths: tuple[Path, ...],
    match: str,
    verbose: bool,
    trace: bool,
    tasks: OwnTasks,
) -> None:
    """Run the scenarios of every pack under PATH.

    PATH is a pack, a folder of packs, or one file of a pack; by default, the current folder.
    It fails if a scenario fails, a pack has mistakes, or there is no scenario.
    """
    from gas.testing import run_scenarios
    from gas.testing.report import RECENT, indented

    counts: Counter[str] = Counter()

    def announce(status: str, colour: str, subject: str) -> None:
        click.echo(f"{click.style(status, fg=colour)} {printable(subject)}")

    for path in paths or [Path()]:
        for pack, result in run_scenarios(path, match, tasks):
            if isinstance(result, ContentError):
                counts["could not run"] += 1
                announce("ERROR", "red", str(pack))
                click.echo(indented("\n".join(map(str, result.problems))) + "\n")
            elif result:
                counts["passed"] += 1
                if verbose:
                    announce("ok", "green", f"{pack}: {result.title}")
            else:
                counts["failed"] += 1
                announce("FAILED", "red", f"{pack}: {result.title}")
                click.echo(indented(result.report(None if trace else RECENT)) + "\n")
    summary = ", ".join(f"{count:,} {what}" for what, count in sorted(counts.items())[::-1])
    passed = counts.keys() == {"passed"}
    click.secho(summary, fg="green" if passed else "red")
    if not passed:
        raise SystemExit(1)
