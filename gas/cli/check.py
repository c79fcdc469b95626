"""`gas check`."""

from __future__ import annotations

import json
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gas.cli._options import tasks_option

if TYPE_CHECKING:
    from gas.authoring import CheckReport
    from gas.loading.content import OwnTasks


@click.command()
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print each report as one line of JSON.")
@click.option("--watch", is_flag=True, help="Check again after each save, until Ctrl+C.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--ignore", metavar="CODE", multiple=True, help="Leave out one kind of warning.")
@click.option("--merge", is_flag=True, help="Load all the paths as one pack, as gas.load does.")
@tasks_option
def command(
    paths: tuple[Path, ...],
    as_json: bool,
    watch: bool,
    strict: bool,
    ignore: tuple[str, ...],
    merge: bool,
    tasks: OwnTasks,
) -> None:
    """Report a pack's errors and likely mistakes.

    PATH is a pack, a folder of packs, or one file of a pack; by default, the current folder.
    Scenarios and simulations are checked, but not run. It fails if there is an error.
    """
    from gas.authoring import PackWatcher, check, check_packs

    paths = paths or (Path(),)

    def run() -> CheckReport:
        report = (check if merge else check_packs)(*paths, tasks=tasks, ignore=ignore)
        click.echo(json.dumps(report.as_json()) if as_json else _coloured(report))
        return report

    # Made first, so that a save during the first check is not missed.
    watcher = PackWatcher(*map(_watched, paths)) if watch else None
    report = run()
    with suppress(KeyboardInterrupt):
        while watcher:
            time.sleep(watcher.interval)
            if watcher.changed():
                if not as_json:
                    click.secho(f"\nSaved at {time.strftime('%H:%M:%S')}", bold=True)
                report = run()
    if not report or (strict and report.warnings):
        raise SystemExit(1)


def _watched(path: Path) -> Path:
    """A file is checked with the pack around it."""
    return path.parent if path.is_file() else path


def _coloured(report: CheckReport) -> str:
    lines = []
    for findings, colour in ((report.errors, "red"), (report.warnings, "yellow")):
        for finding in findings:
            message, *source = str(finding).split("\n")
            lines += [click.style(message, fg=colour), *source]
    return "\n".join([*lines, click.style(report.summary, fg="green" if report else "red")])
